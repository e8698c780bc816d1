//! `brickpong simulate`: plays matches between bots, and shows how a mode plays.

mod play;
mod report;
mod summary;

use crate::check::read_mode;
use anyhow::bail;
use brickpong_sim::{Mode, PHYSICS_HZ, Strength};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use play::{Breach, Played, Table};
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use summary::Summary;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A built-in mode's name, or a mode file
    #[arg(long, value_name = "NAME_OR_FILE", default_value = Mode::DEFAULT)]
    mode: String,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    matches: u32,
    /// The first match's seed; each further match adds one
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=4))]
    players: u8,
    /// How well they play [default: as the mode says]
    #[arg(long, ignore_case = true, value_parser = strengths())]
    strength: Option<Strength>,
    /// Physics ticks a second
    #[arg(long, value_name = "HZ", default_value_t = 120, value_parser = tick_rates())]
    physics_hz: u16,
    /// Matches played at once, which does not change the results [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print every match and the summary as JSON, and move the summary's text to stderr
    #[arg(long)]
    json: bool,
}

fn strengths() -> impl TypedValueParser<Value = Strength> {
    PossibleValuesParser::new(["easy", "normal", "hard"])
        .try_map(|name| serde_json::from_value::<Strength>(name.to_lowercase().into()))
}

fn tick_rates() -> impl TypedValueParser<Value = u16> {
    value_parser!(u16).range(i64::from(*PHYSICS_HZ.start())..=i64::from(*PHYSICS_HZ.end()))
}

#[derive(serde::Serialize)]
struct Output<'a> {
    matches: &'a [Played],
    breaches: &'a [Breach],
    summary: Option<&'a Summary>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mode = Arc::new(find_mode(&args.mode)?);
    let strength = args.strength.unwrap_or(mode.bot_strength());
    let table = Table { mode, players: args.players, strength, physics_hz: args.physics_hz };
    let (mut matches, mut breaches) = (Vec::new(), Vec::new());
    for result in play_all(&table, &args) {
        match result {
            Ok(played) => matches.push(played),
            Err(breach) => breaches.push(breach),
        }
    }

    let summary = Summary::of(&table, &matches);
    let text = summary.as_ref().map(Summary::to_string).unwrap_or_default();
    if args.json {
        let output = Output { matches: &matches, breaches: &breaches, summary: summary.as_ref() };
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&output)?)?;
        eprint!("{text}");
    } else {
        write!(std::io::stdout(), "{text}")?;
    }
    for Breach { seed, cause } in &breaches {
        eprintln!("error: an invariant broke in the match with seed {seed}: {cause}");
    }
    Ok(if breaches.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn find_mode(name_or_file: &str) -> anyhow::Result<Mode> {
    let built_in = Mode::built_in();
    if let Some(mode) = built_in.iter().find(|mode| mode.name().eq_ignore_ascii_case(name_or_file.trim())) {
        return Ok(mode.clone());
    }
    let path = Path::new(name_or_file);
    if path.try_exists().is_ok_and(|exists| !exists) {
        let names: Vec<&str> = built_in.iter().map(Mode::name).collect();
        bail!("{name_or_file:?} is neither a file nor a built-in mode ({})", names.join(", "));
    }
    read_mode(path)
}

/// In order of seed, however the threads shared the work.
fn play_all(table: &Table, args: &Args) -> Vec<Result<Played, Breach>> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} left");
    // indicatif draws only on a terminal.
    let bar = ProgressBar::new(args.matches.into()).with_style(style.expect("the template is valid"));
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let threads = args.threads.map_or(cores, |threads| threads.min(cores));
    let next = AtomicU32::new(0);
    let work = || {
        let mut results = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= args.matches {
                return results;
            }
            results.push((index, table.play(args.seed.wrapping_add(index.into()))));
            bar.inc(1);
        }
    };
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads.get()).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a match's panic is caught")).collect()
    });
    bar.finish_and_clear();
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
