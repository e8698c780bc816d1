//! The one binary, `brickpong`.

// `println!` and `eprintln!` panic if nobody reads what they print.
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

mod backup;
mod check;
mod league;
mod load;
mod mode_file;
#[cfg(test)]
mod reference;
mod replay;
mod report;
mod serve;
mod signals;
mod simulate;
mod usage;

use anyhow::{Context, anyhow};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use std::ffi::OsString;
use std::io::{Write, stderr, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

/// What clap exits with, and so what scripts expect of a bad flag.
const BAD_USAGE: u8 = 2;

/// A four-player brick-breaker pong game. With no command, serves it.
#[derive(Parser)]
#[command(
    name = "brickpong",
    version,
    after_help = "\
Examples:
  brickpong                      serve at http://127.0.0.1:8080/
  brickpong --lan                let phones on your Wi-Fi join
  brickpong check heist.toml     find the faults in a mode
  brickpong simulate --mode heist.toml --matches 200
  brickpong load http://127.0.0.1:8080 --scenario launch-spike

`brickpong serve --help` lists the server's flags."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the game
    Serve(Box<serve::Args>),
    /// Play against a server with many clients, and check and measure it
    Load(Box<load::Args>),
    /// Merge the JSON reports of a load test's shards into one verdict and one page
    #[command(
        after_help = "Examples:\n  brickpong report shard-*.json --html report.html\n  brickpong report run.json --threshold 'gap_p99<50ms' --compare yesterday.json --fail-on-worse\n\nExits as `load` does, and with 1 if a shard is missing."
    )]
    Report(report::Args),
    /// Play matches between bots, models of people or your own programs, to see how a mode plays
    #[command(
        after_help = "Examples:\n  brickpong simulate --mode vault --players 1 --matches 1000\n  brickpong simulate --mode duel --seat 3=good --seat '1=run:node bot.mjs' --rotate"
    )]
    Simulate(simulate::Args),
    /// Play programs against each other, all against all, and make a table
    #[command(
        after_help = "Examples:\n  brickpong league class/*.py hard\n  brickpong league --mode arena 'Ada=run:java -jar ada.jar' bo/bot.mjs good"
    )]
    League(league::Args),
    /// Find the faults in mode files
    #[command(
        after_help = "Examples:\n  brickpong check modes/*.toml\n  brickpong check --schema > mode.schema.json"
    )]
    Check(check::Args),
    /// Play a replay through again, and check its result
    Replay(replay::Args),
    /// Copy the database to a file, while servers run
    Backup(backup::BackupArgs),
    /// Check a backup and put it in the database's place, keeping what it replaces
    Restore(backup::RestoreArgs),
    /// Print a script that completes these commands in a shell
    #[command(after_help = "Example:\n  source <(brickpong completions bash)")]
    Completions {
        /// Your shell
        shell: clap_complete::Shell,
    },
    /// Write a man page for each of these commands
    #[command(after_help = "Example:\n  brickpong man ~/.local/share/man/man1")]
    Man {
        /// The folder to put them in
        folder: PathBuf,
    },
}

fn main() -> ExitCode {
    let outcome = match parse(std::env::args_os().collect()) {
        Ok(command) => run(command).map_err(|error| (error, ExitCode::FAILURE)),
        Err(error) => Err((error, ExitCode::from(BAD_USAGE))),
    };
    outcome.unwrap_or_else(|(error, code)| {
        _ = writeln!(stderr(), "error: {error:#}");
        code
    })
}

fn parse(mut words: Vec<OsString>) -> anyhow::Result<Command> {
    let is_serves = |word: &str| word.starts_with("--") && !matches!(word, "--help" | "--version");
    if words.get(1).is_none_or(|word| is_serves(&word.to_string_lossy())) {
        words.insert(words.len().min(1), "serve".into());
    }
    let parse_with = |cli: clap::Command| match cli.try_get_matches_from(&words) {
        Ok(matches) => Ok(Cli::from_arg_matches(&matches)?.command),
        Err(error) if error.use_stderr() => Err(anyhow!(usage::one_line(&error))),
        Err(help) => help.exit(),
    };
    let cli = Cli::command().mut_subcommand("serve", serve::with_environment);
    match parse_with(cli.clone())? {
        // Someone who may not read the service's file is not running the service.
        Command::Serve(ref args)
            if let Some(file) = args.config.clone().or_else(|| serve::system_config().ok().flatten()) =>
        {
            let serve = cli.find_subcommand("serve").expect("it is a command").clone();
            let serve = serve::with_config_file(serve, &file)?;
            parse_with(cli.mut_subcommand("serve", |_| serve))
        }
        command => Ok(command),
    }
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    signals::survive_file_size_limit()?;
    match command {
        Command::Serve(args) => serve::run(*args),
        Command::Load(args) => load::run(*args),
        Command::Report(args) => report::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::League(args) => league::run(args),
        Command::Check(args) => check::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Backup(args) => backup::back_up(args),
        Command::Restore(args) => backup::restore(args),
        Command::Completions { shell } => {
            // `generate` panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "brickpong", &mut script);
            stdout().write_all(&script)?;
            Ok(ExitCode::SUCCESS)
        }
        Command::Man { folder } => {
            std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
                .with_context(|| format!("cannot write to {}", folder.display()))?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
