//! One ranked or daily player: it asks for a match, plays it, and asks for the next.

use super::join::{SHORTEST_RECONNECT, join_with_retries, keyed_join};
use super::requests::{Call, ask, count_error};
use super::run_state::RunState;
use super::virtual_client::{self, Place};
use crate::measurements::{Elapsed, Wait};
use crate::scenario::Kind;
use crate::schedule::ClientPlan;
use brickpong_protocol::contest::Reserved;
use brickpong_protocol::{Join, ServerMessage};
use rand::RngExt;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

/// It looks at its result, and the server counts that meanwhile.
const BETWEEN_MATCHES: Duration = Duration::from_secs(2);
/// Longer than a match, since the only opponent may be in one.
const LONGEST_SEARCH: Duration = Duration::from_secs(5 * 60);
/// By then a search has widened to any rating, and stopped waiting for a full table.
const WIDENING: Duration = Duration::from_secs(60);
const FORGOTTEN_AT_ONCE: usize = 8;

pub(super) async fn run(run: Arc<RunState>, plan: ClientPlan, leave: CancellationToken) {
    let mut request = keyed_join(&run, &plan);
    request.ranked = run.settings(&plan).kind == Kind::Ranked;
    request.daily = !request.ranked;
    request.mode.clone_from(&run.settings(&plan).mode);
    let (mut rng, mut due, mut last_room) = (run.rng_for(&plan), plan.due, None);
    while run.wait_until(due, &leave).await {
        let Some(reserved) = timed_search(&run, &plan, &request, due, &leave).await else { break };
        // Until a match has been counted, its players are sent back to it.
        let before = last_room.replace(reserved.room);
        if before != last_room {
            let (plan, seed) = (ClientPlan { due: run.now(), ..plan }, rng.random());
            let place = Place::Booked { reserved, seed, settles: before.is_none(), stays: false };
            virtual_client::run(Arc::clone(&run), plan, place, leave.child_token()).await;
        }
        due = run.now() + BETWEEN_MATCHES;
    }
    if last_room.is_none() {
        run.group(&plan).settled.raise();
    }
}

/// `None` if it leaves or gives up first. A search that is never answered counts for as long as it has lasted.
async fn timed_search(
    run: &RunState,
    plan: &ClientPlan,
    request: &Join,
    due: Elapsed,
    leave: &CancellationToken,
) -> Option<Reserved> {
    let mut search = pin!(leave.run_until_cancelled(search(run, plan, request)));
    let patience = if request.daily { run.timeout() } else { run.timeout() + WIDENING };
    let (overdue, waited) = (&run.group(plan).overdue, || run.now().saturating_sub(due));
    let mut outcome = timeout(patience, &mut search).await;
    if outcome.is_err() {
        // One ranked player may lack an opponent, but two could play each other.
        overdue.raise();
        if request.daily || overdue.get() > 1 {
            run.record(plan, |measured| measured.stall(waited()));
        }
        outcome = timeout(LONGEST_SEARCH.saturating_sub(patience), search).await;
        overdue.lower();
    }
    run.record(plan, |measured| match &outcome {
        Ok(Some(None)) => measured.shut_out += 1,
        Ok(_) => measured.times_mut(Wait::Search).record(waited()),
        Err(_) => {
            measured.shut_out += 1;
            measured.error("no_match".into());
        }
    });
    outcome.ok()??
}

/// `None` if the server will not have it. A search that is cut off carries on.
async fn search(run: &RunState, plan: &ClientPlan, request: &Join) -> Option<Reserved> {
    loop {
        let (mut client, first) = Box::pin(join_with_retries(run, plan, Some(request))).await.ok()?;
        let (mut message, mut refusal) = (first, None);
        let error = loop {
            match message {
                Some(ServerMessage::Reserved(reserved)) => {
                    return Some(reserved);
                }
                Some(ServerMessage::Error(told)) => refusal = Some(told),
                _ => {}
            }
            match client.next().await {
                Ok(next) => message = Some(next),
                Err(error) => break error,
            }
        };
        count_error(run, plan, &error);
        if refusal.is_some_and(|refusal| !refusal.code.is_passing()) {
            return None;
        }
        sleep(SHORTEST_RECONNECT).await;
    }
}

/// Has the server forget every player who had a key, so that the ladder of bots keeps none of the test's.
pub(super) async fn forget_all(run: &Arc<RunState>) {
    let forget = |run: Arc<RunState>| async move {
        loop {
            let key = run.keys.lock().pop()?;
            if let Err(error) = ask(&run, Call::Delete, "/api/me", Some(&key)).await {
                return Some(error);
            }
        }
    };
    let tasks: JoinSet<_> = (0..FORGOTTEN_AT_ONCE).map(|_| forget(Arc::clone(run))).collect();
    if let Some(error) = tasks.join_all().await.into_iter().flatten().next() {
        run.mishaps.lock().push(format!("The server did not forget the test's players ({error})."));
    }
}
