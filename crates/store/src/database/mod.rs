//! Opening a database, and all that differs between SQLite and PostgreSQL below the statements.

mod connection;
mod postgres;
mod schema;
mod sqlite;

pub(crate) use connection::{Connection, Value};
pub(crate) use postgres::own_address;

use crate::{OpenError, StoreError};
use sqlx::{PgPool, SqlitePool};
use std::time::Duration;

/// How long anyone waits for the database.
pub(crate) const PATIENCE: Duration = Duration::from_secs(2);

pub(crate) struct Database {
    /// Names the database in messages, without its password.
    pub(crate) place: String,
    pub(crate) readers: Pool,
    /// Apart from the readers, so that no rush of requests can delay a heartbeat.
    pub(crate) writer: Pool,
    file: Option<sqlite::LockedFile>,
}

pub(crate) enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Database {
    /// Connects, and brings the schema up to date.
    pub(crate) async fn open(url: &str) -> Result<Database, OpenError> {
        match url.split_once(':') {
            Some(("sqlite", ":memory:")) => sqlite::open_in_memory().await,
            Some(("sqlite", path)) => sqlite::open(path.strip_prefix("//").unwrap_or(path)).await,
            Some(("postgres" | "postgresql", _)) => postgres::open(url).await,
            _ => Err(OpenError::BadUrl("it starts with neither sqlite: nor postgres://".to_owned())),
        }
    }

    pub(crate) fn postgres(&self) -> Option<&PgPool> {
        match &self.writer {
            Pool::Sqlite(_) => None,
            Pool::Postgres(pool) => Some(pool),
        }
    }

    pub(crate) async fn read<T>(
        &self,
        query: impl AsyncFnOnce(&mut Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let mut connection = self.readers.connect().await?;
        tokio::time::timeout(PATIENCE, query(&mut connection)).await.unwrap_or_else(|_| {
            connection.discard();
            Err(StoreError::timed_out())
        })
    }

    /// SQLite would go on writing to a file that has been deleted, and report no fault.
    pub(crate) fn check_present(&self) -> Result<(), StoreError> {
        match &self.file {
            Some(file) if !file.exists() => Err(StoreError::Unavailable("its file is gone".to_owned())),
            _ => Ok(()),
        }
    }

    /// Leaves a SQLite database whole in its one file, and free for the next server.
    pub(crate) async fn close(&self) {
        for pool in [&self.readers, &self.writer] {
            if let Pool::Sqlite(pool) = pool {
                pool.close().await;
            }
        }
        if let Some(file) = &self.file {
            file.unlock();
        }
    }
}

impl Pool {
    pub(crate) async fn connect(&self) -> Result<Connection, StoreError> {
        Ok(match self {
            Pool::Sqlite(pool) => Connection::Sqlite(pool.acquire().await?),
            Pool::Postgres(pool) => Connection::Postgres(pool.acquire().await?),
        })
    }
}
