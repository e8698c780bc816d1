//! `brickpong simulate`: plays matches between bots, models of people and programs, and shows how a mode plays.
//!
//! `brickpong league` plays its matches with the same parts.

mod builds;
mod lineup;
mod play;
mod process;
mod programs;
mod summary;

use crate::mode_file;
use anyhow::{Context, bail};
use brickpong_sim::{Mode, PHYSICS_HZ, Preference, Strength};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use lineup::{Lineup, SeatChoice};
use play::{FailedMatch, MatchPlan, MatchReport};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use summary::Summary;

pub(crate) use lineup::{Player, Who};
pub(crate) use play::{Played, play};
pub(crate) use process::Terms;
pub(crate) use summary::{percent, wilson_interval};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A built-in mode's name, or a mode file
    #[arg(long, value_name = "NAME_OR_FILE", default_value = Mode::DEFAULT)]
    mode: String,
    /// Which board of a journey to play [default: the first]
    #[arg(long, value_name = "N")]
    board: Option<u8>,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    matches: u32,
    /// The first match's seed; each further match adds one
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many play, those that --seat names included [default: one in each of the mode's seats]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=4))]
    players: Option<u8>,
    /// How well they play [default: as the mode says]
    #[arg(long, ignore_case = true, value_parser = strengths())]
    strength: Option<Strength>,
    /// Who plays seat N (0 right, 1 top, 2 left, 3 bottom); may be repeated
    ///
    /// WHO is a bot (easy, normal or hard), a model of a person (novice, casual, good or perfect), none, or run:COMMAND.
    /// That starts a program for each match. It reads the JSON protocol on its standard input, a message to a
    /// line, and answers each `batch` with one line: an `input`, a `choose`, or `{}`.
    #[arg(long = "seat", value_name = "N=WHO")]
    seats: Vec<SeatChoice>,
    /// Turn the table from match to match, so that the players take the seats evenly
    #[arg(long)]
    rotate: bool,
    /// In a run: the upgrades that bots and models pick when they can, best first [default: by lot]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    prefer: Vec<String>,
    /// How long a program may take over one batch
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = humantime::parse_duration)]
    answer_timeout: Duration,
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
    matches: &'a [MatchReport],
    #[serde(rename = "breaches")]
    failures: &'a [FailedMatch],
    summary: Option<&'a Summary>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut mode = Arc::new(find_mode(&args.mode)?);
    if let Some(number) = args.board {
        mode = mode.numbered_board(number).map_err(anyhow::Error::msg)?.clone();
    }
    let strength = args.strength.unwrap_or(mode.bot_strength());
    let lineup = Lineup::new(&mode, args.players, strength, &args.seats)?;
    let lineup = if args.rotate { lineup.rotating(&mode) } else { lineup };
    let terms = Terms { patience: args.answer_timeout, is_strict: false };
    let preference = Preference::new(&mode, &args.prefer)?;
    let plan = MatchPlan { mode, lineup, preference, physics_hz: args.physics_hz, terms };
    let (mut matches, mut failures) = (Vec::new(), Vec::new());
    let play_nth = |index: u32| plan.play(args.seed.wrapping_add(index.into()));
    for result in play_all(args.matches, args.threads, play_nth)? {
        match result {
            Ok(played) => matches.push(played),
            Err(failure) => failures.push(failure),
        }
    }

    let summary = Summary::of(&plan, strength, &matches);
    let text = summary.as_ref().map(Summary::to_string).unwrap_or_default();
    if args.json {
        let output = Output { matches: &matches, failures: &failures, summary: summary.as_ref() };
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&output)?)?;
        _ = write!(std::io::stderr(), "{text}");
    } else {
        write!(std::io::stdout(), "{text}")?;
    }
    for FailedMatch { seed, cause } in &failures {
        _ = writeln!(std::io::stderr(), "error: an invariant broke in the match with seed {seed}: {cause}");
    }
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub(crate) fn find_mode(name_or_file: &str) -> anyhow::Result<Mode> {
    let built_in = Mode::built_in();
    if let Some(mode) = built_in.iter().find(|mode| mode.name().eq_ignore_ascii_case(name_or_file.trim())) {
        return Ok(mode.clone());
    }
    let path = Path::new(name_or_file);
    if path.try_exists().is_ok_and(|exists| !exists) {
        let names: Vec<&str> = built_in.iter().map(Mode::name).collect();
        bail!("{name_or_file:?} is neither a file nor a built-in mode ({})", names.join(", "));
    }
    Ok(mode_file::parse(&mode_file::read_bytes(path)?, path)?.0)
}

/// In order of index, however the threads shared the work. The first error ends it.
pub(crate) fn play_all<T: Send>(
    matches: u32,
    threads: Option<NonZeroUsize>,
    play_nth: impl Fn(u32) -> anyhow::Result<T> + Sync,
) -> anyhow::Result<Vec<T>> {
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let threads = threads.map_or(cores, |threads| threads.min(cores));
    let pool = ThreadPoolBuilder::new().num_threads(threads.get()).build().context("cannot start threads")?;

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} left");
    // indicatif draws only on a terminal.
    let bar = ProgressBar::new(matches.into()).with_style(style.expect("the template is valid"));
    // The bridge hands the matches out in order, so a run that is stopped has played the first ones.
    let playing = (0..matches).par_bridge().map(|index| anyhow::Ok((index, play_nth(index)?)));
    let results: anyhow::Result<Vec<_>> = pool.install(|| playing.inspect(|_| bar.inc(1)).collect());
    bar.finish_and_clear();
    let mut results = results?;
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
