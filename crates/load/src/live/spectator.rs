//! One spectator: it watches a room of the group that it follows, and another whenever that one's players have gone.

use super::run_state::RunState;
use super::virtual_client::{self, Place};
use crate::schedule::ClientPlan;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// The rooms of a round end together, so the next may be about to end too.
const BETWEEN_ROOMS: Duration = Duration::from_secs(1);

pub(super) async fn run(run: Arc<RunState>, mut plan: ClientPlan, leave: CancellationToken) {
    let watched = run.scenario.watched_by(run.settings(&plan)).expect("a scenario without faults has one");
    let rooms = &run.groups[watched].open_rooms;
    let mut is_first = true;
    while run.wait_until(plan.due, &leave).await {
        let Some((code, deserted)) = rooms.lock().watch() else {
            plan.due = run.now() + BETWEEN_LOOKS;
            continue;
        };
        let place = Place::Watching { room: code, settles: std::mem::take(&mut is_first) };
        let mut watching = pin!(virtual_client::run(Arc::clone(&run), plan, place, deserted.clone()));
        let got_in = match leave.run_until_cancelled(&mut watching).await {
            Some(got_in) => got_in,
            None => {
                deserted.cancel();
                watching.await
            }
        };
        rooms.lock().stop_watching(code);
        if !got_in {
            return;
        }
        plan.due = run.now() + BETWEEN_ROOMS;
    }
}
