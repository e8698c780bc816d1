//! `brickpong backup`.

use crate::serve;
use anyhow::Context;
use clap::Args as _;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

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

    /// As for `serve` [default: the SQLite file in your data folder]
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
        None => format!("sqlite:{}", serve::data_folder()?.join(serve::DEFAULT_DATABASE).display()),
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime
        .block_on(brickpong_store::back_up(&url, &file))
        .with_context(|| format!("cannot make {}", file.display()))?;
    eprintln!("Wrote {} ({} bytes).", file.display(), file.metadata()?.len());
    Ok(ExitCode::SUCCESS)
}

fn database_in(config: &Path) -> anyhow::Result<Option<String>> {
    let serve = serve::with_config_file(serve::Args::augment_args(clap::Command::new("serve")), config)?;
    let flag = serve.get_arguments().find(|flag| flag.get_id() == "database");
    Ok(flag.and_then(|flag| flag.get_default_values().first()).map(|url| url.to_string_lossy().into_owned()))
}
