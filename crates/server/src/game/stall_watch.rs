//! Notices time in which the process did not run: it was stopped, or got no processor.

use super::ticker::Ticker;
use crate::limits::CATCH_UP;
use std::time::{Duration, Instant};

/// Asks to be woken each second, and takes a waking that comes far too late as a stall. So at most a second and a
/// quarter of any stall goes unnoticed.
pub(super) struct StallWatch(Ticker);

impl StallWatch {
    /// Watches with the same `epoch` share their wakings.
    pub(super) fn new(epoch: Instant, now: Instant) -> StallWatch {
        StallWatch(Ticker::new(epoch, 1, now))
    }

    pub(super) fn next(&self) -> Instant {
        self.0.next()
    }

    /// The stall that has just ended. It means nothing unless the caller was to be woken at [`StallWatch::next`].
    pub(super) fn take_stall(&mut self, now: Instant) -> Option<Duration> {
        let due = self.0.next();
        (self.0.take_due(now) > 0).then(|| now - due).filter(|lateness| *lateness > CATCH_UP)
    }
}
