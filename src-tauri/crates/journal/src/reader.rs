//! The connection that reads. It is separate from the writer's, so that a long query never delays a dispatch.

use crate::{error::Error, schema};
use parking_lot::Mutex;
use rusqlite::Connection;
use std::{path::Path, sync::Arc};

#[derive(Clone)]
pub struct Reader {
    /// `None` once closed.
    connection: Arc<Mutex<Option<Connection>>>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let connection = schema::open_connection(path)?;
        Ok(Self {
            connection: Arc::new(Mutex::new(Some(connection))),
        })
    }

    pub fn run_query<T>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T, Error>,
    ) -> Result<T, Error> {
        query(self.connection.lock().as_ref().ok_or(Error::Closed)?)
    }

    pub fn close(&self) {
        *self.connection.lock() = None;
    }
}
