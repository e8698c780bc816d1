//! The bytes that one client receives, in stretches of ten seconds.

use crate::elapsed::Elapsed;
use std::time::Duration;

/// Long enough to even out keyframes and rallies, and short enough to show a flood in one phase of a match.
pub(crate) const WINDOW: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct TrafficMeter {
    window_ends: Elapsed,
    bytes: u64,
}

impl TrafficMeter {
    /// Gives the bytes of the current window so far. A window begins with the first bytes after the last one.
    pub(crate) fn add(&mut self, bytes: u64, now: Elapsed) -> u64 {
        if now >= self.window_ends {
            *self = TrafficMeter { window_ends: now + WINDOW, bytes: 0 };
        }
        self.bytes += bytes;
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::ms;

    #[test]
    fn bytes_add_up_within_a_window_and_no_further() {
        let mut meter = TrafficMeter::default();
        let sums = [500, 10_499, 10_500, 11_000].map(|at| meter.add(100, ms(at)));
        assert_eq!(sums, [100, 200, 100, 200]);
    }
}
