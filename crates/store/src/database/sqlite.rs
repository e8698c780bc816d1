//! Opening a SQLite database. A file is inspected before anything is written to it.

use super::locked_file::LockedFile;
use super::pool::{Pool, Pools};
use super::schema;
use crate::error::OpenError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqliteConnection};
use std::path::Path;
use std::time::Duration;

const BUSY: Duration = Duration::from_millis(500);
/// Checking a file reads all of it. Past this size only the rooms are checked, so that a restart stays quick.
const CHECK_WHOLE_BELOW_BYTES: u64 = 64 << 20;
const SQLITE_CORRUPT: i32 = 11;
const SQLITE_NOTADB: i32 = 26;

pub(super) async fn open(path: &str) -> Result<(Pools, LockedFile), OpenError> {
    if path.is_empty() {
        return Err(OpenError::BadUrl("it names no file".to_owned()));
    }
    let place = format!("The database {path}");
    let file = LockedFile::take(Path::new(path), &place)?;
    let options = base_options().filename(&file.path);
    let size = file.path.metadata().map_or(0, |metadata| metadata.len());
    if size > 0 {
        inspect(&options, size, &place).await?;
    }
    // A write-ahead log at this level survives a crash of the process with no fsync at each commit.
    let options = options.journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Normal);
    migrate(&options, &place).await?.close().await.map_err(|error| OpenError::unavailable(&place, error))?;
    Ok((pools(options, place), file))
}

/// The contents last as long as the returned connection does.
pub(super) async fn open_in_memory() -> Result<(Pools, SqliteConnection), OpenError> {
    let place = "The database in memory".to_owned();
    let options = base_options().vfs("memdb").filename(format!("/brickpong-{:x}", rand::random::<u64>()));
    let first = migrate(&options, &place).await?;
    Ok((pools(options, place), first))
}

pub(super) fn base_options() -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .busy_timeout(BUSY)
        .pragma("cache_size", "-512")
        .pragma("journal_size_limit", "8388608")
        .disable_statement_logging()
}

async fn migrate(options: &SqliteConnectOptions, place: &str) -> Result<SqliteConnection, OpenError> {
    let mut connection =
        options.clone().create_if_missing(true).connect().await.map_err(|error| refusal(place, error))?;
    let migrated = schema::migrator(schema::SQLITE).run_direct(None, &mut connection, false).await;
    migrated.map_err(|error| schema::refusal(place, error))?;
    Ok(connection)
}

fn pools(options: SqliteConnectOptions, place: String) -> Pools {
    let pool = || SqlitePoolOptions::new().test_before_acquire(false);
    let readers = pool().max_connections(2).idle_timeout(Duration::from_secs(30));
    let writer = pool().max_connections(1).idle_timeout(None).max_lifetime(None);
    let readers = Pool::Sqlite(readers.connect_lazy_with(options.clone().pragma("query_only", "ON")));
    let writer = Pool::Sqlite(writer.connect_lazy_with(options));
    Pools { place, readers, editors: writer.clone(), writer }
}

/// Refuses a file that is damaged, another program's, or a later version's.
async fn inspect(options: &SqliteConnectOptions, size: u64, place: &str) -> Result<(), OpenError> {
    let mut connection =
        options.clone().read_only(true).connect().await.map_err(|error| refusal(place, error))?;
    let fault = find_fault(&mut connection, size, place).await;
    connection.close().await.ok();
    fault.map_err(|error| refusal(place, error))?.map_or(Ok(()), Err)
}

async fn find_fault(
    connection: &mut SqliteConnection,
    size: u64,
    place: &str,
) -> sqlx::Result<Option<OpenError>> {
    let corrupt =
        |cause: &str| Ok(Some(OpenError::Corrupt { place: place.to_owned(), cause: cause.to_owned() }));
    let tables: Vec<String> = sqlx::query_scalar("SELECT name FROM sqlite_schema WHERE type = 'table'")
        .fetch_all(&mut *connection)
        .await?;
    if !tables.iter().any(|table| table == "_sqlx_migrations") {
        // SQLite takes a file of one byte for an empty database.
        return if tables.is_empty() && size > 1 { Ok(None) } else { corrupt("it has no schema version") };
    }
    let version: Option<i64> =
        sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(&mut *connection).await?;
    if let Some(version) = version.filter(|&version| version > schema::SQLITE.len() as i64) {
        return Ok(Some(OpenError::Newer { place: place.to_owned(), version }));
    }
    let checks = if size < CHECK_WHOLE_BELOW_BYTES {
        "PRAGMA quick_check(1)"
    } else {
        "PRAGMA quick_check(rooms); PRAGMA quick_check(checkpoints); PRAGMA quick_check(journals)"
    };
    let verdicts: Vec<String> = sqlx::query_scalar(checks).fetch_all(connection).await?;
    match verdicts.iter().find(|verdict| *verdict != "ok") {
        Some(verdict) => corrupt(verdict.lines().last().unwrap_or(verdict)),
        None => Ok(None),
    }
}

fn refusal(place: &str, error: sqlx::Error) -> OpenError {
    let Some(fault) = error.as_database_error() else { return OpenError::unavailable(place, error) };
    let primary_code = fault.code().and_then(|code| code.parse::<i32>().ok()).map(|code| code & 0xff);
    match primary_code {
        Some(SQLITE_CORRUPT | SQLITE_NOTADB) => {
            OpenError::Corrupt { place: place.to_owned(), cause: fault.message().to_owned() }
        }
        _ => OpenError::unavailable(place, fault.message()),
    }
}
