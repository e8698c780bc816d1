//! Times what one client waits for. Every wait runs from when the thing was due.

use crate::measurements::{Elapsed, Measurements, Wait};
use brickpong_protocol::{Batch, Event, Phase, Seat, ServerMessage, Tick};
use std::collections::VecDeque;
use std::time::Duration;

/// Show it each message and each input of one client, and it records the gaps, acks and pauses between them.
#[derive(Default)]
pub(crate) struct WaitTimer {
    seat: Option<Seat>,
    /// Between two batches.
    period: Duration,
    /// The newest batch of a match that has not ended.
    last: Option<(Elapsed, Tick)>,
    /// The connection that brought that batch is gone.
    interrupted: bool,
    /// Inputs with no `ack` yet, and when each was due.
    unanswered: VecDeque<(u32, Elapsed)>,
}

impl WaitTimer {
    pub(crate) fn observe(&mut self, message: &ServerMessage, now: Elapsed, measured: &mut Measurements) {
        match message {
            ServerMessage::Welcome(welcome) => {
                self.seat = welcome.seat;
                self.period = Duration::from_secs(1) / u32::from(welcome.broadcast_hz.max(1));
                self.interrupt();
            }
            ServerMessage::Batch(batch) => self.observe_batch(batch, now, measured),
            // A room that waits for its players after a restart is part of the pause.
            ServerMessage::Room(room) if room.phase != Phase::Playing && !room.waiting => {
                self.stop(now, measured)
            }
            _ => {}
        }
    }

    pub(crate) fn sent(&mut self, seq: u32, due: Elapsed) {
        self.unanswered.push_back((seq, due));
    }

    /// The connection is gone, and with it the inputs on their way.
    pub(crate) fn interrupt(&mut self) {
        self.interrupted = self.last.is_some();
        self.unanswered.clear();
    }

    /// When the newest batch came, if another is due on this connection.
    pub(crate) fn waiting_since(&self) -> Option<Elapsed> {
        self.last.filter(|_| !self.interrupted).map(|(at, _)| at)
    }

    /// Nothing more will come. What is overdue counts for as long as it has been waited for.
    pub(crate) fn stop(&mut self, now: Elapsed, measured: &mut Measurements) {
        let overdue = |since: Elapsed| now.saturating_sub(since) > 2 * self.period;
        for (_, due) in self.unanswered.drain(..).filter(|(_, due)| overdue(*due)) {
            measured.times_mut(Wait::Ack).record(now - due);
        }
        if self.interrupted || self.last.is_some_and(|(at, _)| overdue(at)) {
            self.end_gap(now, measured);
        }
        self.last = None;
    }

    fn observe_batch(&mut self, batch: &Batch, now: Elapsed, measured: &mut Measurements) {
        if let Some((_, tick)) = self.last.filter(|_| !self.interrupted) {
            measured.sums.batches += 1;
            measured.sums.ticks += (batch.tick - tick).max(0) as u64;
        }
        self.end_gap(now, measured);
        self.last = Some((now, batch.tick));
        for update in &batch.updates {
            match update.event {
                Event::Ack { seat, seq } if Some(seat) == self.seat => {
                    while let Some((_, due)) = self.unanswered.pop_front_if(|(sent, _)| *sent <= seq) {
                        measured.times_mut(Wait::Ack).record(now.saturating_sub(due));
                    }
                }
                Event::End { .. } => self.last = None,
                _ => {}
            }
        }
        if self.last.is_none() {
            self.stop(now, measured);
        }
    }

    fn end_gap(&mut self, now: Elapsed, measured: &mut Measurements) {
        let Some((at, _)) = self.last else { return };
        let gap = now.saturating_sub(at);
        measured.times_mut(Wait::Gap).record_periodic(gap, self.period);
        if std::mem::take(&mut self.interrupted) {
            measured.times_mut(Wait::Pause).record(gap);
        } else {
            measured.sums.in_play += gap;
        }
    }
}

/// Notices when the server stops sending what it owes. Show it each message of one connection, and
/// [`stop`](StallDetector::stop) it when that ends.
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
    use crate::fixtures::{END, batch, ms, room, welcome};
    use brickpong_protocol::RoomState;

    #[derive(Default)]
    struct Timed {
        timer: WaitTimer,
        measured: Measurements,
    }

    impl Timed {
        /// Welcomed to the top seat, with a first batch at 0 ms.
        fn playing() -> Timed {
            let mut timed = Timed::default();
            timed.welcome(0);
            timed.batch(0, 0, &[]);
            timed
        }

        fn welcome(&mut self, at: u64) {
            self.timer.observe(
                &ServerMessage::Welcome(welcome(Seat::TOP).into()),
                ms(at),
                &mut self.measured,
            );
        }

        fn room(&mut self, at: u64, room: RoomState) {
            self.timer.observe(&ServerMessage::Room(room.into()), ms(at), &mut self.measured);
        }

        fn batch(&mut self, at: u64, tick: u32, events: &[Event]) {
            self.timer.observe(&ServerMessage::Batch(batch(tick, events).into()), ms(at), &mut self.measured);
        }

        /// How many there were, and the longest.
        fn waits(&self, wait: Wait) -> (u64, Option<f64>) {
            let times = self.measured.times(wait);
            (times.count(), times.percentile_ms(100.0).map(f64::round))
        }
    }

    #[test]
    fn steady_batches_give_the_gap_and_the_rates() {
        let mut timed = Timed::playing();
        (1..=10).for_each(|n| timed.batch(40 * n, 4 * n as u32, &[]));
        assert_eq!(timed.waits(Wait::Gap), (10, Some(40.0)));
        assert_eq!(
            (timed.measured.sums.tick_rate(), timed.measured.sums.batch_rate()),
            (Some(100.0), Some(25.0))
        );
    }

    #[test]
    fn one_stall_counts_for_every_batch_that_it_held_up() {
        let mut timed = Timed::playing();
        (1..=500).for_each(|n| timed.batch(40 * n, 4 * n as u32, &[]));
        timed.batch(21_000, 2004, &[]);
        assert_eq!(timed.waits(Wait::Gap), (525, Some(1000.0)));
        assert_eq!(timed.measured.times(Wait::Gap).percentile_ms(99.0).map(f64::round), Some(800.0));
    }

    #[test]
    fn a_stall_that_outlasts_the_run_still_counts() {
        let mut timed = Timed::playing();
        timed.timer.sent(1, ms(100));
        timed.timer.sent(2, ms(390));
        timed.timer.stop(ms(400), &mut timed.measured);
        assert_eq!(timed.waits(Wait::Gap), (10, Some(400.0)));
        assert_eq!(timed.waits(Wait::Ack), (1, Some(300.0)));
        assert_eq!(timed.measured.sums.tick_rate(), Some(0.0));
    }

    #[test]
    fn an_ack_answers_its_own_seat_and_every_earlier_input() {
        let mut timed = Timed::playing();
        (1..=3).for_each(|seq| timed.timer.sent(seq, ms(10 * u64::from(seq))));
        timed.batch(
            40,
            4,
            &[Event::Ack { seat: Seat::LEFT, seq: 3 }, Event::Ack { seat: Seat::TOP, seq: 2 }],
        );
        assert_eq!(timed.waits(Wait::Ack), (2, Some(30.0)));
    }

    #[test]
    fn the_time_between_matches_is_no_gap() {
        let mut timed = Timed::playing();
        timed.timer.sent(1, ms(39));
        timed.batch(40, 4, &[END]);
        assert_eq!(timed.timer.waiting_since(), None);
        timed.batch(5000, 8, &[Event::Ack { seat: Seat::TOP, seq: 1 }]);
        assert_eq!((timed.waits(Wait::Gap), timed.waits(Wait::Ack)), ((1, Some(40.0)), (0, None)));
    }

    #[test]
    fn a_pause_runs_from_the_last_batch_to_the_first_after_a_restart() {
        let mut timed = Timed::playing();
        timed.timer.interrupt();
        timed.welcome(100);
        let mut restored = room(Phase::Paused, 0);
        restored.waiting = true;
        timed.room(100, restored);
        timed.batch(250, 0, &[]);
        timed.batch(290, 4, &[]);
        assert_eq!(timed.waits(Wait::Pause), (1, Some(250.0)));
        assert_eq!(timed.measured.sums.tick_rate(), Some(100.0));
    }

    #[test]
    fn a_pause_ends_on_finding_the_match_over() {
        let mut timed = Timed::playing();
        timed.welcome(100);
        timed.room(100, room(Phase::Results, 1));
        timed.batch(9000, 8, &[]);
        assert_eq!(timed.waits(Wait::Pause), (1, Some(100.0)));
    }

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
