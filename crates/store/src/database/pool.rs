//! Where connections come from.

use super::connection::{Connection, Link};
use crate::error::StoreError;
use sqlx::{PgPool, SqlitePool};
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

/// How long a request waits for the database, its wait for a connection included.
pub(crate) const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

pub(crate) struct Pools {
    /// Names the database in messages, without its password.
    pub(crate) place: String,
    pub(crate) readers: Pool,
    /// For the writer. No rush of requests can delay a heartbeat on PostgreSQL.
    pub(crate) writer: Pool,
    /// For other changes: saving replays, retention and forgetting. They share the readers' connections on
    /// PostgreSQL, and take turns on the writer's one on SQLite.
    pub(crate) editors: Pool,
}

impl Pool {
    /// `time` covers the wait for a connection and all that is then done with it.
    pub(crate) async fn connect(&self, time: Duration) -> Result<Connection, StoreError> {
        let deadline = Instant::now() + time;
        let acquiring = async {
            match self {
                Pool::Sqlite(pool) => pool.acquire().await.map(Link::Sqlite),
                Pool::Postgres(pool) => pool.acquire().await.map(Link::Postgres),
            }
        };
        let link = timeout_at(deadline, acquiring).await.map_err(|_| StoreError::timed_out())??;
        Ok(Connection::new(link, deadline))
    }

    pub(crate) fn postgres(&self) -> Option<&PgPool> {
        match self {
            Pool::Sqlite(_) => None,
            Pool::Postgres(pool) => Some(pool),
        }
    }
}
