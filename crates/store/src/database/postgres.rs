//! Connecting to PostgreSQL.

use super::{Database, Pool, schema};
use crate::OpenError;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, PgPool};
use std::net::SocketAddr;
use std::time::Duration;
use tokio::net::UdpSocket;

const FIRST_CONTACT: Duration = Duration::from_secs(10);
const ACQUIRE: Duration = Duration::from_millis(1500);
const READERS: u32 = 4;
/// One writes, and one listens for rooms that other nodes give up.
const WRITERS: u32 = 2;

pub(super) async fn open(url: &str) -> Result<Database, OpenError> {
    let options = parse(url)?;
    let place = format!("PostgreSQL at {}:{}", options.get_host(), options.get_port());

    // Not through a pool, which would hide the cause of a failure behind its retries.
    let mut connection = tokio::time::timeout(FIRST_CONTACT, options.connect())
        .await
        .map_err(|_| OpenError::unavailable(&place, "it did not answer in time"))?
        .map_err(|error| OpenError::unavailable(&place, error))?;
    let migrated = schema::migrator(schema::POSTGRES).run_direct(None, &mut connection, false).await;
    connection.close().await.ok();
    migrated.map_err(|error| schema::refusal(&place, error))?;

    // A node that freezes inside a transaction must let go of its locks before its lease runs out.
    let options =
        options.options([("idle_in_transaction_session_timeout", "3s"), ("statement_timeout", "4s")]);
    let pool = |size| {
        let pool = PgPoolOptions::new().max_connections(size).acquire_timeout(ACQUIRE);
        Pool::Postgres(pool.connect_lazy_with(options.clone()))
    };
    Ok(Database { readers: pool(READERS), writer: pool(WRITERS), file: None, place })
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

fn parse(url: &str) -> Result<PgConnectOptions, OpenError> {
    // An unescaped `/`, `?` or `#` ends the authority early, and a part of the password is then read as
    // something that messages do repeat.
    let after_scheme = url.split_once("//").map_or("", |(_, rest)| rest);
    let (authority, rest) =
        after_scheme.split_at(after_scheme.find(['/', '?', '#']).unwrap_or(after_scheme.len()));
    if !authority.contains('@') && authority.contains(':') && rest.contains('@') {
        return Err(OpenError::BadUrl("any / ? # or @ in a password must be percent-encoded".to_owned()));
    }
    let options: PgConnectOptions =
        url.parse().map_err(|error: sqlx::Error| OpenError::BadUrl(error.to_string()))?;
    let options = match options.get_application_name() {
        Some(_) => options,
        None => options.application_name("brickpong"),
    };
    Ok(options.disable_statement_logging())
}
