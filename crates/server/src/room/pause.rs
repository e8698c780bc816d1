//! A match's pauses, which share one allowance.

use std::time::{Duration, Instant};

/// For all of one match's pauses together.
pub(super) const ALLOWANCE: Duration = Duration::from_mins(3);
const COUNTDOWN: Duration = Duration::from_secs(3);

pub(super) struct Pause {
    /// What was left when the current pause began, or is left now if there is none.
    allowance: Duration,
    /// When the current pause began, and when it will end.
    current: Option<(Instant, Instant)>,
}

impl Pause {
    pub(super) fn new(allowance: Duration) -> Pause {
        Pause { allowance: allowance.min(ALLOWANCE), current: None }
    }

    pub(super) fn ends_at(&self) -> Option<Instant> {
        self.current.map(|(_, until)| until)
    }

    pub(super) fn allowance(&self, now: Instant) -> Duration {
        self.allowance.saturating_sub(self.current.map_or(Duration::ZERO, |(since, _)| now - since))
    }

    /// Whether the pause has been told to end before its allowance does.
    pub(super) fn is_counting_down(&self) -> bool {
        self.current.is_some_and(|(since, until)| until < since + self.allowance)
    }

    /// Whether a pause would be more than its own countdown.
    pub(super) fn is_allowed(&self, now: Instant) -> bool {
        self.allowance(now) > COUNTDOWN
    }

    /// Also calls off a countdown.
    pub(super) fn begin(&mut self, now: Instant) {
        let since = self.current.map_or(now, |(since, _)| since);
        self.current = Some((since, since + self.allowance));
    }

    pub(super) fn count_down(&mut self, now: Instant) {
        self.current = self.current.map(|(since, until)| (since, until.min(now + COUNTDOWN)));
    }

    pub(super) fn end(&mut self, now: Instant) {
        *self = Pause::new(self.allowance(now));
    }
}
