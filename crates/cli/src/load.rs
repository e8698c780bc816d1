//! `brickpong load`: the load tester's command line.

use crate::report::Results;
use crate::{mode_file, signals};
use anyhow::Context;
use brickpong_client::Endpoint;
use brickpong_load::{LoadTest, Plan, Progress, Report, SHIPPED, Scenario, Shard, factor, time};
use brickpong_protocol::contest::{NewTournament, TournamentFormat};
use humantime::parse_rfc3339_weak;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

const BAR_STEPS: u64 = 1000;
/// Further off, it is more likely a slip than a plan.
const FURTHEST_START: Duration = Duration::from_secs(7 * 24 * 3600);

/// What a scenario's file says for itself.
const SHORT_FORM: [&str; 20] = [
    "players",
    "rooms",
    "per_room",
    "spectators",
    "idle",
    "quick_play",
    "public",
    "mode",
    "format",
    "compact",
    "transport",
    "controls",
    "input_rate",
    "ramp",
    "warmup",
    "misbehave",
    "misbehaviours",
    "lag",
    "tournament",
    "find_capacity",
];

const AFTER_HELP: &str = "\
Examples:
  brickpong load http://127.0.0.1:8080 --players 1000 --threshold 'gap_p99<50ms' --html report.html
  brickpong load http://127.0.0.1:8080 --scenario launch-spike --scale 10% --duration 1m
  brickpong load https://example.com --scenario saturday.toml --shard 1/4 --start-at 2030-06-01T19:00:00Z --json 1.json
  brickpong load http://127.0.0.1:8080 --controls mixed --compare yesterday.json --fail-on-worse
  brickpong load http://127.0.0.1:8080 --find-capacity --metrics http://127.0.0.1:8080/metrics
  brickpong load http://127.0.0.1:8080 --tournament --players 256 --mode duel --misbehave 10%

Exits with 0 if the run passed, 99 if a threshold was missed, 130 if it was interrupted, and 1 if a check was \
violated, the server stalled, a client could not get in, or a seat or a match was lost.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The server's http, https, ws or wss address. Several, of the nodes of one cluster, take turns
    #[arg(required = true, value_name = "URL")]
    urls: Vec<Endpoint>,

    /// A file of stages and groups, or one of launch-spike, tournament-evening and soak. The flags for clients are its short form
    #[arg(long, value_name = "FILE", conflicts_with_all = SHORT_FORM, help_heading = "Scenario")]
    scenario: Option<PathBuf>,
    /// Multiplies each group's clients or rate, such as by 10% or 2
    #[arg(long, value_name = "FACTOR", value_parser = scale, requires = "scenario", conflicts_with_all = SHORT_FORM, help_heading = "Scenario")]
    scale: Option<f64>,

    /// Run only share I of N, counted from 1. `brickpong report` merges the shards' --json reports
    #[arg(long, value_name = "I/N", conflicts_with = "find_capacity", help_heading = "Many machines")]
    shard: Option<Shard>,
    /// Wait until this time, such as 2030-06-01T19:00:00Z or seconds since 1970. With no zone it is UTC
    #[arg(long, value_name = "TIME", value_parser = moment, conflicts_with = "find_capacity", help_heading = "Many machines")]
    start_at: Option<SystemTime>,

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

    #[command(flatten)]
    results: Results,
    /// Read a node's metrics each second, and say what gave out first; may be repeated. If they are hidden, BRICKPONG_ADMIN_TOKEN is sent
    #[arg(long, value_name = "URL", value_delimiter = ',', help_heading = "Results")]
    metrics: Vec<Endpoint>,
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
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let plan = plan(&args);
    let scenario = match &args.scenario {
        Some(path) => plan.applied_to(read_scenario(path, args.scale)?),
        None => plan.scenario(),
    };
    let scenario = scenario.map_err(anyhow::Error::msg)?;
    let test = LoadTest {
        nodes: args.urls.clone(),
        plan: if args.scenario.is_some() { Value::Null } else { plan.to_json(&scenario) },
        scenario,
        shard: args.shard,
        start_at: args.start_at,
        metrics: args.metrics.clone(),
        metrics_token: std::env::var("BRICKPONG_ADMIN_TOKEN").ok().map(|token| token.trim().to_owned()),
    };
    let earlier = args.results.prepare()?;
    let report = tokio::runtime::Runtime::new()?.block_on(carry_out(&test, &plan, &args))?;
    args.results.deliver(report, earlier)
}

/// A file comes before a shipped scenario of the same name.
fn read_scenario(path: &Path, scale: Option<f64>) -> anyhow::Result<Scenario> {
    let name = path.display().to_string();
    let source = match SHIPPED.iter().find(|(own, _)| *own == name && !path.is_file()) {
        Some((_, text)) => text.as_bytes().to_vec(),
        None => mode_file::read_bytes(path).with_context(|| {
            format!("give a file, or one of {}", SHIPPED.map(|(name, _)| name).join(", "))
        })?,
    };
    let mut scenario = Scenario::parse(&source, &name)?;
    if let Some(factor) = scale {
        scenario.scale(factor);
    }
    Ok(scenario)
}

async fn carry_out(test: &LoadTest, plan: &Plan, args: &Args) -> anyhow::Result<Report> {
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
        brickpong_load::find_capacity(test, plan, args.max_players, &stop, show).await
    } else {
        brickpong_load::run(test, &stop, show).await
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
        thresholds: args.results.thresholds.clone(),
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

/// RFC 3339, in which a space may stand for the `T` and no zone means UTC; or seconds since 1970.
fn moment(typed: &str) -> Result<SystemTime, &'static str> {
    let typed = typed.trim();
    let in_seconds = || UNIX_EPOCH.checked_add(Duration::from_secs(typed.parse().ok()?));
    let with_offset = || {
        let (local, offset) = typed.split_at_checked(typed.len().checked_sub("+00:00".len())?)?;
        let (hours, minutes) = offset.strip_prefix(['+', '-'])?.split_once(':')?;
        let shift =
            Duration::from_secs(60 * (60 * hours.parse::<u64>().ok()? + minutes.parse::<u64>().ok()?));
        let local = parse_rfc3339_weak(local).ok()?;
        if offset.starts_with('+') { local.checked_sub(shift) } else { local.checked_add(shift) }
    };
    let moment = in_seconds().or_else(with_offset).or_else(|| parse_rfc3339_weak(typed).ok());
    let moment = moment.ok_or("a start looks like 2030-06-01T19:00:00Z, or is seconds since 1970")?;
    let distance = moment.duration_since(SystemTime::now()).unwrap_or_else(|past| past.duration());
    if distance <= FURTHEST_START { Ok(moment) } else { Err("a start must be within a week of now") }
}

fn scale(typed: &str) -> Result<f64, &'static str> {
    factor(typed).ok().filter(|scale| *scale > 0.0).ok_or("a scale is over 0, such as 10% or 2")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_is_read_in_any_zone() {
        let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
        let start = UNIX_EPOCH + Duration::from_secs(seconds);
        let clock = |time| humantime::format_rfc3339_seconds(time).to_string().replace('Z', "");
        let shift = Duration::from_secs(5 * 3600 + 1800);
        for typed in [
            seconds.to_string(),
            clock(start) + "Z",
            clock(start).replace('T', " "),
            clock(start + shift) + "+05:30",
            clock(start - shift) + "-05:30",
        ] {
            assert_eq!(moment(&typed), Ok(start), "{typed}");
        }
        assert!(
            ["soon", "19:00", "60", "2999-01-01T00:00:00Z", "é+0:00"]
                .iter()
                .all(|typed| moment(typed).is_err())
        );
    }
}
