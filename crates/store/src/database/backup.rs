//! A consistent copy of a database, taken while servers write to it.

use super::postgres_url::PostgresUrl;
use super::sqlite_file::{Failure, copy};
use super::target::Target;
use super::{postgres, sqlite};
use crate::error::{BackupError, cause_of};
use sqlx::{ConnectOptions, Connection, PgConnection, SqliteConnection};
use std::io::ErrorKind;
use std::path::Path;
use tokio::process::Command;

/// This query works on the schema of every version.
const CONTENTS: &str = "SELECT count(*), max(ended_at_ms), (SELECT count(*) FROM rooms) FROM matches";

/// The database that was copied or restored, and what it held.
pub struct Contents {
    /// Names the database, without its password.
    pub place: String,
    pub matches: i64,
    pub newest_match_ms: Option<i64>,
    pub rooms: i64,
}

/// Writes a SQLite database to a new SQLite file, or a PostgreSQL one to a new archive for `pg_restore`.
/// `file` appears only once it is whole and on the disk, and only its owner can read it.
pub async fn back_up(url: &str, file: &Path) -> Result<Contents, BackupError> {
    write(url, file).await.map_err(|cause| BackupError(cause_of(&*cause)))
}

async fn write(url: &str, file: &Path) -> Result<Contents, Failure> {
    if file.symlink_metadata().is_ok() {
        return Err("it exists already, and a backup replaces nothing".into());
    }
    let file = std::path::absolute(file)?;
    let partial =
        tempfile::Builder::new().prefix(".brickpong-backup-").tempfile_in(file.parent().unwrap_or(&file))?;
    let contents = match Target::of(url)? {
        Target::Memory => return Err("a database in memory is only its own server's to read".into()),
        Target::File(path) => copy_sqlite(&std::path::absolute(path)?, partial.path()).await?,
        Target::Postgres => dump_postgres(url, partial.path()).await?,
    };
    partial.as_file().sync_all()?;
    partial.persist_noclobber(file)?;
    Ok(contents)
}

async fn copy_sqlite(database: &Path, to: &Path) -> Result<Contents, Failure> {
    let (mut connection, contents) = open_sqlite(database).await?;
    copy(&mut connection, to).await?;
    connection.close().await?;
    Ok(contents)
}

/// Opens a SQLite file read-only, and refuses one that is not brickpong's.
pub(super) async fn open_sqlite(database: &Path) -> Result<(SqliteConnection, Contents), Failure> {
    let place = database.display().to_string();
    match database.metadata() {
        Ok(metadata) if metadata.is_file() => {}
        Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {
            return Err(format!("{place} cannot be read: {cause}").into());
        }
        _ => return Err(format!("there is no database at {place}").into()),
    }
    let mut connection = sqlite::base_options().filename(database).read_only(true).connect().await?;
    let sql = "SELECT count(*) FROM sqlite_schema WHERE name IN ('_sqlx_migrations', 'matches', 'rooms')";
    if sqlx::query_scalar::<_, i64>(sql).fetch_one(&mut connection).await? != 3 {
        return Err(format!("{place} is not a brickpong database").into());
    }
    let (matches, newest_match_ms, rooms) = sqlx::query_as(CONTENTS).fetch_one(&mut connection).await?;
    Ok((connection, Contents { place, matches, newest_match_ms, rooms }))
}

async fn dump_postgres(url: &str, archive: &Path) -> Result<Contents, Failure> {
    let mut database = PostgresTools::connect(url).await?;
    if !database.is_ours().await? {
        return Err(format!("{} is not a brickpong database", database.place).into());
    }
    let contents = database.contents().await?;
    database.run("pg_dump", &["--format=custom", "--file"], archive).await?;
    Ok(contents)
}

/// A PostgreSQL database, and the way to run PostgreSQL's own programs on it.
pub(super) struct PostgresTools {
    pub(super) place: String,
    connection: PgConnection,
    url: String,
    password: Option<String>,
}

impl PostgresTools {
    pub(super) async fn connect(url: &str) -> Result<PostgresTools, Failure> {
        let url = PostgresUrl::read(url)?;
        let mut contact = postgres::contact(&url.options()?).await?;
        let name: String =
            sqlx::query_scalar("SELECT current_database()::text").fetch_one(&mut contact.connection).await?;
        let (url, password) = url.for_libpq(contact.host);
        let place = format!("the database {name} of {}", contact.place);
        Ok(PostgresTools { place, connection: contact.connection, url, password })
    }

    pub(super) async fn is_ours(&mut self) -> sqlx::Result<bool> {
        sqlx::query_scalar("SELECT to_regclass('journals') IS NOT NULL").fetch_one(&mut self.connection).await
    }

    pub(super) async fn contents(&mut self) -> sqlx::Result<Contents> {
        let (matches, newest_match_ms, rooms) =
            sqlx::query_as(CONTENTS).fetch_one(&mut self.connection).await?;
        Ok(Contents { place: self.place.clone(), matches, newest_match_ms, rooms })
    }

    pub(super) async fn run(&self, program: &str, flags: &[&str], archive: &Path) -> Result<(), Failure> {
        let mut command = Command::new(program);
        // The password goes in the environment, because any user of the machine can read a command's arguments.
        command.envs(self.password.as_ref().map(|password| ("PGPASSWORD", password)));
        command.args(["--no-password", &format!("--dbname={}", self.url)]).args(flags).arg(archive);
        output_of(&mut command).await.map(drop)
    }

    /// An archive's table of contents.
    pub(super) async fn list(archive: &Path) -> Result<String, Failure> {
        output_of(Command::new("pg_restore").arg("--list").arg(archive)).await
    }
}

async fn output_of(command: &mut Command) -> Result<String, Failure> {
    let program = command.as_std().get_program().display().to_string();
    let output =
        command.output().await.map_err(|cause| format!("PostgreSQL's {program} cannot be run: {cause}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).trim().into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
