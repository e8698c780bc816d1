//! A consistent copy of a database, taken while servers write to it.

use super::postgres_url::PostgresUrl;
use super::target::Target;
use super::{postgres, sqlite};
use crate::error::BackupError;
use sqlx::{ConnectOptions, Connection};
use std::error::Error;
use std::path::Path;
use tokio::process::Command;

type Failure = Box<dyn Error + Send + Sync>;

/// Every version's schema can answer it.
const CONTENTS: &str = "SELECT count(*), max(ended_at_ms), (SELECT count(*) FROM rooms) FROM matches";

/// The database that was copied, and what it held just before.
pub struct BackedUp {
    /// It has no password.
    pub source: String,
    pub matches: i64,
    pub newest_match_ms: Option<i64>,
    pub rooms: i64,
}

/// Writes a SQLite database to a new SQLite file, or a PostgreSQL one to a new archive for `pg_restore`.
/// `file` appears only once it is whole and on the disk.
pub async fn back_up(url: &str, file: &Path) -> Result<BackedUp, BackupError> {
    write(url, file).await.map_err(|cause| BackupError(cause.to_string()))
}

async fn write(url: &str, file: &Path) -> Result<BackedUp, Failure> {
    if file.symlink_metadata().is_ok() {
        return Err("it exists already, and a backup replaces nothing".into());
    }
    let file = std::path::absolute(file)?;
    let partial =
        tempfile::Builder::new().prefix(".brickpong-backup-").tempfile_in(file.parent().unwrap_or(&file))?;
    let backed_up = match Target::of(url)? {
        Target::Memory => return Err("a database in memory is only its own server's to read".into()),
        Target::File(path) => copy_sqlite(&std::path::absolute(path)?, partial.path()).await?,
        Target::Postgres => dump_postgres(&PostgresUrl::read(url)?, partial.path()).await?,
    };
    partial.as_file().sync_all()?;
    partial.persist_noclobber(file)?;
    Ok(backed_up)
}

async fn copy_sqlite(database: &Path, copy: &Path) -> Result<BackedUp, Failure> {
    let source = database.display().to_string();
    if !database.is_file() {
        return Err(format!("there is no database at {source}").into());
    }
    let mut connection = sqlite::base_options().filename(database).read_only(true).connect().await?;
    let sql = "SELECT count(*) FROM sqlite_schema WHERE name IN ('_sqlx_migrations', 'matches', 'rooms')";
    if sqlx::query_scalar::<_, i64>(sql).fetch_one(&mut connection).await? != 3 {
        return Err(format!("{source} is not a brickpong database").into());
    }
    let (matches, newest_match_ms, rooms) = sqlx::query_as(CONTENTS).fetch_one(&mut connection).await?;
    sqlite::copy(&mut connection, copy).await?;
    connection.close().await?;
    Ok(BackedUp { source, matches, newest_match_ms, rooms })
}

async fn dump_postgres(url: &PostgresUrl, archive: &Path) -> Result<BackedUp, Failure> {
    let mut contact = postgres::contact(&url.options()?).await?;
    let sql = "SELECT current_database()::text, to_regclass('journals') IS NOT NULL";
    let (name, is_ours): (String, bool) = sqlx::query_as(sql).fetch_one(&mut contact.connection).await?;
    let source = format!("the database {name} of {}", contact.place);
    if !is_ours {
        return Err(format!("{source} is not a brickpong database").into());
    }
    let (matches, newest_match_ms, rooms) =
        sqlx::query_as(CONTENTS).fetch_one(&mut contact.connection).await?;
    contact.connection.close().await?;

    let (url, password) = url.for_libpq(contact.host);
    let mut pg_dump = Command::new("pg_dump");
    // Any user of the machine can read a command's arguments.
    pg_dump.envs(password.map(|password| ("PGPASSWORD", password)));
    pg_dump.args(["--format=custom", "--no-password", &format!("--dbname={url}"), "--file"]).arg(archive);
    let output =
        pg_dump.output().await.map_err(|cause| format!("PostgreSQL's pg_dump cannot be run: {cause}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).trim().into());
    }
    Ok(BackedUp { source, matches, newest_match_ms, rooms })
}
