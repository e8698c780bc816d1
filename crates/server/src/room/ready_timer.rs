//! How long a room waits for those who are not ready.

use brickpong_protocol::PersonId;
use std::time::{Duration, Instant};

/// Each person has the whole wait, from when they are first awaited. But no coming and going puts the start off by more
/// than one further wait. Whoever has had less than theirs by then is not overdue.
pub(super) struct ReadyTimer {
    wait: Duration,
    ends_at: Instant,
    latest_end: Instant,
    /// Who is awaited, and when their own wait ends.
    awaited: Vec<(PersonId, Instant)>,
}

impl ReadyTimer {
    pub(super) fn new(wait: Duration, now: Instant) -> ReadyTimer {
        ReadyTimer { wait, ends_at: now + wait, latest_end: now + 2 * wait, awaited: Vec::new() }
    }

    /// It only ever gets later.
    pub(super) fn ends_at(&self) -> Instant {
        self.ends_at
    }

    /// Takes in who is awaited now.
    pub(super) fn wait_for(&mut self, people: &[PersonId], now: Instant) {
        self.awaited.retain(|(id, _)| people.contains(id));
        for &id in people {
            if self.awaited.iter().all(|&(known, _)| known != id) {
                self.awaited.push((id, now + self.wait));
                self.ends_at = self.latest_end.min(now + self.wait);
            }
        }
    }

    /// Once it has run out: those who have had their whole wait.
    pub(super) fn overdue(&self, now: Instant) -> Option<Vec<PersonId>> {
        let overdue = self.awaited.iter().filter(|&&(_, until)| until <= now).map(|&(id, _)| id);
        (self.ends_at <= now).then(|| overdue.collect())
    }
}
