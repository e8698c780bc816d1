//! Opening a SQLite file: one server at a time, and only after a look that changes nothing.

use super::{Database, Pool, schema};
use crate::OpenError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqliteConnection};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

const BUSY: Duration = Duration::from_millis(500);
/// Checking a file reads all of it. Past this size only the rooms are checked, so that a restart stays quick.
const CHECK_WHOLE_BELOW_BYTES: u64 = 64 << 20;
const SQLITE_CORRUPT: i32 = 11;
const SQLITE_NOTADB: i32 = 26;

/// The lock is on a file beside the database, because closing any handle to the database itself would drop
/// the locks that SQLite holds on it.
pub(super) struct LockedFile {
    path: PathBuf,
    lock: File,
}

impl LockedFile {
    fn take(path: &Path, place: &str) -> Result<LockedFile, OpenError> {
        let unavailable = |error| OpenError::unavailable(place, error);
        if path.is_dir() {
            return Err(OpenError::unavailable(place, "it is a folder"));
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(unavailable)?;
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(unavailable)?;
        }
        let lock = File::create(path.with_added_extension("lock")).map_err(unavailable)?;
        match lock.try_lock() {
            Ok(()) => Ok(LockedFile { path, lock }),
            Err(TryLockError::WouldBlock) => Err(OpenError::InUse(path)),
            Err(TryLockError::Error(error)) => Err(unavailable(error)),
        }
    }

    pub(super) fn exists(&self) -> bool {
        self.path.exists()
    }

    pub(super) fn unlock(&self) {
        // Should this fail, the lock still ends with the process.
        self.lock.unlock().ok();
    }
}

impl Drop for LockedFile {
    /// A child process that is just being started shares the handle, so closing it may not be enough.
    fn drop(&mut self) {
        self.unlock();
    }
}

pub(super) async fn open(path: &str) -> Result<Database, OpenError> {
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
    Ok(pools(options, Some(file), place))
}

pub(super) async fn open_in_memory() -> Result<Database, OpenError> {
    let place = "The database in memory".to_owned();
    let options = base_options().vfs("memdb").filename(format!("/brickpong-{:x}", rand::random::<u64>()));
    let first = migrate(&options, &place).await?;
    let database = pools(options, None, place);
    // The contents last as long as some connection does, and the writer's never idles out.
    let opened = database.writer.connect().await.map(drop);
    first.close().await.ok();
    opened.map_err(|error| OpenError::unavailable(&database.place, error))?;
    Ok(database)
}

fn base_options() -> SqliteConnectOptions {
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

fn pools(options: SqliteConnectOptions, file: Option<LockedFile>, place: String) -> Database {
    let pool = || SqlitePoolOptions::new().acquire_timeout(4 * BUSY).test_before_acquire(false);
    let readers = pool().max_connections(2).idle_timeout(Duration::from_secs(30));
    let writer = pool().max_connections(1).idle_timeout(None).max_lifetime(None);
    Database {
        readers: Pool::Sqlite(readers.connect_lazy_with(options.clone().pragma("query_only", "ON"))),
        writer: Pool::Sqlite(writer.connect_lazy_with(options)),
        file,
        place,
    }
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
