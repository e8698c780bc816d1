//! `brickpong backup`.

use crate::serve;
use anyhow::Context;
use brickpong_store::BackedUp;
use clap::Args as _;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, UNIX_EPOCH};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  brickpong backup monday.db --database sqlite:games.db
  brickpong backup monday.dump --database postgres://brickpong@db/brickpong

Servers keep running meanwhile. The backup of a SQLite file is a SQLite file, which a server opens as it is.
That of PostgreSQL is made by pg_dump, for pg_restore.")]
pub(crate) struct Args {
    /// The file to make. It must not exist
    file: PathBuf,

    /// As for `serve` [default: the SQLite file in your data folder, if a server is using it]
    #[arg(long, value_name = "URL", env = "BRICKPONG_DATABASE", hide_env_values = true)]
    database: Option<String>,

    /// The server's TOML file, for its `database`
    #[arg(long, value_name = "FILE", env = "BRICKPONG_CONFIG", value_parser = clap::builder::OsStringValueParser::new())]
    config: Option<std::ffi::OsString>,
}

pub(crate) fn run(Args { file, database, config }: Args) -> anyhow::Result<ExitCode> {
    // An empty variable counts as unset.
    let url = match (database.filter(|url| !url.is_empty()), config.filter(|path| !path.is_empty())) {
        (Some(url), _) => Some(url),
        (None, Some(config)) => database_in(Path::new(&config))?,
        (None, None) => None,
    };
    let url = match url {
        Some(url) => url,
        None => default_database()?,
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let backed_up = runtime
        .block_on(brickpong_store::back_up(&url, &file))
        .with_context(|| format!("cannot make {}", file.display()))?;
    let BackedUp { source, matches, newest_match_ms, rooms } = backed_up;
    let newest = newest_match_ms.map_or("none".to_owned(), |ms| {
        humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(ms.max(0) as u64)).to_string()
    });
    _ = writeln!(
        std::io::stderr(),
        "Copied {source} to {} ({} bytes).",
        file.display(),
        file.metadata()?.len()
    );
    _ = writeln!(
        std::io::stderr(),
        "Finished matches: {matches}. The newest: {newest}. Open rooms: {rooms}."
    );
    Ok(ExitCode::SUCCESS)
}

/// Cron has none of a service's settings, and a file that nobody serves may be left over from a trial.
fn default_database() -> anyhow::Result<String> {
    let file = serve::data_folder()?.join(serve::DEFAULT_DATABASE);
    let url = format!("sqlite:{}", file.display());
    anyhow::ensure!(
        brickpong_store::is_served(&file),
        "no database is named, and no server is using the default one. Give the --database or --config that your \
         server has. For the default one, give --database {url}"
    );
    Ok(url)
}

fn database_in(config: &Path) -> anyhow::Result<Option<String>> {
    let serve = serve::with_config_file(serve::Args::augment_args(clap::Command::new("serve")), config)?;
    let flag = serve.get_arguments().find(|flag| flag.get_id() == "database");
    Ok(flag.and_then(|flag| flag.get_default_values().first()).map(|url| url.to_string_lossy().into_owned()))
}
