//! One run: joining, warming up, measuring and leaving.

use super::run_state::RunState;
use super::sampler::Sampler;
use super::{flood, virtual_client};
use crate::client_plan::client_plans;
use crate::elapsed::Elapsed;
use crate::{Plan, Report};
use brickpong_client::Endpoint;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio::time::{sleep, sleep_until};
use tokio_util::sync::CancellationToken;

/// How often the run looks whether it is time for its next part.
pub(super) const POLL_PERIOD: Duration = Duration::from_millis(50);
/// The countdown, and the longest that a quick-play room waits for it.
const LONGEST_START: Duration = Duration::from_secs(13);
/// How long clients get to send `leave`.
const TIME_TO_LEAVE: Duration = Duration::from_secs(2);

/// How a run is going. One comes each second.
#[derive(Clone, Debug)]
pub struct Progress {
    /// How much of this part of the run is done, from 0 to 1.
    pub fraction: f64,
    /// The part of the run and the last second's figures, on one line.
    pub line: String,
}

pub(super) async fn run_once(
    nodes: &[Endpoint],
    plan: &Plan,
    stop: &CancellationToken,
    progress: &mut impl FnMut(Progress),
) -> Report {
    let clients = client_plans(plan);
    let run = Arc::new(RunState::new(nodes, plan, &clients));
    let mut sampler = Sampler::new(&run, &clients, plan.leading_cohort());
    let (mut tasks, floods) = (JoinSet::new(), flood::spawn_all(&run, &clients));
    for client in clients {
        tasks.spawn(virtual_client::run(Arc::clone(&run), client));
    }

    let give_up_waiting = plan.ramp_time() + plan.timeout + LONGEST_START;
    let mut measure_from: Option<Elapsed> = None;
    while !stop.is_cancelled() && !tasks.is_empty() {
        let now = run.now();
        if measure_from.is_none() && (run.settled() == plan.clients() || now >= give_up_waiting) {
            measure_from = Some(now + plan.warmup);
        }
        if measure_from.is_some_and(|from| now >= from) {
            sampler.begin_measuring();
        }
        let (part, fraction) = match (sampler.measuring_since(), measure_from) {
            (Some(since), _) if now >= since + plan.duration => break,
            (Some(since), _) => ("measuring", now.saturating_sub(since).div_duration_f64(plan.duration)),
            (None, Some(from)) => ("warming up", 1.0 - (from - now).div_duration_f64(plan.warmup)),
            (None, None) => ("joining", run.settled() as f64 / plan.clients() as f64),
        };
        if let Some(sample) = sampler.sample_if_due() {
            progress(Progress { fraction, line: sample.line(part) });
        }
        sleep_until(run.instant(now + POLL_PERIOD)).await;
        while let Some(ended) = tasks.try_join_next() {
            ended.expect("a client does not panic");
        }
    }

    sampler.end_measuring();
    drop(floods);
    wind_down(&run, tasks, stop).await;
    Report::new(run.server_names(), plan, sampler.finish(stop.is_cancelled()))
}

/// Tells the clients to leave, and waits for them.
pub(super) async fn wind_down(run: &RunState, clients: JoinSet<()>, stop: &CancellationToken) {
    run.finished.cancel();
    // A client that is on its way back gets its full time, so that a lost seat is not missed.
    let deadline = async {
        stop.run_until_cancelled(sleep(run.plan.timeout)).await;
        sleep(TIME_TO_LEAVE).await;
    };
    tokio::select! {
        _ = clients.join_all() => {}
        () = deadline => {}
    }
}
