//! A room's two tickers and the pace of its match, as arithmetic on a time that is handed in. It also notices time in
//! which the process did not run: it was stopped, or got no processor.

use crate::limits::CATCH_UP;
use crate::room::SILENCE_CHECKS_HZ;
use std::time::{Duration, Instant};

const NANOS: u64 = 1_000_000_000;

/// Rooms take turns among this many offsets in the broadcast period. More would spread the writes more
/// evenly, and wake the process more often.
const OFFSETS: u64 = 4;

/// Fires at `origin + n / hz`, so it never drifts.
pub(crate) struct Ticker {
    origin: Instant,
    hz: u64,
    fired: u64,
    next: Instant,
}

impl Ticker {
    /// The origin for the tickers of a server's `number`th room.
    pub(super) fn origin(epoch: Instant, number: u64, broadcast_hz: u16) -> Instant {
        epoch + Duration::from_nanos(number % OFFSETS * NANOS / (OFFSETS * u64::from(broadcast_hz)))
    }

    /// First fires after `now`.
    pub(crate) fn new(origin: Instant, hz: u16, now: Instant) -> Ticker {
        let mut ticker = Ticker { origin, hz: hz.into(), fired: 0, next: now };
        ticker.take_due(now);
        ticker
    }

    pub(crate) fn next(&self) -> Instant {
        self.next
    }

    /// How many times it has fired since this was last asked.
    pub(crate) fn take_due(&mut self, now: Instant) -> u64 {
        if now < self.next {
            return 0;
        }
        let before = self.fired;
        let elapsed = now.saturating_duration_since(self.origin);
        let within_second = u64::from(elapsed.subsec_nanos()) * self.hz / NANOS;
        self.fired = elapsed.as_secs() * self.hz + within_second;
        self.next = self.origin
            + Duration::new(elapsed.as_secs(), ((within_second + 1) * NANOS).div_ceil(self.hz) as u32);
        self.fired - before
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_of_late_wakings_loses_no_tick() {
        let start = Instant::now();
        let mut ticker = Ticker::new(start, 120, start);
        let fired: u64 =
            (1..=360_000).map(|step| ticker.take_due(start + Duration::from_millis(10) * step)).sum();
        assert_eq!(fired, 120 * 3600);
    }

    #[test]
    fn it_fires_once_at_its_own_deadline_and_not_before() {
        let start = Instant::now();
        let mut ticker = Ticker::new(Ticker::origin(start, 7, 30), 120, start + Duration::from_secs(9));
        for _ in 0..1000 {
            assert_eq!(ticker.take_due(ticker.next() - Duration::from_nanos(1)), 0);
            assert_eq!(ticker.take_due(ticker.next()), 1);
        }
    }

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
