//! Statement helpers.

use crate::{error::Error, records::Stored};
use rusqlite::{Connection, Params, Row, types::FromSql};

pub fn execute(db: &Connection, sql: &str, params: impl Params) -> Result<(), Error> {
    db.prepare_cached(sql)?.execute(params)?;
    Ok(())
}

pub fn query_rows<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    parse_row: impl FnMut(&Row) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    db.prepare_cached(sql)?
        .query_and_then(params, parse_row)?
        .collect()
}

/// `sql` selects one column.
pub fn query_values<T: FromSql>(
    db: &Connection,
    sql: &str,
    params: impl Params,
) -> Result<Vec<T>, Error> {
    query_rows(db, sql, params, |row| Ok(row.get(0)?))
}

/// `sql` selects one column, which holds the JSON of a record.
pub fn query_records<T: Stored>(
    db: &Connection,
    sql: &str,
    params: impl Params,
) -> Result<Vec<T>, Error> {
    query_rows(db, sql, params, |row| parse_column(row, 0))
}

pub fn parse_column<T: Stored>(row: &Row, column_index: usize) -> Result<T, Error> {
    Ok(T::from_json(&row.get::<_, String>(column_index)?)?)
}

/// Saturates `number`, since SQLite's integers are signed.
pub fn to_sql_integer(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}
