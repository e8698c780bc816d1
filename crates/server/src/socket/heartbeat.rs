//! When to ping a connection, and when to give it up.

use std::time::{Duration, Instant};

/// Pings fall on this many moments in each interval, so that idle connections share their wake-ups.
const SLOTS: u32 = 96;

/// Only a pong is a sign of life. Other messages do not show that a client reads.
pub(super) struct Heartbeat {
    epoch: Instant,
    timeout: Duration,
    next_ping: Instant,
    last_pong: Instant,
    last_message: Instant,
    /// When the oldest ping that has no answer was sent.
    pinged_at: Option<Instant>,
    pub(super) round_trip_ms: Option<u16>,
    /// The round trip of the newest pong, until it has been reported.
    pub(super) untold_round_trip_ms: Option<u16>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Beat {
    NotDue,
    Ping,
    /// It has stopped answering, but it still sends.
    NotReading,
    Silent,
}

impl Heartbeat {
    pub(super) fn new(epoch: Instant, timeout: Duration, now: Instant) -> Heartbeat {
        let mut heartbeat = Heartbeat {
            epoch,
            timeout,
            next_ping: now,
            last_pong: now,
            last_message: now,
            pinged_at: None,
            round_trip_ms: None,
            untold_round_trip_ms: None,
        };
        heartbeat.plan_ping(now);
        heartbeat
    }

    pub(super) fn pong(&mut self, now: Instant) {
        self.last_pong = now;
        if let Some(sent) = self.pinged_at.take() {
            self.round_trip_ms = Some((now - sent).as_millis().try_into().unwrap_or(u16::MAX));
            self.untold_round_trip_ms = self.round_trip_ms;
        }
    }

    /// Whether to send a ping out of turn, for its round trip. Only one is under way at a time.
    pub(super) fn probe(&mut self, now: Instant) -> bool {
        let is_free = self.pinged_at.is_none();
        self.pinged_at.get_or_insert(now);
        is_free
    }

    pub(super) fn message(&mut self, now: Instant) {
        self.last_message = now;
    }

    pub(super) fn deadline(&self) -> Instant {
        self.next_ping.min(self.last_pong + self.timeout)
    }

    pub(super) fn beat(&mut self, now: Instant) -> Beat {
        if now < self.deadline() {
            return Beat::NotDue;
        }
        // If this process was stalled, no ping went out, so the client's silence is not its fault.
        if now > self.next_ping + self.timeout / 3 {
            self.last_pong = now;
        }
        if now >= self.last_pong + self.timeout {
            return if now < self.last_message + self.timeout / 2 { Beat::NotReading } else { Beat::Silent };
        }
        self.plan_ping(now);
        self.pinged_at.get_or_insert(now);
        Beat::Ping
    }

    fn plan_ping(&mut self, now: Instant) {
        let due = now + self.timeout / 3;
        let moment = (self.timeout / 3 / SLOTS).as_nanos().max(1);
        self.next_ping = due - Duration::from_nanos(((due - self.epoch).as_nanos() % moment) as u64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIMEOUT: Duration = Duration::from_secs(18);

    #[test]
    fn silence_is_pinged_twice_and_then_given_up() {
        let start = Instant::now();
        let mut heartbeat = Heartbeat::new(start, TIMEOUT, start);
        let beats = [(); 3].map(|()| (heartbeat.deadline() - start, heartbeat.beat(heartbeat.deadline())));
        let at = Duration::from_secs;
        assert_eq!(beats, [(at(6), Beat::Ping), (at(12), Beat::Ping), (at(18), Beat::Silent)]);
    }

    #[test]
    fn a_client_that_only_sends_is_not_reading_even_if_a_ping_has_just_gone_out() {
        let (epoch, off_the_grid) = (Instant::now(), Duration::from_millis(1));
        let mut heartbeat = Heartbeat::new(epoch, TIMEOUT, epoch + off_the_grid);
        heartbeat.message(epoch + Duration::from_secs(17));
        let beats = [(); 4].map(|()| heartbeat.beat(heartbeat.deadline()));
        assert_eq!(beats, [Beat::Ping, Beat::Ping, Beat::Ping, Beat::NotReading]);
    }

    #[test]
    fn a_client_that_answers_lives_on() {
        let start = Instant::now();
        let mut heartbeat = Heartbeat::new(start, TIMEOUT, start);
        for _ in 0..100 {
            let now = heartbeat.deadline();
            assert_eq!(heartbeat.beat(now), Beat::Ping);
            heartbeat.pong(now + Duration::from_millis(200));
        }
    }

    #[test]
    fn a_server_that_was_frozen_asks_before_it_gives_up() {
        let start = Instant::now();
        assert_eq!(Heartbeat::new(start, TIMEOUT, start).beat(start + TIMEOUT * 2), Beat::Ping);
    }
}
