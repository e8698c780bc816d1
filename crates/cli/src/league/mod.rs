//! `brickpong league`: programs and built-in players, all against all, with no server.

mod entrants;
mod html;
mod report;
mod schedule;

use crate::signals;
use crate::simulate::{self, Played, Player, Terms, Who};
use anyhow::{Context, ensure};
use brickpong_driver::replay;
use brickpong_sim::{Mode, Preference, Setup, Tick};
use clap::value_parser;
use entrants::Entrant;
use report::{Forfeit, MatchRow, Report, Side, Unplayed};
use schedule::{Fixture, Schedule};
use std::io::{ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// A server's default.
const PHYSICS_HZ: u16 = 120;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Who plays, from 2 to 100 of them
    ///
    /// Each is a program's file (.py, .js, .mjs, .sh or an executable), run:COMMAND, or a built-in player such as hard,
    /// as for `simulate --seat`. Put NAME= in front to name it.
    #[arg(value_name = "ENTRANT", required = true)]
    entrants: Vec<String>,
    /// A built-in mode's name, or a mode file
    #[arg(long, value_name = "NAME_OR_FILE", default_value = "duel")]
    mode: String,
    /// In a round each pair plays one seed, from each side of the table [default: enough for 50 matches each]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// The first round's seed; each further round adds one
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// A new or empty folder for the page, the JSON and the replays [default: league, then league-2 and so on]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// How long a program may take over one batch, and how far it may fall behind a live match
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = humantime::parse_duration)]
    answer_timeout: Duration,
    /// Matches played at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print the JSON, and move the table's text to stderr
    #[arg(long)]
    json: bool,
}

struct League {
    mode: Arc<Mode>,
    entrants: Vec<Entrant>,
    terms: Terms,
    folder: PathBuf,
    /// Why a replay could not be kept. Its match still counts.
    unsaved: OnceLock<anyhow::Error>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mode = Arc::new(simulate::find_mode(&args.mode)?);
    let entrants = entrants::read(&args.entrants)?;
    let schedule = Schedule::new(&mode, entrants.len(), args.rounds, args.seed)?;
    let terms = Terms { patience: args.answer_timeout, is_strict: true };
    let league = League { mode, entrants, terms, folder: make_folder(args.out)?, unsaved: OnceLock::new() };

    let stop = signals::stop_flag()?;
    let play_nth = |index: u32| {
        let (number, fixture) = (index + 1, &schedule.fixtures[index as usize]);
        let unplayed = |cause: anyhow::Error| Unplayed { number, cause: format!("{cause:#}") };
        anyhow::Ok((!stop.load(Ordering::Relaxed)).then(|| league.play(number, fixture).map_err(unplayed)))
    };
    let outcomes = simulate::play_all(schedule.fixtures.len() as u32, args.threads, play_nth)?;
    let report = Report::new(league.mode.name(), &league.entrants, &schedule, outcomes.into_iter().flatten());

    let (json, page) = (serde_json::to_string(&report)? + "\n", league.folder.join("index.html"));
    let saved =
        write(&league.folder.join("league.json"), &json).and_then(|()| write(&page, html::page(&report)));
    // The table is shown even if the disk is full.
    if args.json {
        _ = write!(std::io::stdout(), "{json}");
        _ = write!(std::io::stderr(), "{report}");
    } else {
        _ = write!(std::io::stdout(), "{report}");
    }
    saved?;
    _ = writeln!(std::io::stderr(), "\nOpen {} for every result and replay.", page.display());
    if let Some(error) = league.unsaved.into_inner() {
        return Err(error.context("some replays are missing"));
    }
    Ok(if report.is_complete() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl League {
    /// An entrant plays every seat of its side. Other sides get bots, if the mode has them.
    fn play(&self, number: u32, fixture: &Fixture) -> anyhow::Result<MatchRow> {
        let League { mode, entrants, .. } = self;
        let bot = Who::Bot(mode.bot_strength());
        let mut table = Vec::from_iter(mode.seats().iter().filter_map(|&seat| {
            match fixture.sides.iter().find(|(_, seats)| seats.contains(&seat)) {
                Some(&(entrant, _)) => {
                    let Entrant { who, name, .. } = &entrants[entrant];
                    Some(Player { seat, who, name: name.clone(), is_filler: false })
                }
                None => mode.fills_with_bots().then(|| Player {
                    seat,
                    who: &bot,
                    name: "Bot".to_owned(),
                    is_filler: true,
                }),
            }
        }));
        table.sort_by_key(|player| player.seat);
        let setup = Setup::new(Arc::clone(mode), PHYSICS_HZ, fixture.seed, Tick(0));
        let Played { recorded, faults, .. } =
            simulate::play(setup, &table, &Preference::default(), self.terms)?;
        let file = format!("replays/{number:05}.replay");
        let saved = write(&self.folder.join(&file), replay::write(&recorded)?);
        let replay = saved.map(|()| file).map_err(|error| self.unsaved.set(error)).ok();

        let outcome = &recorded.result.outcome;
        // A side that has forfeited has no rank.
        let [first, second] = fixture
            .sides
            .each_ref()
            .map(|(_, seats)| outcome.stats[seats[0].index()].map(|stats| stats.rank));
        let side = |index: usize, points| {
            let (entrant, seats) = &fixture.sides[index];
            let fault = faults.iter().find(|fault| seats.contains(&fault.seat));
            Side {
                name: entrants[*entrant].name.clone(),
                seats: seats.clone(),
                score: outcome.scores[seats[0].index()],
                points,
                forfeit: fault
                    .map(|fault| Forfeit { cause: fault.cause.clone(), stderr: fault.errors.clone() }),
            }
        };
        Ok(MatchRow {
            number,
            seed: fixture.seed.to_string(),
            seconds: (f64::from(outcome.ticks) * 1000.0 / f64::from(PHYSICS_HZ)).round() / 1000.0,
            sides: [side(0, report::points(first, second)), side(1, report::points(second, first))],
            replay,
        })
    }
}

/// An earlier league is never written over.
fn make_folder(asked: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    let folder = match asked {
        Some(folder) => folder,
        None => {
            let names = (1..)
                .map(|number| if number == 1 { "league".to_owned() } else { format!("league-{number}") });
            names.map(PathBuf::from).find(|name| name.symlink_metadata().is_err()).expect("numbers never end")
        }
    };
    let cannot = || format!("cannot write to {}", folder.display());
    match folder.read_dir() {
        Ok(mut files) => {
            ensure!(files.next().is_none(), "{} is not empty; give --out a new folder", folder.display())
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error).with_context(cannot),
    }
    std::fs::create_dir_all(folder.join("replays")).with_context(cannot)?;
    Ok(folder)
}

fn write(file: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    std::fs::write(file, contents).with_context(|| format!("cannot write {}", file.display()))
}
