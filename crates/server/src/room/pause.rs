//! A match's pauses. Those that keep others waiting share one short allowance, and a lone player's a long one.

use std::time::{Duration, Instant};

/// For all of one match's pauses together.
pub(super) const ALLOWANCE: Duration = Duration::from_mins(3);
/// The same for a lone player's. It must stay well under the day for which the store remembers whom it has forgotten.
const LONE_ALLOWANCE: Duration = Duration::from_hours(12);
const COUNTDOWN: Duration = Duration::from_secs(3);

/// Who waits while the match is paused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Company {
    Several,
    Alone,
    /// The lone player has lost their connection, and is waited for this long.
    Gone(Duration),
}

pub(super) struct Pause {
    /// What was left when the current pause began, or is left now if there is none.
    allowance: Duration,
    /// What a lone player had used by the same time.
    spent_alone: Duration,
    company: Company,
    /// When the current pause began, and when it will end.
    current: Option<(Instant, Instant)>,
}

impl Pause {
    pub(super) fn new(allowance: Duration, spent_alone: Duration) -> Pause {
        Pause { allowance: allowance.min(ALLOWANCE), spent_alone, company: Company::Alone, current: None }
    }

    pub(super) fn ends_at(&self) -> Option<Instant> {
        self.current.map(|(_, until)| until)
    }

    pub(super) fn allowance(&self, now: Instant) -> Duration {
        match self.company {
            Company::Several => self.allowance.saturating_sub(self.lasted(now)),
            Company::Alone | Company::Gone(_) => self.allowance,
        }
    }

    pub(super) fn spent_alone(&self, now: Instant) -> Duration {
        match self.company {
            Company::Several => self.spent_alone,
            Company::Alone | Company::Gone(_) => self.spent_alone + self.lasted(now),
        }
    }

    fn lasted(&self, now: Instant) -> Duration {
        self.current.map_or(Duration::ZERO, |(since, _)| now - since)
    }

    /// How long the current pause may be, or the next one if there is none.
    fn limit(&self) -> Duration {
        let left_alone = LONE_ALLOWANCE.saturating_sub(self.spent_alone);
        match self.company {
            Company::Several => self.allowance,
            Company::Alone => left_alone,
            Company::Gone(grace) => left_alone.min(grace),
        }
    }

    /// Whether the pause has been told to end before its allowance does.
    pub(super) fn is_counting_down(&self) -> bool {
        self.current.is_some_and(|(since, until)| until < since + self.limit())
    }

    /// Whether a pause would be more than its own countdown.
    pub(super) fn is_allowed(&self, now: Instant) -> bool {
        self.limit().saturating_sub(self.lasted(now)) > COUNTDOWN
    }

    /// A pause that is under way goes on by the new company's allowance.
    pub(super) fn set_company(&mut self, company: Company, now: Instant) {
        if company == self.company {
            return;
        }
        let (was_paused, told_end) =
            (self.current.is_some(), self.ends_at().filter(|_| self.is_counting_down()));
        self.end(now);
        self.company = company;
        let limit = now + self.limit();
        self.current = was_paused.then(|| (now, told_end.map_or(limit, |at| at.min(limit))));
    }

    /// Also calls off a countdown.
    pub(super) fn begin(&mut self, now: Instant) {
        let since = self.current.map_or(now, |(since, _)| since);
        self.current = Some((since, since + self.limit()));
    }

    pub(super) fn count_down(&mut self, now: Instant) {
        self.current = self.current.map(|(since, until)| (since, until.min(now + COUNTDOWN)));
    }

    pub(super) fn end(&mut self, now: Instant) {
        (self.allowance, self.spent_alone, self.current) = (self.allowance(now), self.spent_alone(now), None);
    }
}
