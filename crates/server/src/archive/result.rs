//! From a finished match to the store.

use crate::modes::rules_id;
use crate::room::Finished;
use brickpong_driver::RecordedMatch;
use brickpong_driver::replay;
use brickpong_protocol::api::MatchRecord;
use brickpong_store::{FinishedMatch, Lease, Store};
use std::time::SystemTime;
use tracing::info;

/// From this call on the store gives the match to whoever asks, and a clean stop writes it. A match that everyone
/// left is kept, but not listed. Returns false if the store could not take it.
pub(crate) fn store_result(store: &Store, lease: Lease, finished: Finished) -> bool {
    let Finished { recorded, public, contest, source, seat_sources, paused_alone, has_chosen_seed, forms } =
        finished;
    let replay_source = replay::source(&recorded);
    let RecordedMatch { setup, bots, result, .. } = recorded;
    let (mode, cause) = (setup.mode.name(), result.outcome.cause);
    let seconds = f64::from(result.outcome.ticks) / f64::from(setup.physics_hz);
    let public = public && result.names.iter().any(Option::is_some);
    let record = MatchRecord {
        mode: mode.to_owned(),
        ended_at_ms: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
        seconds,
        bots,
        contest,
        result,
        tournament: None,
    };
    let rules = rules_id(&setup.mode);
    let is_queued = store.finish_match(
        lease,
        FinishedMatch {
            record,
            public,
            source,
            seat_sources,
            paused_alone,
            rules,
            has_chosen_seed,
            forms,
            replay_source,
        },
    );
    info!(room = %lease.code, mode, seconds, ?cause, "match finished");
    is_queued
}
