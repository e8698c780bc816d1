//! A room's two tickers, as arithmetic on a time that is handed in.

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
}
