//! Connecting to PostgreSQL.

use super::pool::{Pool, Pools};
use super::{postgres_url, schema};
use crate::error::OpenError;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection, PgConnection, PgPool};
use std::net::SocketAddr;
use std::time::Duration;
use tokio::net::UdpSocket;
use tokio::time::timeout;

const FIRST_CONTACT: Duration = Duration::from_secs(10);
const ACQUIRE: Duration = Duration::from_millis(1500);
const READERS: u32 = 4;
/// One writes, and one listens for rooms that other nodes give up.
const WRITERS: u32 = 2;
/// The SQLSTATE with which `pg_hba.conf` turns a connection away.
const INVALID_AUTHORIZATION: &str = "28000";

const SESSION_SETTINGS: [(&str, &str); 4] = [
    // A node that freezes inside a transaction must let go of its locks before its lease runs out.
    ("idle_in_transaction_session_timeout", "3s"),
    ("statement_timeout", "4s"),
    // Only retention reads enough rows to be given more processes or a compiler. Nobody waits for it, and requests
    // need those cores.
    ("max_parallel_workers_per_gather", "0"),
    ("jit", "off"),
];

pub(super) async fn open(url: &str) -> Result<Pools, OpenError> {
    let options = postgres_url::parse(url)?;
    let host = options.get_socket().map_or_else(|| options.get_host().into(), |path| path.to_string_lossy());
    let place = format!("PostgreSQL at {host}:{}", options.get_port());

    // Not through a pool, which would hide the cause of a failure behind its retries.
    let (options, mut connection) = timeout(FIRST_CONTACT, connect(options))
        .await
        .map_err(|_| OpenError::unavailable(&place, "it did not answer in time"))?
        .map_err(|error| OpenError::unavailable(&place, error))?;
    let prepared = prepare(&mut connection, &place).await;
    connection.close().await.ok();
    prepared?;

    let options = options.options(SESSION_SETTINGS);
    let pool = |size| {
        let pool = PgPoolOptions::new().max_connections(size).acquire_timeout(ACQUIRE);
        Pool::Postgres(pool.connect_lazy_with(options.clone()))
    };
    let readers = pool(READERS);
    Ok(Pools { place, editors: readers.clone(), readers, writer: pool(WRITERS) })
}

/// Gives the options that worked. By PostgreSQL's manual, `allow` and `prefer` try both with and without TLS, but
/// sqlx makes only one attempt.
async fn connect(options: PgConnectOptions) -> sqlx::Result<(PgConnectOptions, PgConnection)> {
    let refusal = match options.connect().await {
        Ok(connection) => return Ok((options, connection)),
        Err(refusal) => refusal,
    };
    let turned_away = refusal.as_database_error().and_then(|error| error.code());
    let turned_away = turned_away.is_some_and(|code| code == INVALID_AUTHORIZATION);
    let second = match options.get_ssl_mode() {
        PgSslMode::Allow if turned_away => options.ssl_mode(PgSslMode::Prefer),
        PgSslMode::Prefer if turned_away => options.ssl_mode(PgSslMode::Disable),
        _ => return Err(refusal),
    };
    let connection = second.connect().await.map_err(|_| refusal)?;
    Ok((second, connection))
}

/// Refuses a database that cannot serve, and migrates any other.
async fn prepare(connection: &mut PgConnection, place: &str) -> Result<(), OpenError> {
    let sql = "SELECT current_setting('server_encoding'), current_setting('transaction_read_only') = 'on'";
    let (encoding, read_only): (String, bool) = sqlx::query_as(sql)
        .fetch_one(&mut *connection)
        .await
        .map_err(|error| OpenError::unavailable(place, error))?;
    // SQL_ASCII converts nothing, and so keeps UTF-8 as it is.
    if !matches!(&*encoding, "UTF8" | "SQL_ASCII") {
        return Err(OpenError::Encoding { place: place.to_owned(), encoding });
    }
    if read_only {
        return Err(OpenError::unavailable(place, "it is read-only, as a standby is. Give the primary."));
    }
    let migrated = schema::migrator(schema::POSTGRES).run_direct(None, connection, false).await;
    migrated.map_err(|error| schema::refusal(place, error))
}

/// Puts the address from which this machine reaches the database in place of an unspecified one.
pub(crate) async fn own_address(pool: &PgPool, advertised: String) -> Option<String> {
    let Some(any) = advertised.parse().ok().filter(|address: &SocketAddr| address.ip().is_unspecified())
    else {
        return Some(advertised);
    };
    let database = pool.connect_options();
    // Connecting a UDP socket chooses a route, and sends nothing.
    let probe = UdpSocket::bind((any.ip(), 0)).await.ok()?;
    probe.connect((database.get_host().trim_matches(['[', ']']), database.get_port())).await.ok()?;
    Some(SocketAddr::new(probe.local_addr().ok()?.ip().to_canonical(), any.port()).to_string())
}
