//! Whether a link carries all that it is given, judged by what the other node says that it has read.
//!
//! The kernel's buffers, and those on the way, can hold minutes of frames before a write has to wait.

use std::collections::VecDeque;
use std::time::Duration;

/// Time is counted in beats, so that a node that was itself frozen blames no other.
pub(super) const BEAT: Duration = Duration::from_millis(100);
/// A link whose bytes are acknowledged within this many beats keeps up, however many they are.
const PROMPT_BEATS: usize = 3;
/// A slower link may have as much in flight as it has delivered in this many beats, and `SPARE_BYTES` more.
const WINDOW_BEATS: usize = 5;
const SPARE_BYTES: u64 = 4 << 10;
/// A link that is stuck for this many beats is ended. That is about when a frozen node's rooms are adopted.
const STUCK_BEATS: usize = 60;

#[derive(Default)]
pub(super) struct Flow {
    /// How many bytes had been sent by each beat, from the oldest that is not yet acknowledged.
    sent: VecDeque<u64>,
    acknowledged: u64,
    /// What `acknowledged` was at each of the latest beats, oldest first.
    earlier: [u64; WINDOW_BEATS],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pace {
    KeepsUp,
    /// Rooms must skip this link's batches until the next beat.
    Behind,
    Stuck,
}

impl Flow {
    pub(super) fn acknowledge(&mut self, received: u64) {
        self.acknowledged = received;
        self.sent.retain(|&sent| sent > received);
    }

    /// `sent` counts every byte since the link began.
    pub(super) fn beat(&mut self, sent: u64) -> Pace {
        self.sent.push_back(sent);
        let window = self.acknowledged.saturating_sub(self.earlier[0]) + SPARE_BYTES;
        self.earlier[0] = self.acknowledged;
        self.earlier.rotate_left(1);
        if self.sent.len() > STUCK_BEATS {
            Pace::Stuck
        } else if self.sent.len() > PROMPT_BEATS && sent.saturating_sub(self.acknowledged) > window {
            Pace::Behind
        } else {
            Pace::KeepsUp
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a link for a minute, with bytes given for each beat. Gives each beat's pace, and the bytes then on the way.
    fn run(capacity: u64, batches: u64, unskippable: u64) -> Vec<(Pace, u64)> {
        let (mut flow, mut sent, mut received) = (Flow::default(), 0, 0);
        let beats = (0..600).map(|_| {
            let pace = flow.beat(sent);
            flow.acknowledge(received);
            received = sent.min(received + capacity);
            sent += unskippable + if pace == Pace::KeepsUp { batches } else { 0 };
            (pace, sent - received)
        });
        beats.collect()
    }

    #[test]
    fn a_link_with_room_skips_nothing() {
        assert!(run(1 << 20, 1 << 20, 0).iter().all(|&(pace, _)| pace == Pace::KeepsUp));
    }

    #[test]
    fn a_narrow_link_stays_full_and_under_two_seconds_behind() {
        for (pace, on_the_way) in &run(1200, 6000, 20)[30..] {
            assert!(*pace != Pace::Stuck && (1200..24_000).contains(on_the_way), "{pace:?}, {on_the_way}");
        }
    }

    #[test]
    fn a_link_is_stuck_if_skipping_does_not_help() {
        for capacity in [0, 1200] {
            assert!(run(capacity, 0, 2400).iter().any(|&(pace, _)| pace == Pace::Stuck));
        }
    }
}
