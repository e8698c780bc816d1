//! The pace of a running match: what is due, and how late it was.

use super::ticker::Ticker;
use crate::limits::CATCH_UP;
use crate::room::SILENCE_CHECKS_HZ;
use std::time::{Duration, Instant};

/// A running match's physics ticker and its broadcast ticker.
pub(super) struct Pacer {
    physics: Ticker,
    broadcast: Ticker,
    /// It wakes nothing, and is looked at when the others fire.
    silence_check: Ticker,
    most_steps: u64,
}

pub(super) struct Due {
    pub(super) steps: u64,
    pub(super) broadcast: bool,
    pub(super) silence_check: bool,
}

/// Gathered in the room and reported now and then, so that no tick touches what other cores use.
#[derive(Default)]
pub(crate) struct Timing {
    pub(crate) wakings: u32,
    pub(crate) steps: u64,
    pub(crate) total_lateness: Duration,
    pub(crate) worst_lateness: Duration,
}

impl Pacer {
    pub(super) fn new(origin: Instant, physics_hz: u16, broadcast_hz: u16, now: Instant) -> Pacer {
        Pacer {
            physics: Ticker::new(origin, physics_hz, now),
            broadcast: Ticker::new(origin, broadcast_hz, now),
            silence_check: Ticker::new(now, SILENCE_CHECKS_HZ, now),
            most_steps: (CATCH_UP * physics_hz.into()).as_secs(),
        }
    }

    pub(super) fn next(&self) -> Instant {
        self.physics.next().min(self.broadcast.next())
    }

    pub(super) fn next_broadcast(&self) -> Instant {
        self.broadcast.next()
    }

    pub(super) fn take_due(&mut self, now: Instant, timing: &mut Timing) -> Due {
        let lateness = now.saturating_duration_since(self.next());
        let steps = self.physics.take_due(now).min(self.most_steps);
        timing.wakings += 1;
        timing.steps += steps;
        timing.total_lateness += lateness;
        timing.worst_lateness = timing.worst_lateness.max(lateness);
        Due {
            steps,
            broadcast: self.broadcast.take_due(now) > 0,
            silence_check: self.silence_check.take_due(now) > 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_stall_is_caught_up_by_a_quarter_second_and_one_batch() {
        let start = Instant::now();
        let mut pace = Pacer::new(start, 120, 30, start);
        let due = pace.take_due(start + Duration::from_secs(10), &mut Timing::default());
        assert_eq!((due.steps, due.broadcast), (30, true));
        let due = pace.take_due(pace.next(), &mut Timing::default());
        assert_eq!((due.steps, due.broadcast), (1, false));
    }
}
