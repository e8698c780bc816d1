//! Runs the trials of a search for capacity.

use super::preflight::{Error, check_nodes, preflight};
use super::run::{Progress, run_once};
use crate::capacity::{Search, Trial};
use crate::{Plan, Report, Verdict};
use brickpong_client::Endpoint;
use std::time::Duration;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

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
        if report.verdict() != Verdict::Passed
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
