//! Structured logs, on standard error.

use std::io::{IsTerminal, stderr};
use tracing::Level;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

#[derive(clap::Args)]
#[group(id = "logs")]
pub(super) struct Args {
    /// The least important lines to log, on the standard error: error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: Level,

    /// Log lines for people, or one JSON object a line
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    log_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(super) fn start(args: &Args) {
    // Libraries' finer lines may quote what passes through them, tokens included.
    let filter = Targets::new().with_target("brickpong", args.log_level).with_default(LevelFilter::ERROR);
    let lines =
        tracing_subscriber::fmt::layer().with_writer(stderr).with_target(false).log_internal_errors(false);
    let lines = match args.log_format {
        Format::Text => lines.with_ansi(stderr().is_terminal()).boxed(),
        Format::Json => lines.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(filter).init();
}
