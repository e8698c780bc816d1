//! Notices when a server stops sending what it owes one client.

use crate::elapsed::Elapsed;
use crate::measurements::Measurements;
use brickpong_protocol::{Phase, ServerMessage};
use std::time::Duration;

/// Show it each message of one connection, and [`stop`](StallDetector::stop) it when that ends.
pub(crate) struct StallDetector {
    max_gap: Duration,
    /// Since when a batch, or the end of a timed phase, has been owed. It may lie ahead.
    owed_since: Option<Elapsed>,
}

impl StallDetector {
    pub(crate) fn new(max_gap: Duration) -> StallDetector {
        StallDetector { max_gap, owed_since: None }
    }

    pub(crate) fn observe(&mut self, message: &ServerMessage, now: Elapsed, measured: &mut Measurements) {
        let next = match message {
            // A match's last batch is followed by a `room`.
            ServerMessage::Batch(_) => Some(now),
            // News of the room does not make up for its batches.
            ServerMessage::Room(room) if room.phase == Phase::Playing => {
                self.owed_since = Some(self.owed_since.unwrap_or(now).min(now));
                return;
            }
            ServerMessage::Room(room) => room.ends_in_ms.map(|ms| now + Duration::from_millis(ms.into())),
            _ => return,
        };
        self.stop(now, measured);
        self.owed_since = next;
    }

    pub(crate) fn stop(&mut self, now: Elapsed, measured: &mut Measurements) {
        let waited = self.owed_since.take().map(|since| now.saturating_sub(since));
        if let Some(waited) = waited.filter(|waited| *waited > self.max_gap) {
            measured.stall(waited);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{batch, ms, room};

    fn a_batch() -> ServerMessage {
        ServerMessage::Batch(batch(0, &[]).into())
    }

    fn phase(phase: Phase, ends_in_ms: Option<u32>) -> ServerMessage {
        let mut room = room(phase, 0);
        room.ends_in_ms = ends_in_ms;
        ServerMessage::Room(room.into())
    }

    /// How many, and the longest, with a limit of 2 s on a connection that lasts until `end`.
    fn stalls(messages: &[(u64, ServerMessage)], end: u64) -> (u64, Duration) {
        let (mut detector, mut measured) = (StallDetector::new(ms(2000)), Measurements::default());
        messages.iter().for_each(|(at, message)| detector.observe(message, ms(*at), &mut measured));
        detector.stop(ms(end), &mut measured);
        (measured.stalls, measured.longest_stall)
    }

    #[test]
    fn a_long_gap_is_a_stall_whether_or_not_it_ends() {
        assert_eq!(stalls(&[(0, a_batch()), (2000, a_batch())], 4000), (0, ms(0)));
        assert_eq!(stalls(&[(0, a_batch()), (2001, a_batch())], 9001), (2, ms(7000)));
    }

    #[test]
    fn a_room_that_talks_but_sends_no_batch_has_stalled() {
        let talk = [0, 1500, 3000].map(|at| (at, phase(Phase::Playing, None)));
        assert_eq!(stalls(&talk, 3100), (1, ms(3100)));
    }

    #[test]
    fn a_countdown_must_end_on_time() {
        let countdown = (0, phase(Phase::Countdown, Some(3000)));
        assert_eq!(stalls(std::slice::from_ref(&countdown), 5000), (0, ms(0)));
        assert_eq!(stalls(&[countdown, (8000, phase(Phase::Playing, None)), (8010, a_batch())], 8020).0, 1);
    }

    #[test]
    fn nothing_is_owed_in_a_pause_or_a_lobby() {
        assert_eq!(stalls(&[(0, a_batch()), (10, phase(Phase::Paused, Some(60_000)))], 50_000).0, 0);
        assert_eq!(stalls(&[(0, a_batch()), (10, phase(Phase::Lobby, None))], 500_000).0, 0);
    }
}
