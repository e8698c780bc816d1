//! Carries a scenario out against a server: the only part with sockets and clocks.

mod contender;
mod entrant;
mod flood;
mod join;
mod read_back;
mod requests;
mod run;
mod run_state;
mod sampler;
mod scraper;
mod spectator;
mod tournament_run;
mod virtual_client;
mod visitor;

use crate::capacity::{Search, Trial};
use crate::scenario::{Group, Kind, Scenario};
use crate::schedule::{ClientPlan, client_plans, peak};
use crate::{Misbehaviour, Plan, Report, Verdict};
use brickpong_client::Endpoint;
use brickpong_protocol::api::ModeListing;
use brickpong_protocol::modes::is_mode_id;
use flood::HELD_DOWNLOADS;
use run::run_once;
use scraper::Scraper;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

pub use run::{LoadTest, Progress};

/// Cancelling `stop` ends the test early, with a report of what was measured.
///
/// This raises the process's limit on open files, as far as it may.
pub async fn run(
    test: &LoadTest,
    stop: &CancellationToken,
    mut progress: impl FnMut(Progress),
) -> Result<Report, Error> {
    let clients = clients_of(test)?;
    spare_files(&test.scenario, &clients)?;
    let scrapers = preflight(test, stop).await?;
    run_once(test, clients, &scrapers, stop, &mut progress).await.map(Report::new).map_err(Error::Plan)
}

/// Lets the server store one trial's matches before the next is measured.
const BETWEEN_TRIALS: Duration = Duration::from_secs(1);
const CAPACITY_THRESHOLDS: [&str; 2] = ["gap_p99<50ms", "errors==0"];

/// Runs the test with more and more players, from `plan.players` to `ceiling` at most, to find the most that meet
/// its thresholds. Each trial's scenario is made from `plan`. The report is that of the largest trial that passed, with
/// the search added.
pub async fn find_capacity(
    test: &LoadTest,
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
    let trial = |players| {
        let plan = Plan { players, ..plan.clone() };
        let scenario = plan.scenario().map_err(Error::Plan)?;
        Ok::<_, Error>(LoadTest { plan: plan.to_json(&scenario), scenario, ..test.clone() })
    };
    let first = trial(plan.players)?;
    let room_for_players = plan.players.saturating_add(spare_files(&first.scenario, &clients_of(&first)?)?);
    let scrapers = preflight(&first, stop).await?;
    // A lone player cannot be split into some who behave and some who do not.
    let step = if plan.misbehave > 0.0 { plan.per_room.max(2) } else { plan.per_room };
    let mut search = Search::new(plan.players, step, ceiling.min(room_for_players));
    let mut shown: Option<Report> = None;
    while let Some(players) = search.next_size() {
        let test = trial(players)?;
        let mut titled =
            |now: Progress| progress(Progress { line: format!("[{players}] {}", now.line), ..now });
        let recording = run_once(&test, clients_of(&test)?, &scrapers, stop, &mut titled).await;
        let mut report = Report::new(recording.map_err(Error::Plan)?);
        if report.verdict != Verdict::Passed
            && let Some(Err(error)) = stop.run_until_cancelled(check_nodes(&test)).await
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
            shown.get_or_insert(report).interrupt();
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
    report.recording.capacity = Some(search.conclude());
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
         (`ulimit -Hn`, or LimitNOFILE under systemd), or share the clients among several testers with --shard"
    )]
    OpenFiles { clients: usize, needed: usize, limit: usize },
}

fn clients_of(test: &LoadTest) -> Result<Vec<ClientPlan>, Error> {
    client_plans(&test.scenario, test.shard).map_err(Error::Plan)
}

/// How many more files the process may open than these clients need.
fn spare_files(scenario: &Scenario, clients: &[ClientPlan]) -> Result<usize, Error> {
    let limit = rlimit::increase_nofile_limit(u64::MAX).ok().and_then(|limit| usize::try_from(limit).ok());
    let limit = limit.unwrap_or(usize::MAX);
    let files = |client: &ClientPlan| {
        let group = &scenario.groups[client.group];
        let for_misdeeds = match client.misbehaviour {
            Some(Misbehaviour::Download) => HELD_DOWNLOADS,
            way => usize::from(way.and_then(Misbehaviour::flood).is_some()),
        };
        // An entrant has a socket for news, and one for the room that it is just leaving.
        let sockets = if group.kind == Kind::Tournament { 3 } else { 1 };
        sockets + usize::from(group.transport.has_datagrams(client.id)) + for_misdeeds
    };
    let needed = SPARE_FILES + peak(clients, files);
    limit.checked_sub(needed).ok_or_else(|| Error::OpenFiles { clients: peak(clients, |_| 1), needed, limit })
}

/// Sees that the servers answer, have the modes, and show their metrics.
async fn preflight(test: &LoadTest, stop: &CancellationToken) -> Result<Vec<Arc<Scraper>>, Error> {
    stop.run_until_cancelled(check_nodes(test)).await.transpose()?;
    let mut scrapers = Vec::new();
    for address in &test.metrics {
        scrapers.push(Arc::new(
            Scraper::open(address, test.metrics_token.as_deref()).await.map_err(Error::Plan)?,
        ));
    }
    Ok(scrapers)
}

async fn check_nodes(test: &LoadTest) -> Result<(), Error> {
    let patience = test.scenario.timeout.0;
    for node in &test.nodes {
        let no_server = |cause: String| Error::NoServer { server: node.to_string(), cause };
        let modes = timeout(patience, known_modes(node, &test.scenario))
            .await
            .map_err(|_| no_server(format!("it was silent for {patience:?}")))?
            .map_err(|error| no_server(error.to_string()))?;
        for group in &test.scenario.groups {
            check_mode(group, &modes, test.plan.is_null()).map_err(Error::Plan)?;
        }
    }
    Ok(())
}

fn check_mode(group: &Group, modes: &[ModeListing], is_from_file: bool) -> Result<(), String> {
    let Some(wanted) = &group.mode else { return Ok(()) };
    let Some(mode) = modes.iter().find(|mode| mode.name.eq_ignore_ascii_case(wanted)) else {
        let names: Vec<_> = modes.iter().map(|mode| &mode.name).collect();
        return Err(format!("the server has no mode {wanted:?}, only {names:?}"));
    };
    if group.kind == Kind::Ranked && !mode.ranked {
        return Err(format!("{wanted} is not a ranked mode, as the group {} needs", group.name));
    }
    let fills_own_rooms = matches!(group.kind, Kind::Players | Kind::Idle) && !group.quick_play;
    let seats = usize::from(mode.seats);
    if fills_own_rooms && group.per_room.min(group.clients.unwrap_or(usize::MAX)) > seats {
        let setting =
            if is_from_file { format!("the group {} per_room =", group.name) } else { "--per-room".into() };
        return Err(format!("{wanted} has {seats} seats, so give {setting} {seats}"));
    }
    Ok(())
}

/// Those that the server lists, and the scenario's that are shared there.
async fn known_modes(
    server: &Endpoint,
    scenario: &Scenario,
) -> Result<Vec<ModeListing>, brickpong_client::Error> {
    let mut modes = server.modes().await?;
    let wanted = scenario.groups.iter().filter_map(|group| group.mode.as_deref());
    for id in wanted.map(str::to_ascii_lowercase).filter(|id| is_mode_id(id)) {
        modes.extend(server.get(&format!("/api/modes/{id}")).await?.json::<ModeListing>().ok());
    }
    Ok(modes)
}
