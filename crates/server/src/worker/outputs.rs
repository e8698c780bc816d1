//! Where a game loop's outputs go.

use super::mail::{Report, RoomId};
use crate::admission::TickLateness;
use crate::archive::store_result;
use crate::game::{Output, Progress};
use crate::metrics::GameMetrics;
use brickpong_store::{Lease, Store};
use std::time::{Duration, Instant};
use tokio::sync::mpsc::UnboundedSender;

/// All workers share these, and take locks to reach them.
#[derive(Clone)]
pub(crate) struct Outputs {
    pub(crate) store: Store,
    pub(crate) reports: UnboundedSender<Report>,
    pub(crate) metrics: GameMetrics,
    pub(crate) lateness: TickLateness,
}

/// One worker's way to them. It holds checkpoints back until the tick's frames have gone, so that a running match
/// waits for no lock. Whatever else reaches the store goes at once, after them.
pub(super) struct Outlet {
    outputs: Outputs,
    checkpoints: Vec<(Lease, Box<Progress>, Duration)>,
}

impl Outlet {
    pub(super) fn new(outputs: Outputs) -> Outlet {
        Outlet { outputs, checkpoints: Vec::new() }
    }

    /// `longest_tick` is the task's own figure, which is taken with each checkpoint.
    pub(super) fn accept(&mut self, output: Output, room: RoomId, lease: Lease, longest_tick: &mut Duration) {
        match output {
            Output::Finished(finished) => {
                let is_awaited = finished.contest.is_some();
                if store_result(self.store(), lease, *finished) && is_awaited {
                    self.report(Report::AwaitsStore(room, lease));
                }
            }
            Output::Setup(setup) => self.store().replace_setup(lease, setup),
            Output::FindMode(id) => self.report(Report::FindMode { room, id }),
            Output::Listing(listing) => {
                self.report(Report::Listing { room, listing, answers_promise: false })
            }
            Output::Checkpoint(progress) => {
                self.checkpoints.push((lease, progress, std::mem::take(longest_tick)))
            }
        }
    }

    /// With a lease, the room is closed for good.
    pub(super) fn end_room(&mut self, room: RoomId, closed: Option<Lease>) {
        let store = self.store();
        closed.into_iter().for_each(|lease| store.close_room(lease));
        self.report(Report::Gone(room));
    }

    pub(super) fn hand_on(&mut self, lease: Lease) {
        self.store().hand_on(lease);
    }

    pub(super) fn report(&self, report: Report) {
        // Nobody listens once the server has stopped.
        _ = self.outputs.reports.send(report);
    }

    pub(super) fn store_checkpoints(&mut self) {
        let Outputs { store, metrics, lateness, .. } = &self.outputs;
        for (lease, progress, longest_tick) in self.checkpoints.drain(..) {
            let Progress { checkpoint, timing, traffic } = *progress;
            store.checkpoint(lease, checkpoint);
            metrics.sent_bytes.inc_by(traffic.bytes);
            metrics.skipped_batches.inc_by(traffic.skipped_batches);
            if timing.wakings > 0 {
                lateness.add(timing.total_lateness, timing.wakings, Instant::now());
                metrics.ticks.inc_by(timing.steps);
                metrics.tick_duration.observe(longest_tick.as_secs_f64());
                metrics.tick_lateness.observe(timing.worst_lateness.as_secs_f64());
            }
        }
    }

    fn store(&mut self) -> &Store {
        self.store_checkpoints();
        &self.outputs.store
    }
}
