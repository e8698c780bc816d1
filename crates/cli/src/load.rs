//! `brickpong load`: the load tester's command line.

use crate::signals;
use anyhow::{Context, bail};
use brickpong_client::Endpoint;
use brickpong_load::{Controls, Misbehaviour, Plan, Progress, Report, Summary, Threshold, Verdict};
use brickpong_protocol::Format;
use brickpong_protocol::contest::{NewTournament, TournamentFormat};
use humantime::parse_duration;
use indicatif::{ProgressBar, ProgressStyle};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

const THRESHOLD_MISSED: u8 = 99;
const INTERRUPTED: u8 = 130;
const BAR_STEPS: u64 = 1000;
const LONGEST_TOURNAMENT: Duration = Duration::from_hours(2);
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
    /// Players in each room
    #[arg(
        long,
        value_name = "N",
        default_value_t = 4,
        conflicts_with = "quick_play",
        help_heading = "Clients"
    )]
    per_room: usize,
    /// Clients that watch, spread over the rooms
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Clients")]
    spectators: usize,
    /// Clients that only idle in lobbies of their own
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Clients")]
    idle: usize,
    /// Use quick play instead of opening private rooms
    #[arg(long, help_heading = "Clients")]
    quick_play: bool,
    /// Open public rooms, whose matches enter the public history
    #[arg(long, help_heading = "Clients")]
    public: bool,
    /// The game mode [default: the server's]
    #[arg(long, value_name = "NAME", help_heading = "Clients")]
    mode: Option<String>,
    /// The form of batches: binary or json
    #[arg(long, default_value = "binary", value_parser = format, help_heading = "Clients")]
    format: Format,
    /// Players take every update, and do not ask for compact batches
    #[arg(long, help_heading = "Clients")]
    no_compact: bool,
    /// What players steer with: keys, pointer (a finger or a mouse) or mixed (half of each)
    #[arg(long, value_name = "KIND", default_value = "keys", help_heading = "Clients")]
    controls: Controls,
    /// Inputs a second from each player [default: 5 with keys, and 60 with a pointer]
    #[arg(long, value_name = "HZ", help_heading = "Clients")]
    input_rate: Option<f64>,
    /// Decides the boards, the players' aim and when clients misbehave
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Clients")]
    seed: u64,

    /// The time over which clients arrive [default: 500 a second]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = "Times")]
    ramp: Option<Duration>,
    /// Play that is not measured, once everyone is in
    #[arg(long, value_name = "TIME", default_value = "0s", value_parser = time, help_heading = "Times")]
    warmup: Duration,
    /// The measured time, or the most that a tournament may take [default: 30s; 10s for each trial of --find-capacity; 2h for a tournament]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = "Times")]
    duration: Option<Duration>,
    /// How long a client tries to get in, and waits for a batch in a match
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = time, help_heading = "Times")]
    timeout: Duration,
    /// A longer wait for a batch is a stall, which fails the run
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = time, help_heading = "Times")]
    max_gap: Duration,

    /// The share of the players that misbehave, such as 10% or 0.1
    #[arg(long, value_name = "SHARE", value_parser = share, help_heading = "Misbehaving")]
    misbehave: Option<f64>,
    /// How they do: any of stall, vanish, reconnect, rubbish, lag, toggle, download, qr and hoard, and in a tournament no_show and late [default: the first five; in a tournament no_show, reconnect, late and vanish]
    #[arg(
        long,
        value_name = "WAYS",
        value_delimiter = ',',
        requires = "misbehave",
        help_heading = "Misbehaving"
    )]
    misbehaviour: Vec<Misbehaviour>,
    /// The delay of those that lag
    #[arg(long, value_name = "TIME", default_value = "150ms", value_parser = time, requires = "misbehave", help_heading = "Misbehaving")]
    lag: Duration,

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
    Ok(match report.verdict() {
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
    let mut plan = Plan::default();
    let unasked = if args.idle > 0 && !args.find_capacity { 0 } else { plan.players };
    plan.players =
        args.rooms.map(|rooms| rooms.saturating_mul(args.per_room)).or(args.players).unwrap_or(unasked);
    (plan.per_room, plan.spectators, plan.idle) = (args.per_room, args.spectators, args.idle);
    (plan.quick_play, plan.public, plan.mode) = (args.quick_play, args.public, args.mode.clone());
    (plan.format, plan.input_rate, plan.seed) = (args.format, args.input_rate, args.seed);
    (plan.controls, plan.compact, plan.max_gap) = (args.controls, !args.no_compact, args.max_gap);
    (plan.ramp, plan.warmup, plan.timeout) = (args.ramp, args.warmup, args.timeout);
    if args.tournament {
        (plan.tournament, plan.duration) = (Some(tournament(args)), LONGEST_TOURNAMENT);
        plan.misbehaviours = Misbehaviour::DEFAULT_IN_TOURNAMENT.to_vec();
    }
    plan.duration =
        args.duration.or(args.find_capacity.then_some(Duration::from_secs(10))).unwrap_or(plan.duration);
    (plan.misbehave, plan.lag) = (args.misbehave.unwrap_or(0.0), args.lag);
    if !args.misbehaviour.is_empty() {
        plan.misbehaviours.clone_from(&args.misbehaviour);
    }
    plan.thresholds.clone_from(&args.threshold);
    plan
}

fn tournament(args: &Args) -> NewTournament {
    NewTournament {
        name: Some("Load test".into()),
        mode: args.mode.clone(),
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

/// A bare number is seconds.
fn time(typed: &str) -> Result<Duration, String> {
    let seconds = typed.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| parse_duration(typed).ok()).ok_or_else(|| "a time looks like 500ms, 30s or 10m".into())
}

fn share(typed: &str) -> Result<f64, &'static str> {
    let (number, whole) = typed.trim().strip_suffix('%').map_or((typed, 1.0), |number| (number, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);
    share.filter(|share| (0.0..1.0).contains(share)).ok_or("a share is under the whole, such as 10% or 0.1")
}

fn format(typed: &str) -> Result<Format, &'static str> {
    serde_json::from_value(typed.to_lowercase().into()).map_err(|_| "the formats are binary and json")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_shares_are_read_as_people_write_them() {
        assert_eq!(["90", "90s", "1m 30s", "1.5m"].map(time), [const { Ok(Duration::from_secs(90)) }; 4]);
        assert_eq!(["25%", "25 %", "0.25"].map(share), [Ok(0.25); 3]);
        assert!(["-1", "soon", "NaN"].iter().all(|typed| time(typed).is_err()));
        assert!(["10", "100%", "-5%", "NaN"].iter().all(|typed| share(typed).is_err()));
    }
}
