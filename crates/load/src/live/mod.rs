//! Carries a plan out against a server: the only part with sockets and clocks.

mod entrant;
mod flood;
mod join;
mod run;
mod run_state;
mod tournament_run;
mod virtual_client;

use crate::capacity::{Search, Trial};
use crate::plan::client_plans;
use crate::{Misbehaviour, Plan, Report, Verdict};
use brickpong_client::Endpoint;
use brickpong_protocol::api::ModeListing;
use brickpong_protocol::modes::is_mode_id;
use flood::HELD_DOWNLOADS;
use run::run_once;
use std::time::Duration;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tournament_run::run_tournament;

pub use run::Progress;

/// Runs the plan against one server, or the nodes of one cluster. Cancelling `stop` ends it early, with a report of
/// what was measured.
///
/// This raises the process's limit on open files, as far as it may.
pub async fn run(
    nodes: &[Endpoint],
    plan: &Plan,
    stop: &CancellationToken,
    mut progress: impl FnMut(Progress),
) -> Result<Report, Error> {
    preflight(nodes, plan, stop).await?;
    match &plan.tournament {
        Some(settings) => run_tournament(nodes, plan, settings, stop, &mut progress)
            .await
            .map_err(|error| Error::Plan(format!("no tournament could be created: {error}"))),
        None => Ok(run_once(nodes, plan, stop, &mut progress).await),
    }
}

/// Lets the server store one trial's matches before the next is measured.
const BETWEEN_TRIALS: Duration = Duration::from_secs(1);
const CAPACITY_THRESHOLDS: [&str; 2] = ["gap_p99<50ms", "errors==0"];

/// Runs the plan with more and more players, from `plan.players` to `ceiling` at most, to find the most that meet
/// its thresholds. The report is that of the largest trial that passed, with the search added.
pub async fn find_capacity(
    nodes: &[Endpoint],
    plan: &Plan,
    ceiling: usize,
    stop: &CancellationToken,
    mut progress: impl FnMut(Progress),
) -> Result<Report, Error> {
    let mut plan = Plan { players: plan.players.min(ceiling), ..plan.clone() };
    if plan.players == 0 {
        return Err(Error::Plan("a search for capacity needs players".into()));
    }
    if plan.thresholds.is_empty() {
        plan.thresholds = CAPACITY_THRESHOLDS.map(|text| text.parse().expect("it is well formed")).into();
    }
    let room_for_players = preflight(nodes, &plan, stop).await? - plan.spectators - plan.idle;
    // A lone player cannot be split into some who behave and some who do not.
    let step = if plan.misbehave > 0.0 { plan.per_room.max(2) } else { plan.per_room };
    let mut search = Search::new(plan.players, step, ceiling.min(room_for_players));
    let mut shown: Option<Report> = None;
    while let Some(players) = search.next_size() {
        plan.players = players;
        let mut titled =
            |now: Progress| progress(Progress { line: format!("[{players}] {}", now.line), ..now });
        let mut report = run_once(nodes, &plan, stop, &mut titled).await;
        if report.verdict != Verdict::Passed
            && let Some(Err(error)) = stop.run_until_cancelled(check_nodes(nodes, &plan)).await
        {
            report.fail(format!("After this trial, {error}."));
            shown = Some(report);
            break;
        }
        // A server that contradicts itself or hangs has not just reached its capacity.
        if report.violations.count > 0 || (report.stalled() && !report.tester.bottleneck) {
            shown = Some(report);
            break;
        }
        if stop.is_cancelled() {
            shown.get_or_insert(report).verdict = Verdict::Interrupted;
            break;
        }
        let passed = report.verdict == Verdict::Passed;
        let (tester_was_bottleneck, failures) = (report.tester.bottleneck, report.failures.clone());
        search.record(Trial { players, passed, tester_was_bottleneck, failures });
        if passed || shown.as_ref().is_none_or(|best| best.verdict != Verdict::Passed) {
            shown = Some(report);
        }
        sleep(BETWEEN_TRIALS).await;
    }
    let mut report = shown.expect("a search has a first trial");
    report.capacity = Some(search.conclude());
    Ok(report)
}

/// Open files beyond one for each client: requests for new rooms, the reports and the runtime's own.
const SPARE_FILES: usize = 100;

/// Why a run could not begin.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Plan(String),
    #[error("no brickpong server answers at {server}: {cause}")]
    NoServer { server: String, cause: String },
    #[error(
        "{clients} clients need {needed} open files, and this process may have only {limit}. Raise the hard limit \
         (`ulimit -Hn`, or LimitNOFILE under systemd), or share the clients among several testers"
    )]
    OpenFiles { clients: usize, needed: usize, limit: usize },
}

/// Sees that the plan can be run, and gives the most clients that there are open files for.
async fn preflight(nodes: &[Endpoint], plan: &Plan, stop: &CancellationToken) -> Result<usize, Error> {
    if let Some(fault) = plan.fault() {
        return Err(Error::Plan(fault.into()));
    }
    let limit = rlimit::increase_nofile_limit(u64::MAX).ok().and_then(|limit| usize::try_from(limit).ok());
    let limit = limit.unwrap_or(usize::MAX);
    let other_files = |way| match way {
        Misbehaviour::Download => HELD_DOWNLOADS,
        way => usize::from(way.flood().is_some()),
    };
    let ways = client_plans(plan).into_iter().filter_map(|client| client.misbehaviour);
    // An entrant has a socket for news, and one for the room that it is just leaving.
    let for_tournament = if plan.tournament.is_some() { 2 * plan.players } else { 0 };
    let for_datagrams = (0..plan.clients()).filter(|&id| plan.transport.has_datagrams(id)).count();
    let spare = SPARE_FILES + for_tournament + for_datagrams + ways.map(other_files).sum::<usize>();
    let needed = plan.clients() + spare;
    if needed > limit {
        return Err(Error::OpenFiles { clients: plan.clients(), needed, limit });
    }
    stop.run_until_cancelled(check_nodes(nodes, plan)).await.transpose()?;
    Ok(limit - spare)
}

async fn check_nodes(nodes: &[Endpoint], plan: &Plan) -> Result<(), Error> {
    for node in nodes {
        check_server(node, plan).await?;
    }
    Ok(())
}

async fn check_server(server: &Endpoint, plan: &Plan) -> Result<(), Error> {
    let no_server = |cause: String| Error::NoServer { server: server.to_string(), cause };
    let modes = timeout(plan.timeout, known_modes(server, plan.mode.as_deref()))
        .await
        .map_err(|_| no_server(format!("it was silent for {:?}", plan.timeout)))?
        .map_err(|error| no_server(error.to_string()))?;
    let Some(wanted) = &plan.mode else { return Ok(()) };
    let Some(mode) = modes.iter().find(|mode| mode.name.eq_ignore_ascii_case(wanted)) else {
        let names: Vec<_> = modes.iter().map(|mode| &mode.name).collect();
        return Err(Error::Plan(format!("the server has no mode {wanted:?}, only {names:?}")));
    };
    let fills_own_rooms = !plan.quick_play && plan.tournament.is_none();
    let seats = usize::from(mode.seats);
    if fills_own_rooms && plan.per_room.min(plan.players.max(plan.idle)) > seats {
        return Err(Error::Plan(format!("{wanted} has {seats} seats, so give --per-room {seats}")));
    }
    Ok(())
}

/// Those that the server lists, and the wanted one if it is shared there.
async fn known_modes(
    server: &Endpoint,
    wanted: Option<&str>,
) -> Result<Vec<ModeListing>, brickpong_client::Error> {
    let mut modes = server.modes().await?;
    if let Some(id) = wanted.map(str::to_ascii_lowercase).filter(|id| is_mode_id(id)) {
        modes.extend(server.get(&format!("/api/modes/{id}")).await?.json::<ModeListing>().ok());
    }
    Ok(modes)
}
