//! Holds a running match to the clock, with no ticker code of its own.

use brickpong_protocol::Tick;
use std::time::{Duration, Instant};

/// As `docs/operations.md` promises.
const CATCH_UP: Duration = Duration::from_millis(250);

pub(super) struct PacingChecker {
    physics_hz: f64,
    broadcast_hz: f64,
    /// Set while a match has been running with no freeze.
    since: Option<(Instant, Tick)>,
    batches: u32,
    /// The length of a freeze that has just ended.
    freeze: Option<Duration>,
}

impl PacingChecker {
    pub(super) fn new(physics_hz: u16, broadcast_hz: u16) -> PacingChecker {
        let (physics_hz, broadcast_hz) = (physics_hz.into(), broadcast_hz.into());
        PacingChecker { physics_hz, broadcast_hz, since: None, batches: 0, freeze: None }
    }

    /// `tick` is that of the match, if one is running.
    pub(super) fn follow(&mut self, tick: Option<Tick>, now: Instant) {
        if self.since.is_none() || tick.is_none() {
            (self.since, self.batches) = (tick.map(|tick| (now, tick)), 0);
        }
    }

    pub(super) fn excuse(&mut self, freeze: Duration) {
        self.freeze = Some(freeze);
    }

    /// After each wake-up.
    pub(super) fn check(&mut self, tick: Option<Tick>, has_broadcast: bool, now: Instant) {
        let freeze = self.freeze.take();
        let Some(((since, first_tick), tick)) = self.since.zip(tick) else { return };
        self.batches += u32::from(has_broadcast);
        let played = (now - since - freeze.unwrap_or_default().saturating_sub(CATCH_UP)).as_secs_f64();
        // A freeze also rounds both its ends, and the limit, to whole ticks.
        let slack = if freeze.is_some() { 2.0 } else { 1.0 };
        let (ticks, due) = ((tick - first_tick) as f64, played * self.physics_hz);
        assert!((ticks - due).abs() <= slack + 1e-6, "{ticks} ticks were played where {due} were due");
        if freeze.is_some() {
            self.since = None;
        } else {
            let (batches, due) = (f64::from(self.batches), played * self.broadcast_hz);
            assert!((batches - due).abs() <= 1.0 + 1e-6, "{batches} batches were sent where {due} were due");
        }
    }
}

#[test]
#[should_panic(expected = "118 ticks were played where 120 were due")]
fn a_slow_match_is_caught() {
    let (mut checker, start) = (PacingChecker::new(120, 30), Instant::now());
    checker.follow(Some(Tick(0)), start);
    checker.check(Some(Tick(118)), true, start + Duration::from_secs(1));
}
