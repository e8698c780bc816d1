//! From a URL to an open database.

use super::locked_file::LockedFile;
use super::pool::{Pool, Pools};
use super::{postgres, sqlite};
use crate::error::{OpenError, StoreError};
use sqlx::SqliteConnection;

/// What a database's URL names.
pub(super) enum Target<'a> {
    Memory,
    File(&'a str),
    Postgres,
}

impl Target<'_> {
    pub(super) fn of(url: &str) -> Result<Target<'_>, OpenError> {
        match url.split_once(':') {
            Some(("sqlite", ":memory:")) => Ok(Target::Memory),
            Some(("sqlite", path)) => Ok(Target::File(path.strip_prefix("//").unwrap_or(path))),
            Some(("postgres" | "postgresql", _)) => Ok(Target::Postgres),
            _ => Err(OpenError::BadUrl("it starts with neither sqlite: nor postgres://".to_owned())),
        }
    }
}

pub(crate) struct Database {
    pub(crate) pools: Pools,
    file: Option<LockedFile>,
    _memory: Option<SqliteConnection>,
}

impl Database {
    /// Connects, and brings the schema up to date.
    pub(crate) async fn open(url: &str) -> Result<Database, OpenError> {
        let (pools, file, memory) = match Target::of(url)? {
            Target::Memory => {
                sqlite::open_in_memory().await.map(|(pools, first)| (pools, None, Some(first)))?
            }
            Target::File(path) => sqlite::open(path).await.map(|(pools, file)| (pools, Some(file), None))?,
            Target::Postgres => (postgres::open(url).await?, None, None),
        };
        Ok(Database { pools, file, _memory: memory })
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
        for pool in [&self.pools.readers, &self.pools.writer] {
            if let Pool::Sqlite(pool) = pool {
                pool.close().await;
            }
        }
        if let Some(file) = &self.file {
            file.unlock();
        }
    }
}
