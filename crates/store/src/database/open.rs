//! An open database of either kind.

use super::backup_folder::{BackupOptions, BackupStatus};
use super::pool::Pools;
use super::postgres;
use super::sqlite::Sqlite;
use super::target::Target;
use crate::error::{OpenError, StoreError};
use std::sync::Arc;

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
