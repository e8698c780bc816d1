//! A SQLite database. A file is inspected before anything is written to it, backed up, and rescued if it is taken
//! away.

use super::backup_folder::{BackupFolder, BackupOptions, BackupStatus, Occasion};
use super::pool::{Pool, Pools};
use super::schema;
use super::sqlite_file::{Failure, FileLock, SqliteFile, Whereabouts, copy, rescue_path};
use crate::error::{OpenError, StoreError};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqliteConnection, SqlitePool};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::sleep;

const BUSY: Duration = Duration::from_millis(500);
/// Checking a file reads all of it. Past this size only the rooms are checked, so that a restart stays quick.
const CHECK_WHOLE_BELOW_BYTES: u64 = 64 << 20;
/// A backup that failed is tried again after this.
const BETWEEN_BACKUP_LOOKS: Duration = Duration::from_mins(10);
const SQLITE_CORRUPT: i32 = 11;
const SQLITE_NOTADB: i32 = 26;

pub(crate) struct Sqlite {
    readers: SqlitePool,
    writer: SqlitePool,
    file: Option<Arc<SqliteFile>>,
    /// A connection that stays open until the end. The contents of a database in memory, or of a deleted file, last as
    /// long as it does.
    anchor: Mutex<Option<SqliteConnection>>,
    backups: Option<Backups>,
}

struct Backups {
    folder: BackupFolder,
    status: parking_lot::Mutex<BackupStatus>,
    /// Held while a copy has its connection, which would keep SQLite from emptying its log.
    copying: Mutex<()>,
    /// Interrupts a copy.
    is_closing: Arc<AtomicBool>,
}

impl Sqlite {
    pub(super) async fn open(
        path: &Path,
        backups: Option<BackupOptions>,
    ) -> Result<(Pools, Sqlite), OpenError> {
        let place = format!("The database {}", path.display());
        let unavailable = |error| OpenError::unavailable(&place, error);
        if path.is_dir() {
            return Err(OpenError::unavailable(&place, "it is a folder"));
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(unavailable)?;
        let lock = FileLock::take(&path, &place)?;
        let size = path.metadata().map_or(0, |metadata| metadata.len());
        let folder = backups.map(|options| BackupFolder::new(&path, options));
        if size > 0 {
            inspect(&base_options().filename(&path), size, &place, folder.as_ref()).await?;
        } else if rescue_path(&path).exists() {
            return Err(OpenError::Rescued { rescued: rescue_path(&path), missing: path });
        }
        let anchor = migrate(&file_options(&path), &place).await?;
        let file = SqliteFile::hold(&path, lock).map_err(unavailable)?;
        let (pools, mut sqlite) =
            Sqlite::with_pools(&file_options(&path), place, anchor, Some(Arc::new(file)));
        if let Some(folder) = folder {
            let status = BackupStatus { newest_ms: folder.newest_ms().await, failure: None }.into();
            sqlite.backups =
                Some(Backups { folder, status, copying: Mutex::new(()), is_closing: Arc::default() });
        }
        Ok((pools, sqlite))
    }

    pub(super) async fn open_in_memory() -> Result<(Pools, Sqlite), OpenError> {
        let place = "The database in memory".to_owned();
        let options = base_options().vfs("memdb").filename(format!("/brickpong-{:x}", rand::random::<u64>()));
        let anchor = migrate(&options, &place).await?;
        Ok(Sqlite::with_pools(&options, place, anchor, None))
    }

    fn with_pools(
        options: &SqliteConnectOptions,
        place: String,
        anchor: SqliteConnection,
        file: Option<Arc<SqliteFile>>,
    ) -> (Pools, Sqlite) {
        let pool = || SqlitePoolOptions::new().test_before_acquire(false);
        let readers = pool().max_connections(2).idle_timeout(Duration::from_secs(30));
        let readers = readers.connect_lazy_with(options.clone().pragma("query_only", "ON"));
        let writer = pool().max_connections(1).idle_timeout(None).max_lifetime(None);
        let writer = writer.connect_lazy_with(options.clone());
        let checked = |pool: &SqlitePool| Pool::Sqlite(pool.clone(), file.clone());
        let pools = Pools {
            place: place.into(),
            readers: checked(&readers),
            writer: checked(&writer),
            editors: checked(&writer),
        };
        (pools, Sqlite { readers, writer, file, anchor: Mutex::new(Some(anchor)), backups: None })
    }

    pub(crate) fn keep_private(&self) -> std::io::Result<()> {
        self.file.as_ref().map_or(Ok(()), |file| file.keep_private())
    }

    /// Fails unless writes go to the file that the server was given.
    pub(super) fn check(&self) -> Result<(), StoreError> {
        let Some(file) = &self.file else { return Ok(()) };
        file.check()?;
        file.rescued_to()
            .map_or(Ok(()), |rescued| Err(StoreError::Rescued { lost: file.named.clone(), rescued }))
    }

    /// `None` if it makes no backups.
    pub(super) fn backup_status(&self) -> Option<BackupStatus> {
        self.backups.as_ref().map(|backups| backups.status.lock().clone())
    }

    /// Makes a copy whenever the newest is a day old, and keeps the copies within `most_bytes`.
    pub(super) async fn keep_backing_up(&self, most_bytes: u64) {
        let Some(backups @ Backups { folder, .. }) = &self.backups else { return };
        loop {
            let mut failure = if folder.is_due().await { self.back_up(backups).await.err() } else { None };
            if backups.is_closing.load(Relaxed) {
                return;
            }
            // On every pass, since a database that grows needs the room that old copies take.
            if let Err(cause) = folder.prune(most_bytes).await {
                failure.get_or_insert(cause.into());
            }
            let failure = failure.map(|cause| {
                let folder = folder.path.display();
                format!("The backup in {folder} failed: {cause}. Mend that, or give another --backup-dir.")
            });
            if let Some(failure) = &failure {
                tracing::warn!("{failure}");
            }
            let newest_ms = folder.newest_ms().await;
            *backups.status.lock() = BackupStatus { newest_ms, failure };
            sleep(BETWEEN_BACKUP_LOOKS).await;
        }
    }

    async fn back_up(&self, backups: &Backups) -> Result<(), Failure> {
        let (_copying, is_closing) = (backups.copying.lock().await, backups.is_closing.clone());
        if is_closing.load(Relaxed) {
            return Ok(());
        }
        // If another file has taken the database's name, copying it would back up the wrong data.
        self.file.as_deref().map_or(Ok(()), SqliteFile::check)?;
        let options = base_options().filename(self.writer.connect_options().get_filename());
        let mut connection = options.read_only(true).connect().await?;
        connection.lock_handle().await?.set_progress_handler(1000, move || !is_closing.load(Relaxed));
        let added = backups.folder.add(&mut connection, Occasion::Daily).await;
        connection.close().await.ok();
        added
    }

    /// If the file has been deleted or replaced, copies its contents to a new one beside it, and goes on there.
    /// A file that was only moved may come back, and is waited for until the server stops.
    pub(crate) async fn rescue_if_lost(&self, is_stopping: bool) -> Result<(), StoreError> {
        let mut anchor = self.anchor.lock().await;
        let (Some(file), Some(anchor)) = (&self.file, &mut *anchor) else { return Ok(()) };
        let whereabouts = file.whereabouts();
        if whereabouts == Whereabouts::Unlinked || (is_stopping && whereabouts == Whereabouts::Moved) {
            let failed =
                |cause| StoreError::Unavailable(format!("its file is gone, and cannot be rescued: {cause}"));
            self.rescue(file, anchor).await.map_err(failed)?;
            self.check().inspect_err(|cause| tracing::error!("{cause}")).ok();
        }
        Ok(())
    }

    async fn rescue(&self, file: &SqliteFile, anchor: &mut SqliteConnection) -> Result<(), Failure> {
        if let Some(backups) = &self.backups {
            drop(backups.copying.lock().await);
        }
        // No connection is handed out meanwhile, so this waits only for those that are in use.
        for pool in [&self.readers, &self.writer] {
            while pool.size() > 0 {
                match pool.try_acquire() {
                    Some(connection) => connection.close().await?,
                    None => sleep(Duration::from_millis(10)).await,
                }
            }
        }
        // A log that was left under the old name would damage whatever file has that name next.
        sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)").execute(&mut *anchor).await?;
        let mut path = rescue_path(&file.named);
        while path.exists() {
            path = rescue_path(&path);
        }
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)?;
        let partial = tempfile::Builder::new().prefix(".brickpong-rescue-").tempfile_in(folder)?;
        copy(anchor, partial.path()).await?;
        partial.as_file().sync_all()?;
        partial.persist_noclobber(&path)?;

        let (lock, options) = (FileLock::take(&path, "It")?, file_options(&path));
        let mut next = options.connect().await?;
        // Its first read opens the log, which it must hold for a later rescue.
        sqlx::raw_sql("SELECT 1 FROM rooms LIMIT 1").execute(&mut next).await?;
        std::mem::replace(anchor, next).close().await.ok();
        self.readers.set_connect_options(options.clone().pragma("query_only", "ON"));
        self.writer.set_connect_options(options);
        Ok(file.change_to(&path, lock)?)
    }

    /// Leaves the database whole in its one file, and free for the next server.
    pub(crate) async fn close(&self) {
        if let Some(backups) = &self.backups {
            backups.is_closing.store(true, Relaxed);
            drop(backups.copying.lock().await);
        }
        self.readers.close().await;
        self.writer.close().await;
        if let Some(anchor) = self.anchor.lock().await.take() {
            anchor.close().await.ok();
        }
        if let Some(file) = &self.file {
            file.close();
        }
    }
}

/// A write-ahead log at this level survives a crash of the process with no fsync at each commit.
fn file_options(path: &Path) -> SqliteConnectOptions {
    base_options().filename(path).journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Normal)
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

/// Refuses a file that is damaged, another program's, or a later version's, and backs up one of an earlier version.
async fn inspect(
    options: &SqliteConnectOptions,
    size: u64,
    place: &str,
    backups: Option<&BackupFolder>,
) -> Result<(), OpenError> {
    let mut connection =
        options.clone().read_only(true).connect().await.map_err(|error| refusal(place, error))?;
    let inspecting = async {
        let version =
            schema_version(&mut connection, size, place).await.map_err(|error| refusal(place, error))??;
        if let Some(backups) = backups.filter(|_| (1..schema::SQLITE.len() as i64).contains(&version)) {
            let failed = |cause: String| OpenError::NoBackup { folder: backups.path.clone(), cause };
            let added = backups.add(&mut connection, Occasion::Upgrade(version)).await;
            added.map_err(|cause| failed(cause.to_string()))?;
            backups.prune(u64::MAX).await.map_err(|cause| failed(cause.to_string()))?;
        }
        Ok(())
    };
    let outcome = inspecting.await;
    connection.close().await.ok();
    outcome
}

/// The schema version of a sound file, which is 0 if it is empty.
async fn schema_version(
    connection: &mut SqliteConnection,
    size: u64,
    place: &str,
) -> sqlx::Result<Result<i64, OpenError>> {
    let corrupt =
        |cause: &str| Ok(Err(OpenError::Corrupt { place: place.to_owned(), cause: cause.to_owned() }));
    let tables: Vec<String> = sqlx::query_scalar("SELECT name FROM sqlite_schema WHERE type = 'table'")
        .fetch_all(&mut *connection)
        .await?;
    if !tables.iter().any(|table| table == "_sqlx_migrations") {
        // SQLite takes a file of one byte for an empty database.
        return if tables.is_empty() && size > 1 { Ok(Ok(0)) } else { corrupt("it has no schema version") };
    }
    let version: Option<i64> =
        sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(&mut *connection).await?;
    if let Some(version) = version.filter(|&version| version > schema::SQLITE.len() as i64) {
        return Ok(Err(OpenError::Newer { place: place.to_owned(), version }));
    }
    let checks = if size < CHECK_WHOLE_BELOW_BYTES {
        "PRAGMA quick_check(1)"
    } else {
        "PRAGMA quick_check(rooms); PRAGMA quick_check(checkpoints); PRAGMA quick_check(journals)"
    };
    let verdicts: Vec<String> = sqlx::query_scalar(checks).fetch_all(connection).await?;
    match verdicts.iter().find(|verdict| *verdict != "ok") {
        Some(verdict) => corrupt(verdict.lines().last().unwrap_or(verdict)),
        None => Ok(Ok(version.unwrap_or(0))),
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
