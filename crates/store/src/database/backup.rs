//! A consistent copy of a database, taken while servers write to it.

use super::open::Target;
use super::{postgres_url, sqlite};
use crate::error::BackupError;
use sqlx::{ConnectOptions, Connection};
use std::error::Error;
use std::path::Path;
use tokio::process::Command;

type Failure = Box<dyn Error + Send + Sync>;

/// Writes a SQLite database to a new SQLite file, or a PostgreSQL one to a new archive for `pg_restore`.
/// `file` appears only once it is whole and on the disk.
pub async fn back_up(url: &str, file: &Path) -> Result<(), BackupError> {
    write(url, file).await.map_err(|cause| BackupError(cause.to_string()))
}

async fn write(url: &str, file: &Path) -> Result<(), Failure> {
    if file.symlink_metadata().is_ok() {
        return Err("it exists already, and a backup replaces nothing".into());
    }
    let file = std::path::absolute(file)?;
    let partial =
        tempfile::Builder::new().prefix(".brickpong-backup-").tempfile_in(file.parent().unwrap_or(&file))?;
    match Target::of(url)? {
        Target::Memory => return Err("a database in memory is only its own server's to read".into()),
        Target::File(path) => copy_sqlite(Path::new(path), partial.path()).await?,
        Target::Postgres => dump_postgres(url, partial.path()).await?,
    }
    partial.as_file().sync_all()?;
    partial.persist_noclobber(file)?;
    Ok(())
}

/// `VACUUM INTO` reads one snapshot, and so neither blocks the server's writes nor starts again at each.
async fn copy_sqlite(database: &Path, copy: &Path) -> Result<(), Failure> {
    if !database.is_file() {
        return Err(format!("there is no database at {}", database.display()).into());
    }
    let mut connection = sqlite::base_options().filename(database).read_only(true).connect().await?;
    let sql = "SELECT count(*) FROM sqlite_schema WHERE name IN ('_sqlx_migrations', 'matches')";
    if sqlx::query_scalar::<_, i64>(sql).fetch_one(&mut connection).await? != 2 {
        return Err(format!("{} is not a brickpong database", database.display()).into());
    }
    let copy = copy.to_str().ok_or("its folder's name is not UTF-8")?;
    sqlx::query("VACUUM INTO $1").bind(copy).execute(&mut connection).await?;
    Ok(connection.close().await?)
}

async fn dump_postgres(url: &str, archive: &Path) -> Result<(), Failure> {
    let (mut url, mut parameters) = postgres_url::split(url)?;
    let mut pg_dump = Command::new("pg_dump");
    // Any user of the machine can read a command's arguments.
    pg_dump.envs(parameters.remove("password").map(|password| ("PGPASSWORD", password)));
    url.query_pairs_mut().extend_pairs(parameters);
    let url = format!("--dbname={}", url.as_str().trim_end_matches('?').replace('+', "%20"));
    pg_dump.args(["--format=custom", "--no-password", &url, "--file"]).arg(archive);
    let output =
        pg_dump.output().await.map_err(|cause| format!("PostgreSQL's pg_dump cannot be run: {cause}"))?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).trim().into()) }
}
