//! How late the rooms' ticks have been running.

use parking_lot::Mutex;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Long enough that one short stall refuses nobody.
const WINDOW: Duration = Duration::from_secs(2);

/// The mean lateness of all rooms' ticks, over the last whole window. Clones share one figure.
#[derive(Clone)]
pub(crate) struct TickLateness(Arc<Mutex<Window>>);

struct Window {
    ends: Instant,
    total: Duration,
    ticks: u32,
    previous_mean: Duration,
}

impl TickLateness {
    pub(crate) fn new(now: Instant) -> TickLateness {
        TickLateness(Arc::new(Mutex::new(Window::new(now, Duration::ZERO))))
    }

    pub(crate) fn add(&self, total: Duration, ticks: u32, now: Instant) {
        let mut window = self.0.lock();
        window.advance(now);
        window.total += total;
        window.ticks += ticks;
    }

    pub(crate) fn mean(&self, now: Instant) -> Duration {
        let mut window = self.0.lock();
        window.advance(now);
        window.previous_mean
    }
}

impl Window {
    fn new(now: Instant, previous_mean: Duration) -> Window {
        Window { ends: now + WINDOW, total: Duration::ZERO, ticks: 0, previous_mean }
    }

    fn advance(&mut self, now: Instant) {
        if now >= self.ends {
            let is_recent = now < self.ends + WINDOW;
            *self = Window::new(
                now,
                self.total.checked_div(self.ticks).filter(|_| is_recent).unwrap_or_default(),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lateness_is_the_last_windows_mean_and_passes() {
        let start = Instant::now();
        let lateness = TickLateness::new(start);
        lateness.add(Duration::from_millis(900), 10, start);
        lateness.add(Duration::from_millis(100), 10, start);
        assert_eq!(lateness.mean(start), Duration::ZERO);
        assert_eq!(lateness.mean(start + WINDOW), Duration::from_millis(50));
        lateness.add(Duration::from_secs(1), 1, start + WINDOW);
        assert_eq!(lateness.mean(start + WINDOW * 3), Duration::ZERO);
    }
}
