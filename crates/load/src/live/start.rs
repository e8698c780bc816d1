//! Checks a plan, and hands it to the kind of run that it asks for.

use super::preflight::{Error, preflight};
use super::run::{Progress, run_once};
use super::tournament_run::run_tournament;
use crate::{Plan, Report};
use brickpong_client::Endpoint;
use tokio_util::sync::CancellationToken;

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
        Some(settings) => run_tournament(nodes, plan, settings, stop, &mut progress).await,
        None => Ok(run_once(nodes, plan, stop, &mut progress).await),
    }
}
