//! Carries a plan out against a server: the only part with sockets and clocks.

mod actor;
mod door;
mod recorder;
mod stage;

use crate::capacity::{Search, Trial};
use crate::cast::{Cohort, cast};
use crate::{Moment, Plan, Report, Verdict};
use brickpong_client::Endpoint;
use recorder::Recorder;
use stage::Stage;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio::time::{sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

/// Open files beyond one for each client: requests for new rooms, the reports and the runtime's own.
const SPARE_FILES: usize = 100;
/// How often the run looks whether it is time for its next part.
const GLANCE: Duration = Duration::from_millis(50);
/// The countdown, and the longest that a quick-play room waits for it.
const LONGEST_START: Duration = Duration::from_secs(13);
/// How long clients get to say goodbye.
const FAREWELL: Duration = Duration::from_secs(2);
/// Lets the server store one trial's matches before the next is measured.
const BETWEEN_TRIALS: Duration = Duration::from_secs(1);
const CAPACITY_THRESHOLDS: [&str; 2] = ["gap_p99<50ms", "errors==0"];

/// Why a run could not begin.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0}")]
    Plan(String),
    #[error("no brickpong server answers at {server}: {cause}")]
    NoServer { server: String, cause: String },
    #[error(
        "{clients} clients need {} open files, and this process may have only {limit}. Raise the hard limit \
         (`ulimit -Hn`, or LimitNOFILE under systemd), or share the clients among several testers",
        clients + SPARE_FILES
    )]
    OpenFiles { clients: usize, limit: usize },
}

/// How a run is going. One comes each second.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// How much of this part of the run is done, from 0 to 1.
    pub fraction: f64,
    /// The part of the run and the last second's figures, on one line.
    pub line: String,
}

/// Runs the plan. Cancelling `stop` ends it early, with a report of what was measured.
///
/// This raises the process's limit on open files, as far as it may.
pub async fn run(
    server: &Endpoint,
    plan: &Plan,
    stop: &CancellationToken,
    mut progress: impl FnMut(Progress),
) -> Result<Report, Error> {
    prepare(server, plan, stop).await?;
    Ok(perform(server, plan, stop, &mut progress).await)
}

/// Runs the plan with more and more players, from `plan.players` to `ceiling` at most, to find the most that meet
/// its thresholds. The report is that of the largest trial that passed, with the search added.
pub async fn find_capacity(
    server: &Endpoint,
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
    let room_for_players = prepare(server, &plan, stop).await? - plan.spectators - plan.idle;
    // A lone player cannot be split into some who behave and some who do not.
    let step = if plan.misbehave > 0.0 { plan.per_room.max(2) } else { plan.per_room };
    let mut search = Search::new(plan.players, step, ceiling.min(room_for_players));
    let mut shown: Option<Report> = None;
    while let Some(players) = search.next_size() {
        plan.players = players;
        let mut titled =
            |now: Progress| progress(Progress { line: format!("[{players}] {}", now.line), ..now });
        let report = perform(server, &plan, stop, &mut titled).await;
        // More or fewer players would not mend a server that contradicts itself.
        if report.violations.count > 0 {
            shown = Some(report);
            break;
        }
        if stop.is_cancelled() {
            shown.get_or_insert(report).verdict = Verdict::Interrupted;
            break;
        }
        let passed = report.verdict() == Verdict::Passed;
        let (tester_was_bottleneck, failures) = (report.tester.bottleneck, report.failures.clone());
        search.record(Trial { players, passed, tester_was_bottleneck, failures });
        if passed || shown.as_ref().is_none_or(|best| best.verdict() != Verdict::Passed) {
            shown = Some(report);
        }
        sleep(BETWEEN_TRIALS).await;
    }
    let mut report = shown.expect("a search has a first trial");
    report.capacity = Some(search.conclude());
    Ok(report)
}

/// Sees that the plan can be run, and gives the most clients that there are open files for.
async fn prepare(server: &Endpoint, plan: &Plan, stop: &CancellationToken) -> Result<usize, Error> {
    if let Some(fault) = plan.fault() {
        return Err(Error::Plan(fault.into()));
    }
    let limit = rlimit::increase_nofile_limit(u64::MAX).ok().and_then(|limit| usize::try_from(limit).ok());
    let limit = limit.unwrap_or(usize::MAX);
    if plan.clients() + SPARE_FILES > limit {
        return Err(Error::OpenFiles { clients: plan.clients(), limit });
    }
    stop.run_until_cancelled(greet(server, plan)).await.transpose()?;
    Ok(limit - SPARE_FILES)
}

async fn greet(server: &Endpoint, plan: &Plan) -> Result<(), Error> {
    let no_server = |cause: String| Error::NoServer { server: server.to_string(), cause };
    let modes = timeout(plan.timeout, server.modes())
        .await
        .map_err(|_| no_server(format!("it was silent for {:?}", plan.timeout)))?
        .map_err(|error| no_server(error.to_string()))?;
    let names: Vec<_> = modes.into_iter().map(|mode| mode.name).collect();
    match &plan.mode {
        Some(mode) if !names.iter().any(|name| name.eq_ignore_ascii_case(mode)) => {
            Err(Error::Plan(format!("the server has no mode {mode:?}, only {names:?}")))
        }
        _ => Ok(()),
    }
}

async fn perform(
    server: &Endpoint,
    plan: &Plan,
    stop: &CancellationToken,
    progress: &mut impl FnMut(Progress),
) -> Report {
    let roles = cast(plan);
    let stage = Arc::new(Stage::new(server, plan, &roles));
    let mut recorder = Recorder::new(&stage, &roles, Cohort::leading(plan));
    let mut actors = JoinSet::new();
    for role in roles {
        actors.spawn(actor::act(Arc::clone(&stage), role));
    }

    let give_up_waiting = plan.ramp_time() + plan.timeout + LONGEST_START;
    let mut measure_from: Option<Moment> = None;
    while !stop.is_cancelled() && !actors.is_empty() {
        let now = stage.now();
        if measure_from.is_none() && (stage.settled() == plan.clients() || now >= give_up_waiting) {
            measure_from = Some(now + plan.warmup);
        }
        if measure_from.is_some_and(|from| now >= from) {
            recorder.begin_measuring();
        }
        let (part, fraction) = match (recorder.measuring_since(), measure_from) {
            (Some(since), _) if now >= since + plan.duration => break,
            (Some(since), _) => ("measuring", now.saturating_sub(since).div_duration_f64(plan.duration)),
            (None, Some(from)) => ("warming up", 1.0 - (from - now).div_duration_f64(plan.warmup)),
            (None, None) => ("joining", stage.settled() as f64 / plan.clients() as f64),
        };
        if let Some(sample) = recorder.sample_if_due() {
            progress(Progress { fraction, line: sample.line(part) });
        }
        sleep_until(stage.instant(now + GLANCE)).await;
        while let Some(ended) = actors.try_join_next() {
            ended.expect("a client does not panic");
        }
    }

    recorder.end_measuring();
    stage.curtain.cancel();
    // A client that is on its way back gets its full time, so that a lost seat is not missed.
    let patience = async {
        stop.run_until_cancelled(sleep(plan.timeout)).await;
        sleep(FAREWELL).await;
    };
    tokio::select! {
        _ = actors.join_all() => {}
        () = patience => {}
    }
    Report::new(server.to_string(), plan, recorder.finish(stop.is_cancelled()))
}
