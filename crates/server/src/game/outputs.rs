//! Where a game loop's outputs go.

use super::game_loop::Output;
use super::mailbox::{Report, RoomId};
use crate::admission::TickLateness;
use crate::archive::store_result;
use crate::metrics::GameMetrics;
use brickpong_store::{Lease, Store};
use std::time::{Duration, Instant};
use tokio::sync::mpsc::UnboundedSender;

/// The same for all of a server's rooms. A room reaches these only between ticks, about once a checkpoint.
pub(crate) struct Outputs {
    pub(crate) store: Store,
    pub(crate) reports: UnboundedSender<Report>,
    pub(crate) metrics: GameMetrics,
    pub(crate) lateness: TickLateness,
}

impl Outputs {
    /// `longest_tick` is the driver's own figure, which is taken with each checkpoint.
    pub(super) fn accept(&self, output: Output, room: RoomId, lease: Lease, longest_tick: &mut Duration) {
        match output {
            Output::Finished(finished) => store_result(&self.store, lease, *finished),
            Output::Setup(setup) => self.store.replace_setup(lease, setup),
            Output::Listing(listing) => {
                self.report(Report::Listing { room, listing, answers_promise: false })
            }
            Output::Checkpoint(output) => {
                let (checkpoint, timing, traffic) = *output;
                self.store.checkpoint(lease, checkpoint);
                self.metrics.sent_bytes.inc_by(traffic.bytes);
                self.metrics.skipped_batches.inc_by(traffic.skipped_batches);
                if timing.wakings > 0 {
                    self.lateness.add(timing.total_lateness, timing.wakings, Instant::now());
                    self.metrics.ticks.inc_by(timing.steps);
                    self.metrics.tick_duration.observe(std::mem::take(longest_tick).as_secs_f64());
                    self.metrics.tick_lateness.observe(timing.worst_lateness.as_secs_f64());
                }
            }
        }
    }

    pub(super) fn report(&self, report: Report) {
        // Nobody listens once the server has stopped.
        _ = self.reports.send(report);
    }
}
