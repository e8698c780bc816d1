//! Where a game loop's outputs go.

use super::command::{Report, RoomId};
use crate::admission::TickLateness;
use crate::archive::store_result;
use crate::game::{Output, Progress};
use crate::metrics::GameMetrics;
use brickpong_store::{Lease, Store};
use std::time::{Duration, Instant};
use tokio::sync::mpsc::UnboundedSender;

/// Takes what a worker's rooms give to the store, the manager and the metrics, which all workers share.
///
/// It holds checkpoints back until the tick's frames have gone, so that a running match waits for no lock. Any other
/// write is made at once, after the checkpoints that were held.
pub(crate) struct Recorder {
    store: Store,
    reports: UnboundedSender<Report>,
    metrics: GameMetrics,
    lateness: TickLateness,
    checkpoints: Vec<(Lease, Box<Progress>, Duration)>,
}

impl Recorder {
    pub(crate) fn new(
        store: Store,
        reports: UnboundedSender<Report>,
        metrics: GameMetrics,
        lateness: TickLateness,
    ) -> Recorder {
        Recorder { store, reports, metrics, lateness, checkpoints: Vec::new() }
    }

    /// `longest_tick` is the room's longest since its last checkpoint. A checkpoint resets it.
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

    /// `closed` is the room's lease if it has ended for good, and is to be deleted.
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
        _ = self.reports.send(report);
    }

    pub(super) fn store_checkpoints(&mut self) {
        for (lease, progress, longest_tick) in self.checkpoints.drain(..) {
            let Progress { checkpoint, timing, traffic } = *progress;
            self.store.checkpoint(lease, checkpoint);
            self.metrics.sent_bytes.inc_by(traffic.bytes);
            self.metrics.skipped_batches.inc_by(traffic.skipped_batches);
            self.metrics.inputs.inc_by(traffic.inputs);
            self.metrics.late_inputs.inc_by(traffic.late_inputs);
            if timing.wakings > 0 {
                self.lateness.add(timing.total_lateness, timing.wakings, Instant::now());
                self.metrics.ticks.inc_by(timing.steps);
                self.metrics.tick_duration.observe(longest_tick.as_secs_f64());
                self.metrics.tick_lateness.observe(timing.worst_lateness.as_secs_f64());
            }
        }
    }

    fn store(&mut self) -> &Store {
        self.store_checkpoints();
        &self.store
    }
}
