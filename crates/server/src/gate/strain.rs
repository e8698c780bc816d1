//! How late the rooms' ticks have been running.

use std::time::{Duration, Instant};

/// Long enough that one hiccup does not close the doors.
const WINDOW: Duration = Duration::from_secs(2);

pub(super) struct Strain {
    window_ends: Instant,
    total: Duration,
    ticks: u32,
    /// The mean of the last whole window.
    lateness: Duration,
}

impl Strain {
    pub(super) fn new(now: Instant) -> Strain {
        Strain { window_ends: now + WINDOW, total: Duration::ZERO, ticks: 0, lateness: Duration::ZERO }
    }

    pub(super) fn add(&mut self, total: Duration, ticks: u32, now: Instant) {
        self.lateness(now);
        self.total += total;
        self.ticks += ticks;
    }

    pub(super) fn lateness(&mut self, now: Instant) -> Duration {
        if now >= self.window_ends {
            let is_recent = now < self.window_ends + WINDOW;
            let lateness = self.total.checked_div(self.ticks).filter(|_| is_recent).unwrap_or_default();
            *self = Strain { lateness, ..Strain::new(now) };
        }
        self.lateness
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lateness_is_the_last_windows_mean_and_passes() {
        let start = Instant::now();
        let mut strain = Strain::new(start);
        strain.add(Duration::from_millis(900), 10, start);
        strain.add(Duration::from_millis(100), 10, start);
        assert_eq!(strain.lateness(start), Duration::ZERO);
        assert_eq!(strain.lateness(start + WINDOW), Duration::from_millis(50));
        strain.add(Duration::from_secs(1), 1, start + WINDOW);
        assert_eq!(strain.lateness(start + WINDOW * 3), Duration::ZERO);
    }
}
