//! Connecting to PostgreSQL.

use super::connection::Lock;
use super::pool::{Pool, Pools, address};
use super::postgres_url::PostgresUrl;
use super::schema;
use crate::error::{OpenError, cause_of};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions, PgSslMode};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, PgPool};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::UdpSocket;
use tokio::time::timeout;

const FIRST_CONTACT: Duration = Duration::from_secs(10);
const ACQUIRE: Duration = Duration::from_millis(1500);
const READERS: u32 = 4;
/// The SQLSTATE with which `pg_hba.conf` turns a connection away.
const INVALID_AUTHORIZATION: &str = "28000";

/// A first connection. It is made through no pool, which would hide the cause of a failure behind its retries.
pub(super) struct Contact {
    pub(super) connection: PgConnection,
    /// Which of the URL's hosts it leads to.
    pub(super) host: usize,
    pub(super) place: String,
    options: PgConnectOptions,
    is_read_only: bool,
}

pub(super) async fn open(url: &str) -> Result<Pools, OpenError> {
    let url = PostgresUrl::read(url)?;
    url.check_wants_primary()?;
    let hosts = url.options()?;
    let Contact { mut connection, place, options, is_read_only, .. } = contact(&hosts).await?;
    let prepared = if is_read_only {
        Err(OpenError::unavailable(&place, "it is read-only, as a standby is. Give the primary."))
    } else {
        prepare(&mut connection, &place).await
    };
    connection.close().await.ok();
    prepared?;

    let hosts = hosts
        .into_iter()
        .map(|host| if address(&host) == address(&options) { options.clone() } else { host });
    let hosts: Arc<[_]> = hosts.collect();
    let pool = |size| {
        // `Pool::connect` tests each connection itself.
        let pool = PgPoolOptions::new().test_before_acquire(false).acquire_timeout(ACQUIRE);
        Pool::Postgres(pool.max_connections(size).connect_lazy_with(options.clone()), hosts.clone())
    };
    let readers = pool(READERS);
    Ok(Pools { place: place.into(), editors: readers.clone(), readers, writer: pool(1) })
}

/// The first host that takes writes, or failing that the first that answers.
pub(super) async fn contact(hosts: &[PgConnectOptions]) -> Result<Contact, OpenError> {
    let (mut standby, mut causes) = (None, Vec::new());
    for (host, options) in hosts.iter().enumerate() {
        let attempt = async {
            let (options, mut connection) = connect(options.clone()).await?;
            let sql = "SELECT current_setting('transaction_read_only') = 'on'";
            let is_read_only = sqlx::query_scalar(sql).fetch_one(&mut connection).await?;
            let place = format!("PostgreSQL at {}", address(&options));
            Ok::<_, sqlx::Error>(Contact { connection, host, place, options, is_read_only })
        };
        match timeout(FIRST_CONTACT, attempt).await {
            Ok(Ok(contact)) if contact.is_read_only => standby = standby.or(Some(contact)),
            Ok(Ok(contact)) => return Ok(contact),
            Ok(Err(cause)) => causes.push(cause_of(&cause)),
            Err(_) => causes.push("it did not answer in time".to_owned()),
        }
    }
    let place = format!("PostgreSQL at {}", Vec::from_iter(hosts.iter().map(address)).join(", "));
    standby.ok_or_else(|| OpenError::unavailable(&place, causes.join("; ")))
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
    let unavailable = |error: sqlx::Error| OpenError::unavailable(place, cause_of(&error));
    let sql = "SELECT current_setting('server_encoding')";
    let encoding: String = sqlx::query_scalar(sql).fetch_one(&mut *connection).await.map_err(unavailable)?;
    // SQL_ASCII converts nothing, and so keeps UTF-8 as it is.
    if !matches!(&*encoding, "UTF8" | "SQL_ASCII") {
        return Err(OpenError::Encoding { place: place.to_owned(), encoding });
    }
    let migrated = schema::migrator(schema::POSTGRES).run_direct(None, &mut *connection, false).await;
    migrated.map_err(|error| schema::refusal(place, error))?;
    close_to_other_roles(connection).await.map_err(unavailable)
}

/// Some hosts grant every new table to roles that their own API serves, and ours hold the cluster's secret. This
/// runs at each start, so it also covers the tables of later migrations. Other programs' tables are left alone.
async fn close_to_other_roles(connection: &mut PgConnection) -> sqlx::Result<()> {
    let mut transaction = connection.begin().await?;
    let sql = "SELECT pg_advisory_xact_lock($1::int, 0)";
    sqlx::query(sql).bind(Lock::Privileges as i64).execute(&mut *transaction).await?;
    let sql = "SELECT DISTINCT oid::regclass::text, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
               FROM pg_class,
                   LATERAL (SELECT relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = oid) AS lists (list),
                   aclexplode(list)
               WHERE oid IN (SELECT to_regclass(name) FROM unnest($1::text[]) AS name)
                   AND grantee <> relowner AND pg_has_role(relowner, 'USAGE')";
    let grants: Vec<(String, String)> =
        sqlx::query_as(sql).bind(schema::postgres_tables()).fetch_all(&mut *transaction).await?;
    if grants.is_empty() {
        return transaction.commit().await;
    }
    // PostgreSQL has quoted both names.
    let revoke = |(table, role): &(String, String)| format!("REVOKE ALL ON {table} FROM {role} CASCADE;");
    sqlx::raw_sql(AssertSqlSafe(String::from_iter(grants.iter().map(revoke))))
        .execute(&mut *transaction)
        .await?;
    let roles = std::collections::BTreeSet::from_iter(grants.iter().map(|(_, role)| role));
    tracing::warn!(?roles, "other roles had privileges on brickpong's tables, and have lost them");
    transaction.commit().await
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
