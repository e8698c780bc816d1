//! `brickpong load`: the load tester's command line.

use crate::signals;
use anyhow::{Context, bail};
use brickpong_client::Endpoint;
use brickpong_load::{Plan, Progress, Report, Summary, Threshold, Verdict, time};
use brickpong_protocol::contest::{NewTournament, TournamentFormat};
use indicatif::{ProgressBar, ProgressStyle};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

const THRESHOLD_MISSED: u8 = 99;
const INTERRUPTED: u8 = 130;
const BAR_STEPS: u64 = 1000;
/// The report of a run of about a week.
const MAX_REPORT_MIB: u64 = 256;

const AFTER_HELP: &str = "\
Examples:
  brickpong load http://127.0.0.1:8080 --players 1000 --threshold 'gap_p99<50ms' --html report.html
  brickpong load wss://example.com/pong --rooms 50 --spectators 100 --misbehave 10%
  brickpong load http://127.0.0.1:8080 --controls mixed --compare yesterday.json
  brickpong load http://127.0.0.1:8080 --find-capacity
  brickpong load http://127.0.0.1:8080 --tournament --players 256 --mode duel --misbehave 10%

Exits with 0 if the run passed, 99 if a threshold was missed, 130 if it was interrupted, and 1 if a check was \
violated, the server stalled, a client could not get in, or a seat or a match was lost.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The server's http, https, ws or wss address. Several, of the nodes of one cluster, take turns
    #[arg(required = true, value_name = "URL")]
    urls: Vec<Endpoint>,

    /// Clients that play [default: 100, or none with --idle]
    #[arg(long, value_name = "N", help_heading = "Clients")]
    players: Option<usize>,
    /// Rooms to fill with players, instead of --players
    #[arg(long, value_name = "N", conflicts_with = "players", help_heading = "Clients")]
    rooms: Option<usize>,
    #[command(flatten)]
    plan: Plan,

    /// The players enter one tournament and play it through. Its standings are worked out again from its matches
    #[arg(
        long,
        conflicts_with_all = ["rooms", "per_room", "spectators", "idle", "quick_play", "public", "warmup", "find_capacity"],
        help_heading = "Tournament"
    )]
    tournament: bool,
    /// A knockout, and not a Swiss
    #[arg(long, requires = "tournament", help_heading = "Tournament")]
    knockout: bool,
    /// The rounds of a Swiss [default: the server's]
    #[arg(
        long,
        value_name = "N",
        requires = "tournament",
        conflicts_with = "knockout",
        help_heading = "Tournament"
    )]
    rounds: Option<u32>,
    /// How long a match waits for its players
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = time, requires = "tournament", help_heading = "Tournament")]
    no_show: Duration,

    /// A limit such as 'gap_p99<50ms' or 'errors==0'; may be repeated
    #[arg(long, value_name = "LIMIT", value_delimiter = ',', help_heading = "Results")]
    threshold: Vec<Threshold>,
    /// Search for the most players that meet the thresholds, starting from --players
    #[arg(long, help_heading = "Results")]
    find_capacity: bool,
    /// The most players that the search tries
    #[arg(
        long,
        value_name = "N",
        default_value_t = 25_000,
        requires = "find_capacity",
        help_heading = "Results"
    )]
    max_players: usize,
    /// Write the report as JSON; - is the standard output
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    json: Option<PathBuf>,
    /// Write the report as one page with charts
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    html: Option<PathBuf>,
    /// Show each figure beside that of an earlier --json report, and mark what changed by more than the noise
    #[arg(long, value_name = "OLD.json", help_heading = "Results")]
    compare: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.json.is_some() && args.json == args.html {
        bail!("--json and --html name the same file");
    }
    for path in args.json.iter().chain(&args.html).filter(|path| !is_stdout(path)) {
        check_writable(path).with_context(|| format!("cannot write {}", path.display()))?;
    }
    let read =
        |path: &Path| read_report(path).with_context(|| format!("cannot compare with {}", path.display()));
    let earlier = args.compare.as_deref().map(read).transpose()?;
    let mut report = tokio::runtime::Runtime::new()?.block_on(test(&args))?;
    if let Some(earlier) = &earlier {
        report.compare_with(earlier);
    }

    // One report that cannot be written does not cost the others.
    let json = args.json.as_ref().map(|path| write(path, &report.to_json()));
    let html = args.html.as_ref().map(|path| write(path, &report.to_html()));
    if args.json.iter().chain(&args.html).any(|path| is_stdout(path)) {
        write!(io::stderr(), "\n{}", report.to_text()).ok();
    } else {
        write!(io::stdout(), "\n{}", report.to_text()).ok();
    }
    json.into_iter().chain(html).collect::<anyhow::Result<()>>()?;
    Ok(match report.verdict {
        Verdict::Passed => ExitCode::SUCCESS,
        Verdict::Missed => THRESHOLD_MISSED.into(),
        Verdict::Interrupted => INTERRUPTED.into(),
        Verdict::Failed => ExitCode::FAILURE,
    })
}

async fn test(args: &Args) -> anyhow::Result<Report> {
    let stop = signals::stop_token()?;
    let bar = ProgressBar::new(BAR_STEPS).with_style(ProgressStyle::with_template("{bar:10} {wide_msg}")?);
    let show = |progress: Progress| {
        if bar.is_hidden() {
            // Ctrl-C also ends whatever this is piped into, and the reports are still to be written.
            writeln!(io::stderr(), "{}", progress.line).ok();
        } else {
            bar.set_position((progress.fraction * BAR_STEPS as f64) as u64);
            bar.set_message(progress.line);
        }
    };
    let report = if args.find_capacity {
        brickpong_load::find_capacity(&args.urls, &plan(args), args.max_players, &stop, show).await
    } else {
        brickpong_load::run(&args.urls, &plan(args), &stop, show).await
    };
    bar.finish_and_clear();
    Ok(report?)
}

fn plan(args: &Args) -> Plan {
    let unasked = if args.plan.idle > 0 && !args.find_capacity { 0 } else { 100 };
    let in_rooms = args.rooms.map(|rooms| rooms.saturating_mul(args.plan.per_room));
    Plan {
        players: in_rooms.or(args.players).unwrap_or(unasked),
        tournament: args.tournament.then(|| tournament(args)),
        thresholds: args.threshold.clone(),
        ..args.plan.clone()
    }
}

fn tournament(args: &Args) -> NewTournament {
    NewTournament {
        name: Some("Load test".into()),
        mode: args.plan.mode.clone(),
        format: Some(if args.knockout { TournamentFormat::Knockout } else { TournamentFormat::Swiss }),
        rounds: args.rounds,
        no_show_seconds: Some(args.no_show.as_secs_f64().ceil() as u32),
        break_seconds: Some(1),
    }
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

/// Finds a bad path before the run and not after it, and leaves an older report as it is.
fn check_writable(path: &Path) -> io::Result<()> {
    match OpenOptions::new().write(true).create_new(true).open(path) {
        Ok(_) => fs::remove_file(path),
        Err(_) => OpenOptions::new().append(true).open(path).map(drop),
    }
}

fn read_report(path: &Path) -> anyhow::Result<Summary> {
    let mut json = Vec::new();
    if File::open(path)?.take(MAX_REPORT_MIB << 20).read_to_end(&mut json)? as u64 == MAX_REPORT_MIB << 20 {
        bail!("it must be smaller than {MAX_REPORT_MIB} MiB");
    }
    Ok(Summary::from_json(&json)?)
}

fn write(path: &Path, report: &str) -> anyhow::Result<()> {
    let written =
        if is_stdout(path) { io::stdout().write_all(report.as_bytes()) } else { fs::write(path, report) };
    written.with_context(|| format!("cannot write {}", path.display()))
}
