//! Where connections come from. None is handed out that leads to a read-only server, or to the wrong file.

use super::connection::{Connection, Link};
use super::sqlite_file::SqliteFile;
use crate::error::StoreError;
use sqlx::postgres::PgConnectOptions;
use sqlx::{PgPool, SqlitePool};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

/// How long a request waits for the database, its wait for a connection included.
pub(crate) const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) enum Pool {
    /// A database in memory has no file.
    Sqlite(SqlitePool, Option<Arc<SqliteFile>>),
    /// With every host that the URL names.
    Postgres(PgPool, Arc<[PgConnectOptions]>),
}

#[derive(Clone)]
pub(crate) struct Pools {
    /// Names the database in messages, without its password.
    pub(crate) place: Arc<str>,
    pub(crate) readers: Pool,
    /// For the writer. No rush of requests can delay a heartbeat on PostgreSQL.
    pub(crate) writer: Pool,
    /// For other changes: saving replays, retention and forgetting. They share the readers' connections on
    /// PostgreSQL, and take turns on the writer's one on SQLite.
    pub(crate) editors: Pool,
}

impl Pools {
    /// For a request that only reads.
    pub(crate) async fn reader(&self) -> Result<Connection, StoreError> {
        self.readers.connect(REQUEST_TIMEOUT).await
    }

    /// For a request that changes something.
    pub(crate) async fn editor(&self) -> Result<Connection, StoreError> {
        self.editors.connect(REQUEST_TIMEOUT).await
    }
}

impl Pool {
    /// `time` covers the wait for a connection and all that is then done with it.
    pub(crate) async fn connect(&self, time: Duration) -> Result<Connection, StoreError> {
        let deadline = Instant::now() + time;
        match self {
            Pool::Sqlite(pool, file) => to_sqlite(pool, file.as_deref(), deadline).await,
            Pool::Postgres(pool, hosts) => to_primary(pool, hosts, deadline).await,
        }
    }

    pub(crate) fn postgres(&self) -> Option<&PgPool> {
        match self {
            Pool::Sqlite(..) => None,
            Pool::Postgres(pool, _) => Some(pool),
        }
    }
}

async fn to_sqlite(
    pool: &SqlitePool,
    file: Option<&SqliteFile>,
    deadline: Instant,
) -> Result<Connection, StoreError> {
    let check = || file.map_or(Ok(()), SqliteFile::check);
    check()?;
    let link = timeout_at(deadline, pool.acquire()).await.map_err(|_| StoreError::timed_out())??;
    // The file may have been taken away during the wait.
    check()?;
    Ok(Connection::new(Link::Sqlite(link), deadline))
}

/// After a failover, idle connections are broken or lead to the old primary. Each is dropped in turn, until a new
/// one has to be made. If that fails too, the pool moves on to the next host.
async fn to_primary(
    pool: &PgPool,
    hosts: &[PgConnectOptions],
    deadline: Instant,
) -> Result<Connection, StoreError> {
    loop {
        let (had_idle, tried) = (pool.num_idle() > 0, pool.connect_options());
        let connecting = async {
            let link = timeout_at(deadline, pool.acquire()).await.map_err(|_| StoreError::timed_out())??;
            Connection::new(Link::Postgres(link), deadline).prepare_session().await
        };
        match connecting.await {
            Ok(connection) => return Ok(connection),
            Err(_) if had_idle && Instant::now() < deadline => {}
            Err(cause) => {
                let is_tried = |host: &PgConnectOptions| address(host) == address(&tried);
                if let Some(index) = hosts.iter().position(is_tried) {
                    pool.set_connect_options(hosts[(index + 1) % hosts.len()].clone());
                }
                return Err(cause);
            }
        }
    }
}

pub(super) fn address(host: &PgConnectOptions) -> String {
    let name = host.get_socket().map_or_else(|| host.get_host().into(), |path| path.to_string_lossy());
    format!("{name}:{}", host.get_port())
}
