//! Opening a database, and all that differs between SQLite and PostgreSQL below the statements.

mod backup;
mod backup_folder;
mod connection;
mod parameters;
mod pool;
mod postgres;
mod postgres_url;
mod restore;
mod schema;
mod sqlite;
mod sqlite_file;
mod target;

use crate::error::{OpenError, StoreError};
use sqlite::Sqlite;
use std::sync::Arc;
use target::Target;

pub use backup::{Contents, back_up};
pub use backup_folder::{BackupOptions, BackupStatus};
pub(crate) use connection::{Connection, Lock, Row};
pub(crate) use parameters::{Bulk, Value, without_nul};
pub(crate) use pool::{Pool, Pools, REQUEST_TIMEOUT};
pub(crate) use postgres::own_address;
pub use restore::{Restored, restore};
pub(crate) use schema::postgres_tables;
pub use sqlite_file::is_served;

pub(crate) struct Database {
    pub(crate) pools: Pools,
    /// `None` on PostgreSQL.
    pub(crate) sqlite: Option<Sqlite>,
}

impl Database {
    /// Connects, and brings the schema up to date.
    pub(crate) async fn open(url: &str, backups: Option<BackupOptions>) -> Result<Database, OpenError> {
        let (pools, sqlite) = match Target::of(url)? {
            Target::Memory => Sqlite::open_in_memory().await?,
            Target::File(path) => Sqlite::open(&path, backups).await?,
            Target::Postgres => return Ok(Database { pools: postgres::open(url).await?, sqlite: None }),
        };
        Ok(Database { pools, sqlite: Some(sqlite) })
    }

    /// Fails if a restart would not find what is written now.
    pub(crate) fn check(&self) -> Result<(), StoreError> {
        self.sqlite.as_ref().map_or(Ok(()), Sqlite::check)
    }

    pub(crate) fn backup_status(&self) -> Option<BackupStatus> {
        self.sqlite.as_ref()?.backup_status()
    }

    pub(crate) async fn keep_backing_up(self: Arc<Self>, most_bytes: u64) {
        if let Some(sqlite) = &self.sqlite {
            sqlite.keep_backing_up(most_bytes).await;
        }
    }
}
