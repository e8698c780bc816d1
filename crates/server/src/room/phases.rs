//! How a room moves from one phase to the next.

use super::action::Action;
use super::live_match::Match;
use super::seats::Presence;
use super::setup::RoomKind;
use super::state::{PhaseState, Room};
use brickpong_protocol::{Seat, ServerMessage};
use brickpong_sim::Setup;
use std::time::{Duration, Instant};

const COUNTDOWN: Duration = Duration::from_secs(3);
/// With the countdown, under the 10 s within which a quick-play room starts.
const QUICK_PLAY_WAIT: Duration = Duration::from_millis(6500);

impl Room {
    /// Acts on the time and on what has just changed, and announces the result.
    pub(crate) fn update(&mut self, now: Instant) {
        self.stop_waiting(now);
        self.changed |= self.seats.expire(now);
        let deserted = !self.seats.people().any(|(_, person)| person.has_arrived());
        if self.waits_until.is_none() {
            self.start_when_due(deserted, now);
        }
        self.seat_players(deserted);
        if self.current_match().is_some_and(|play| play.world().is_over()) {
            self.finish_match();
        }
        self.plan_closing(now);
        if std::mem::take(&mut self.changed) {
            self.actions.push_back(Action::Announce(ServerMessage::Room(Box::new(self.state(now)))));
        }
    }

    pub(super) fn count_down(&mut self, now: Instant) {
        self.enter(PhaseState::Countdown { until: now + COUNTDOWN });
    }

    fn enter(&mut self, stage: PhaseState) -> PhaseState {
        self.changed = true;
        std::mem::replace(&mut self.stage, stage)
    }

    fn stop_waiting(&mut self, now: Instant) {
        let Some(until) = self.waits_until else { return };
        if now < until && self.seats.people().any(|(_, person)| person.presence == Presence::Awaited) {
            return;
        }
        for (_, person) in self.seats.people_mut().filter(|(_, person)| person.presence == Presence::Awaited)
        {
            person.presence = Presence::Lost { held_until: now + self.config.seat_grace };
        }
        self.waits_until = None;
        self.changed = true;
    }

    fn start_when_due(&mut self, deserted: bool, now: Instant) {
        let present = || self.seats.people().filter(|(_, person)| !person.is_lost());
        let any_ready = present().any(|(_, person)| person.ready);
        let all_ready = any_ready && present().all(|(_, person)| person.ready);
        match &mut self.stage {
            PhaseState::BetweenMatches { starts_by, .. } if deserted => *starts_by = None,
            PhaseState::BetweenMatches { result: None, .. } if self.setup.kind == RoomKind::Instant => {
                self.start_match()
            }
            PhaseState::BetweenMatches { starts_by, .. }
                if all_ready || starts_by.is_some_and(|by| by <= now) =>
            {
                self.count_down(now);
            }
            PhaseState::BetweenMatches { result, starts_by } => {
                if self.setup.kind != RoomKind::Created && (result.is_none() || any_ready) {
                    starts_by.get_or_insert(now + QUICK_PLAY_WAIT);
                }
            }
            PhaseState::Countdown { .. } if deserted => {
                _ = self.enter(PhaseState::BetweenMatches { result: None, starts_by: None })
            }
            PhaseState::Countdown { until } if *until <= now => self.start_match(),
            PhaseState::Countdown { .. } | PhaseState::Match { .. } => {}
        }
    }

    /// The setup of the match in progress, or of the next.
    pub(super) fn match_setup(&self) -> Setup {
        Setup::new(
            self.setup.mode.clone(),
            self.setup.physics_hz,
            self.setup.seed.wrapping_add(self.matches.into()),
            self.next_start,
        )
    }

    fn start_match(&mut self) {
        let play = Match::new(self.match_setup());
        self.enter(PhaseState::Match { play: Box::new(play), paused: false });
        for (_, person) in self.seats.people_mut() {
            person.ready = false;
        }
    }

    /// Brings the match into line with the seats. A paused one is left exactly as it is, until it resumes.
    fn seat_players(&mut self, deserted: bool) {
        let PhaseState::Match { play, paused } = &mut self.stage else { return };
        if deserted {
            play.abandon();
        } else if !*paused && self.waits_until.is_none() {
            for seat in Seat::ALL {
                play.assign(seat, self.seats.controller(seat, self.setup.strength));
            }
        }
    }

    fn finish_match(&mut self) {
        let PhaseState::Match { mut play, .. } =
            self.enter(PhaseState::BetweenMatches { result: None, starts_by: None })
        else {
            return;
        };
        let mut last = Box::default();
        play.take_batch(true, &mut last);
        self.next_start = play.world().tick();
        let finished = play.finish(self.setup.match_ids.nth(self.matches), self.setup.public);
        self.matches = self.matches.wrapping_add(1);
        for &seat in &finished.result.outcome.winners {
            self.seats.count_win(seat);
        }
        let result = Box::new(finished.result.clone());
        self.stage = PhaseState::BetweenMatches { result: Some(result.clone()), starts_by: None };
        self.actions.extend([
            Action::Finished(Box::new(finished)),
            Action::LastBatch(last),
            Action::Announce(ServerMessage::GameOver(result)),
        ]);
    }

    /// A created room's code may have been handed round, so it outlasts its players a little, and stays open
    /// for a big screen that shows the code.
    fn plan_closing(&mut self, now: Instant) {
        let deserted = self.seats.people().next().is_none();
        let created = self.setup.kind == RoomKind::Created;
        if !deserted || (created && !self.spectators.is_empty()) {
            self.closes_at = None;
        } else if created {
            self.closes_at.get_or_insert(now + self.config.seat_grace);
        } else {
            self.closes_at = Some(now);
        }
    }
}
