//! Decides whether SQL text only reads, and summarizes text that writes.

use sqlparser::ast::Statement;
use sqlparser::dialect::GenericDialect;
use sqlparser::keywords::Keyword;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Token, Tokenizer, Whitespace};

const MAX_SQL_BYTES: usize = 8_192;
/// These make a query write: `SELECT … INTO`, `FOR UPDATE`, a data-modifying `WITH` or `NEXT VALUE FOR`.
const WRITE_KEYWORDS: [Keyword; 6] = [
    Keyword::INTO,
    Keyword::INSERT,
    Keyword::UPDATE,
    Keyword::DELETE,
    Keyword::MERGE,
    Keyword::FOR,
];
/// The words that may precede a parenthesis. Any other function may have a side effect.
const PURE_CALLS: &str = "select from where and or not in on as by join using exists any all union having case when then else between \
    like over filter distinct count sum avg min max abs round floor ceil coalesce nullif ifnull if cast extract lower upper length trim \
    substr substring replace concat group_concat string_agg array_agg now date year month day date_trunc date_format strftime to_char \
    rank dense_rank row_number lag lead decimal numeric varchar char";

/// Whether `sql` parses as queries that call only known functions.
pub fn is_read_only_sql(sql: &str) -> bool {
    // Dialects disagree on where a string with a backslash or a dollar quote ends.
    if sql.len() > MAX_SQL_BYTES || sql.contains(['\\', '$', '#']) {
        return false;
    }
    let Ok(tokens) = Tokenizer::new(&GenericDialect, sql).tokenize() else {
        return false;
    };
    !sql.contains("/*")
        && has_only_read_tokens(&tokens)
        && parse_queries(tokens).is_some_and(|query_count| query_count > 0)
}

/// Whether `text` has the syntax of a query with a `FROM` or a call, as opposed to a search for "select committee".
pub fn is_sql_query(text: &str) -> bool {
    let lowercase = text.trim_start().to_lowercase();
    let parse = || parse_queries(Tokenizer::new(&GenericDialect, text).tokenize().ok()?);
    text.len() <= MAX_SQL_BYTES
        && (lowercase.starts_with("select") || lowercase.starts_with("with"))
        && (lowercase.contains("from") || lowercase.contains('('))
        && parse().is_some()
}

pub struct SqlSummary {
    pub statement_count: usize,
    /// Every statement is a `DELETE`, a `DROP` or a `TRUNCATE`.
    pub only_deletes: bool,
}

/// Returns `None` unless `sql` parses, and has a statement other than a query.
pub fn summarize_sql(sql: &str) -> Option<SqlSummary> {
    if sql.len() > MAX_SQL_BYTES {
        return None;
    }
    let statements = parse_statements(Tokenizer::new(&GenericDialect, sql).tokenize().ok()?)?;
    let is_deletion = |statement: &Statement| {
        matches!(
            statement,
            Statement::Delete(_) | Statement::Drop { .. } | Statement::Truncate(_)
        )
    };
    (!statements.iter().all(is_query)).then(|| SqlSummary {
        statement_count: statements.len(),
        only_deletes: statements.iter().all(is_deletion),
    })
}

fn is_query(statement: &Statement) -> bool {
    matches!(statement, Statement::Query(_))
}

fn parse_statements(tokens: Vec<Token>) -> Option<Vec<Statement>> {
    let mut parser = Parser::new(&GenericDialect).with_tokens(tokens);
    let statements = parser.parse_statements().ok()?;
    (parser.peek_token().token == Token::EOF).then_some(statements)
}

/// The number of statements in `tokens`, if all are queries.
fn parse_queries(tokens: Vec<Token>) -> Option<usize> {
    let statements = parse_statements(tokens)?;
    statements.iter().all(is_query).then_some(statements.len())
}

fn has_only_read_tokens(tokens: &[Token]) -> bool {
    let mut previous: Option<&Token> = None;
    for token in tokens {
        match (previous, token) {
            // MySQL reads `--1` as arithmetic, so such a comment may hide a call.
            (_, Token::Whitespace(Whitespace::SingleLineComment { comment, .. }))
                if !comment.starts_with(' ') =>
            {
                return false;
            }
            (_, Token::Whitespace(_)) => continue,
            (_, Token::Word(word)) if WRITE_KEYWORDS.contains(&word.keyword) => return false,
            (_, Token::Word(word)) if word.value.eq_ignore_ascii_case("nextval") => return false,
            (Some(Token::Word(word)), Token::LParen) => {
                let mut names = PURE_CALLS.split_whitespace();
                if !names.any(|name| name.eq_ignore_ascii_case(&word.value)) {
                    return false;
                }
            }
            _ => {}
        }
        previous = Some(token);
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queries_read() {
        for sql in [
            "SELECT * FROM `customers` ORDER BY `name` ASC",
            "select count(*) from t where note = 'delete; drop table t' -- totals",
            "WITH recent AS (SELECT id FROM orders) SELECT max(id) FROM recent; SELECT 1",
        ] {
            assert!(is_read_only_sql(sql), "{sql}");
        }
    }

    #[test]
    fn statements_that_may_write_do_not() {
        for sql in [
            "",
            "SELECT 1; DROP TABLE t",
            "SELECT 1 END; DROP TABLE t",
            "SELECT * INTO backup FROM t",
            "SELECT * FROM t FOR UPDATE",
            "WITH gone AS (DELETE FROM t RETURNING id) SELECT * FROM gone",
            "SELECT pg_terminate_backend(7)",
            "SELECT \"transfer\" (1, 2)",
            "SELECT orders.nextval FROM dual",
            "SELECT 1 /*! , purge() */",
            "SELECT 1 --1, purge()",
            "SELECT 'a\\'; DELETE FROM t; --'",
            "CALL purge_all()",
        ] {
            assert!(!is_read_only_sql(sql), "{sql}");
        }
    }

    #[test]
    fn the_longest_and_deepest_text_does_not_overflow_the_stack() {
        assert!(!is_read_only_sql(&format!("SELECT {}1", "(".repeat(4_000))));
        assert!(is_read_only_sql(&format!("SELECT 1{}", "+1".repeat(4_000))));
    }
}
