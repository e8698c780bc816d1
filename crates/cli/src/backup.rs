//! `brickpong backup` and `brickpong restore`.

use crate::serve;
use anyhow::{Context, ensure};
use brickpong_store::{Contents, Restored};
use clap::Args as _;
use clap::builder::OsStringValueParser;
use std::ffi::OsString;
use std::io::{Write, stderr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, UNIX_EPOCH};
use tokio::runtime::{Builder, Runtime};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  brickpong backup monday.db --database sqlite:games.db
  brickpong backup monday.dump --database postgres://brickpong@db/brickpong

Servers keep running meanwhile. The backup of a SQLite file is a SQLite file, which a server opens as it is.
That of PostgreSQL is made by pg_dump.")]
pub(crate) struct BackupArgs {
    /// The file to make. It must not exist
    file: PathBuf,

    #[command(flatten)]
    source: Database,
}

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  brickpong restore monday.db --database sqlite:games.db

Stop the server first. The SQLite file that is replaced is kept beside the new one.
On PostgreSQL, name a new and empty database.")]
pub(crate) struct RestoreArgs {
    /// A file that `backup` or a server made. It is left as it is
    file: PathBuf,

    #[command(flatten)]
    target: Database,
}

#[derive(clap::Args)]
struct Database {
    /// As for `serve` [default: the SQLite file in your data folder]
    #[arg(long, value_name = "URL", env = "BRICKPONG_DATABASE", hide_env_values = true)]
    database: Option<String>,

    /// The server's TOML file, for its `database` [default: /etc/brickpong/brickpong.toml, if it is there]
    #[arg(long, value_name = "FILE", env = "BRICKPONG_CONFIG", hide_env_values = true)]
    #[arg(value_parser = OsStringValueParser::new())]
    config: Option<OsString>,
}

impl Database {
    /// The one that a flag, a variable or the config file names. An empty variable counts as unset.
    fn named(self) -> anyhow::Result<Option<String>> {
        if let Some(url) = self.database.filter(|url| !url.is_empty()) {
            return Ok(Some(url));
        }
        let config = match self.config.filter(|path| !path.is_empty()) {
            Some(config) => Some(config.into()),
            // Someone who forgot sudo must not act on another database than they think.
            None => {
                serve::system_config().context("use sudo for the service's database, or give --database")?
            }
        };
        let Some(config): Option<PathBuf> = config else { return Ok(None) };
        let serve = serve::with_config_file(serve::Args::augment_args(clap::Command::new("serve")), &config)?;
        let flag = serve.get_arguments().find(|flag| flag.get_id() == "database");
        Ok(flag
            .and_then(|flag| flag.get_default_values().first())
            .map(|url| url.to_string_lossy().into_owned()))
    }
}

pub(crate) fn back_up(BackupArgs { file, source }: BackupArgs) -> anyhow::Result<ExitCode> {
    let url = match source.named()? {
        Some(url) => url,
        None => {
            let (default, url) = default_database()?;
            // Cron has none of a service's variables, and a file that nobody serves may be left over from a trial.
            ensure!(
                brickpong_store::is_served(&default),
                "no database is named, and no server is using the default one. Give the --database or --config \
                 that your server has. For the default one, give --database {url}"
            );
            url
        }
    };
    let contents = runtime()?
        .block_on(brickpong_store::back_up(&url, &file))
        .with_context(|| format!("cannot make {}", file.display()))?;
    let (place, bytes) = (&contents.place, file.metadata()?.len());
    _ = writeln!(stderr(), "Copied {place} to {} ({bytes} bytes).\n{}", file.display(), summary(&contents));
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn restore(RestoreArgs { file, target }: RestoreArgs) -> anyhow::Result<ExitCode> {
    let url = match target.named()? {
        Some(url) => url,
        None => default_database()?.1,
    };
    let Restored { contents, replaced } = runtime()?
        .block_on(brickpong_store::restore(&url, &file))
        .with_context(|| format!("cannot restore {}", file.display()))?;
    _ = writeln!(stderr(), "Restored {} from {}.\n{}", contents.place, file.display(), summary(&contents));
    if let Some(replaced) = replaced {
        _ = writeln!(stderr(), "What it replaced is kept as {}", replaced.display());
    }
    Ok(ExitCode::SUCCESS)
}

/// Its file, and its URL.
fn default_database() -> anyhow::Result<(PathBuf, String)> {
    let file = serve::data_folder()?.join(serve::DEFAULT_DATABASE);
    let url = format!("sqlite:{}", file.display());
    Ok((file, url))
}

fn runtime() -> std::io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

fn summary(Contents { matches, newest_match_ms, rooms, .. }: &Contents) -> String {
    let newest = newest_match_ms.map_or("none".to_owned(), |ms| {
        humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(ms.max(0) as u64)).to_string()
    });
    format!("Finished matches: {matches}. The newest: {newest}. Open rooms: {rooms}.")
}
