//! Times what one client waits for. Every wait runs from when the thing was due.

use crate::elapsed::Elapsed;
use crate::measurements::{Measurements, Wait};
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
}
