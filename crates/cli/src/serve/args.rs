//! The flags of `brickpong serve`, and the console's token, which comes only from the environment.

use super::{listen, logs};
use anyhow::{Context, ensure};
use brickpong_server::{AdminToken, Settings};
use clap::builder::BoolishValueParser;
use std::net::SocketAddr;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  brickpong serve --lan
  brickpong serve --domain play.example.com
  brickpong serve --modes ./modes --database sqlite:games.db
  brickpong serve --listen 10.0.0.5:8080 --database postgres://brickpong@db/brickpong

A flag overrides its environment variable, which overrides the --config file.
BRICKPONG_ADMIN_TOKEN, a secret of 16 characters or more, opens the console at /admin.")]
pub(crate) struct Args {
    /// The address and port to serve on [default: 127.0.0.1:8080, or with https port 443 of every address]
    ///
    /// A port alone keeps the default's address, and port 0 takes any free one. The first line of the standard output
    /// says where the game is.
    #[arg(long, value_name = "ADDR", value_parser = listen::place)]
    pub(super) listen: Option<listen::Place>,

    /// With https: where plain HTTP is sent on to it, and the authority's challenge is answered [default: port 80]
    ///
    /// With --tls-cert and a --listen other than port 443, the default is none.
    #[arg(long, value_name = "ADDR", value_parser = listen::place)]
    pub(super) http_listen: Option<listen::Place>,

    /// Serve the local network too, and print its address with a QR code
    #[arg(long, value_parser = BoolishValueParser::new())]
    pub(super) lan: bool,

    /// `sqlite:PATH` or `postgres://...` [default: a SQLite file in your data folder]
    ///
    /// The default file is `brickpong/brickpong.db`. If another server has it, this one uses `brickpong-PORT.db` beside it.
    /// `sqlite::memory:` keeps nothing.
    #[arg(long, value_name = "URL", hide_default_value = true)]
    pub(super) database: Option<String>,

    /// A folder of mode files to offer beside the built-in modes. It is read again when it changes
    #[arg(long, value_name = "DIR")]
    pub(super) modes: Option<PathBuf>,

    /// A TOML file whose keys are the names of these flags [default: /etc/brickpong/brickpong.toml, if you may read it]
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,

    /// Serve /metrics to anyone at this address, and at the public one only for the console's token
    #[arg(long, value_name = "ADDR", value_parser = listen::address)]
    pub(super) metrics_listen: Option<SocketAddr>,

    /// Serve the console at this address, and not at the public one
    ///
    /// The console exists only if BRICKPONG_ADMIN_TOKEN is set. That has no flag, since others can read a command line.
    #[arg(long, value_name = "ADDR", value_parser = listen::address)]
    pub(super) admin_listen: Option<SocketAddr>,

    #[command(flatten)]
    pub(super) logs: logs::Args,

    #[command(flatten)]
    pub(super) settings: Settings,
}

const VARIABLE: &str = "BRICKPONG_ADMIN_TOKEN";

/// `None` if the variable is unset or empty. No error repeats its value.
pub(super) fn read(has_own_address: bool) -> anyhow::Result<Option<AdminToken>> {
    let text = std::env::var_os(VARIABLE).filter(|text| !text.is_empty());
    ensure!(
        text.is_some() || !has_own_address,
        "--admin-listen needs {VARIABLE}, without which there is no console"
    );
    text.map(|text| text.to_string_lossy().parse())
        .transpose()
        .with_context(|| format!("{VARIABLE} cannot be used"))
}
