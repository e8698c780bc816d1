//! The one binary, `brickpong`.

mod load;

mod check;
mod simulate;

use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

/// A four-player brick-breaker pong game. With no command, serves it.
#[derive(Parser)]
#[command(name = "brickpong", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play against a server with many clients, check what it sends, and measure it
    Load(Box<load::Args>),
    /// Validate mode files
    Check(check::Args),
    /// Play matches between bots, and show how a mode plays
    Simulate(simulate::Args),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    run(Cli::parse().command).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Load(args) => load::run(*args),
        Command::Check(args) => check::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Cli::command(), "brickpong", &mut std::io::stdout());
            Ok(ExitCode::SUCCESS)
        }
    }
}
