//! Putting a backup in a database's place. Nothing is changed until the backup has been checked.

use super::backup::{Contents, PostgresTools, open_sqlite};
use super::backup_folder::time_in_name;
use super::schema;
use super::sqlite_file::{Failure, FileLock, copy};
use super::target::Target;
use crate::clock::now_ms;
use crate::error::{BackupError, cause_of};
use sqlx::{Connection, SqliteConnection};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub struct Restored {
    pub contents: Contents,
    /// Where the SQLite file that was replaced is now.
    pub replaced: Option<PathBuf>,
}

/// A SQLite file is replaced, and kept under another name. A PostgreSQL database must have none of our tables.
/// The schema stays as it is, so that the version which made the backup can open it.
pub async fn restore(url: &str, backup: &Path) -> Result<Restored, BackupError> {
    let restoring = async {
        let backup = std::path::absolute(backup)?;
        // Opened first to get the system's own error, if it is missing or somebody else's.
        fs::File::open(&backup)?;
        match Target::of(url)? {
            Target::Memory => Err("a database in memory cannot be replaced".into()),
            Target::File(path) => restore_sqlite(&path, &backup).await,
            Target::Postgres => restore_postgres(url, &backup).await,
        }
    };
    restoring.await.map_err(|cause: Failure| BackupError(cause_of(&*cause)))
}

async fn restore_sqlite(database: &Path, backup: &Path) -> Result<Restored, Failure> {
    #[cfg(unix)]
    refuse_foreign_link(database)?;
    let database = database.canonicalize().or_else(|_| std::path::absolute(database))?;
    if database.is_dir() {
        return Err(format!("{} is a folder", database.display()).into());
    }
    let (mut connection, contents) = open_sqlite(backup).await?;
    check(&mut connection).await?;

    let (folder, place) = (database.parent().unwrap_or(&database), database.display().to_string());
    let _lock = FileLock::take(&database, &place)?;
    let partial = tempfile::Builder::new().prefix(".brickpong-restore-").tempfile_in(folder)?;
    #[cfg(unix)]
    keep_owner(&database, partial.path())?;
    copy(&mut connection, partial.path()).await?;
    connection.close().await?;
    partial.as_file().sync_all()?;
    let replaced = set_aside(&database)?;
    partial.persist_noclobber(&database)?;
    Ok(Restored { contents: Contents { place, ..contents }, replaced })
}

/// Reads every page, and refuses what a server would.
async fn check(backup: &mut SqliteConnection) -> Result<(), Failure> {
    let verdict: String = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut *backup).await?;
    if verdict != "ok" {
        return Err(format!("it is damaged ({})", verdict.lines().last().unwrap_or_default()).into());
    }
    let sql = "SELECT version, checksum FROM _sqlx_migrations";
    let applied: Vec<(i64, Vec<u8>)> = sqlx::query_as(sql).fetch_all(backup).await?;
    let migrator = schema::migrator(schema::SQLITE);
    for (version, checksum) in applied {
        let Some(known) = migrator.iter().find(|migration| migration.version == version) else {
            return Err(format!("it was written by a newer version of brickpong (schema {version})").into());
        };
        if *known.checksum != *checksum {
            return Err(format!("its migration {version} is not brickpong's").into());
        }
    }
    Ok(())
}

/// Without this check, the service's user could plant a link and have root replace any file.
#[cfg(unix)]
fn refuse_foreign_link(database: &Path) -> Result<(), Failure> {
    use std::os::unix::fs::MetadataExt;
    match (database.symlink_metadata(), database.metadata()) {
        (Ok(link), Ok(file)) if link.uid() != 0 && link.uid() != file.uid() => {
            Err(format!("{} is a link to another user's file; name that file itself", database.display())
                .into())
        }
        _ => Ok(()),
    }
}

/// What root restores must belong to the service's user: the owner of the old file, or else of its folder.
#[cfg(unix)]
fn keep_owner(database: &Path, new: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, lchown};
    if new.metadata()?.uid() == 0 {
        let owner = database.metadata().or_else(|_| database.parent().unwrap_or(database).metadata())?;
        for file in [new, &database.with_added_extension("lock")] {
            lchown(file, Some(owner.uid()), Some(owner.gid()))?;
        }
    }
    Ok(())
}

/// Renames the old database together with its write-ahead log. After a crash the log has the newest writes, and left
/// behind it would damage the new file.
fn set_aside(database: &Path) -> io::Result<Option<PathBuf>> {
    let with = |path: &Path, ending: &str| {
        let mut path = path.to_owned();
        path.as_mut_os_string().push(ending);
        path
    };
    let mut kept = database.with_added_extension(format!("replaced-{}", time_in_name(now_ms())));
    while kept.exists() {
        kept = with(&kept, "-again");
    }
    for ending in ["-shm", "-wal", "-journal", ""] {
        match fs::rename(with(database, ending), with(&kept, ending)) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(kept.exists().then_some(kept))
}

async fn restore_postgres(url: &str, archive: &Path) -> Result<Restored, Failure> {
    let mut database = PostgresTools::connect(url).await?;
    let listing = PostgresTools::list(archive).await?;
    if !listing.lines().any(|line| line.contains(" TABLE DATA ") && line.contains(" journals ")) {
        return Err("it is not an archive of a brickpong database".into());
    }
    if database.is_ours().await? {
        let advice = "Make a new database with `createdb --encoding UTF8 --template template0`, restore into that, \
                      and give the nodes its URL";
        return Err(format!("{} has brickpong's tables, and they are kept. {advice}", database.place).into());
    }
    database.run("pg_restore", &["--single-transaction", "--no-owner", "--no-privileges"], archive).await?;
    Ok(Restored { contents: database.contents().await?, replaced: None })
}
