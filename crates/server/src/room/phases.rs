//! How a room moves from one phase to the next.

use super::action::Action;
use super::live_match::Match;
use super::pause::{self, Pause};
use super::person::{Person, Presence};
use super::setup::RoomKind;
use super::state::{PhaseState, Room};
use brickpong_protocol::{Batch, GameOver, PersonId, ServerMessage};
use brickpong_sim::Setup;
use std::time::{Duration, Instant};

/// With the countdown, under the 10 s within which a quick-play room starts.
const QUICK_PLAY_WAIT: Duration = Duration::from_millis(6500);
/// In a created room, from the first `ready` until those who are not ready are left out.
const LOBBY_WAIT: Duration = Duration::from_secs(60);
const REMATCH_WAIT: Duration = Duration::from_secs(30);
/// A contest's result that is not stored by then is told all the same, as unsaved.
const SAVING_WAIT: Duration = Duration::from_secs(2);

impl Room {
    /// Plays one physics tick, if a match is running.
    pub(crate) fn step(&mut self, now: Instant) {
        let Some(running) = self.running_match() else { return };
        running.step();
        if running.world().is_over() {
            self.handle_timeout(now);
        }
    }

    /// Acts on the time, and on what has just changed. It announces nothing.
    pub(super) fn advance(&mut self, now: Instant) {
        if self.is_booked() {
            return self.advance_booked(now);
        }
        self.stop_waiting(now);
        self.expire(now);
        self.fill_seats(now);
        let has_players = self.has_players();
        if let PhaseState::Match { current, pause } = &mut self.phase {
            if pause.ends_at().is_some_and(|at| at <= now) {
                pause.end(now);
                self.throttle.changed = true;
            }
            if !has_players {
                current.abandon();
            }
            if current.world().is_over() {
                self.finish_match(now);
            }
        }
        if self.waits_until.is_none() {
            self.relieve_the_absent(now);
            self.start_when_due(now);
        }
        self.keep_a_host();
        self.plan_closing(now);
    }

    pub(super) fn has_players(&self) -> bool {
        self.people.seated().any(Person::has_arrived)
    }

    /// The seated people whom those who are ready wait for.
    pub(super) fn awaited(&self) -> Vec<PersonId> {
        let unready = self.present().filter(|person| !person.ready).map(Person::id);
        if self.is_between_matches() && self.present().any(|person| person.ready) {
            unready.collect()
        } else {
            Vec::new()
        }
    }

    fn present(&self) -> impl Iterator<Item = &Person> {
        self.people.seated().filter(|person| !person.is_lost())
    }

    pub(super) fn count_down(&mut self, now: Instant) {
        self.face_each_other();
        self.enter(PhaseState::Countdown { until: now + self.config.countdown });
    }

    fn enter(&mut self, phase: PhaseState) -> PhaseState {
        self.throttle.changed = true;
        std::mem::replace(&mut self.phase, phase)
    }

    /// A restored room waits for those who have a seat, and for nobody else.
    pub(super) fn stop_waiting(&mut self, now: Instant) {
        let Some(until) = self.waits_until else { return };
        let is_reconnecting = |person: &Person| person.presence == Presence::Reconnecting;
        if now < until && self.people.seated().any(is_reconnecting) {
            return;
        }
        for person in self.people.iter_mut().filter(|person| is_reconnecting(person)) {
            person.presence = Presence::Lost { held_until: now + self.config.seat_grace };
        }
        self.waits_until = None;
        self.throttle.changed = true;
    }

    fn start_when_due(&mut self, now: Instant) {
        let (has_players, awaited, kind) = (self.has_players(), self.awaited(), self.setup.kind);
        let any_ready = self.present().any(|person| person.ready);
        match &mut self.phase {
            PhaseState::BetweenMatches { starts_by, .. } if self.awaited_mode.is_some() => *starts_by = None,
            PhaseState::BetweenMatches { result: None, .. } if has_players && kind == RoomKind::Instant => {
                self.start_match()
            }
            PhaseState::BetweenMatches { .. } if any_ready && awaited.is_empty() => self.count_down(now),
            PhaseState::BetweenMatches { result, starts_by } => {
                let wait = match (kind, result) {
                    (RoomKind::Created, None) => any_ready.then_some(LOBBY_WAIT),
                    (RoomKind::Created, Some(_)) => any_ready.then_some(REMATCH_WAIT),
                    (_, None) => has_players.then_some(QUICK_PLAY_WAIT),
                    (_, Some(_)) => {
                        (any_ready || has_players && starts_by.is_some()).then_some(QUICK_PLAY_WAIT)
                    }
                };
                *starts_by = wait.map(|wait| starts_by.unwrap_or(now + wait));
                if starts_by.is_some_and(|by| by <= now) {
                    self.start_without(if kind == RoomKind::Created { &awaited } else { &[] }, now);
                }
            }
            PhaseState::Countdown { .. } if !has_players => {
                self.enter(PhaseState::BetweenMatches { result: None, starts_by: None });
            }
            PhaseState::Countdown { until } if *until <= now => self.start_match(),
            PhaseState::Countdown { .. } | PhaseState::Match { .. } | PhaseState::Saving { .. } => {}
        }
    }

    /// Those who kept the others waiting give their seats to the queue, if their clients know of one.
    fn start_without(&mut self, awaited: &[PersonId], now: Instant) {
        for &id in awaited {
            if self.people.get(id).is_some_and(Person::can_queue) {
                self.stand(id);
            }
        }
        self.fill_seats(now);
        self.count_down(now);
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

    pub(super) fn start_match(&mut self) {
        let source = self.people.seated().next().and_then(|person| person.identity.source);
        let current = Match::new(self.match_setup(), source);
        self.enter(PhaseState::Match { current, pause: Pause::new(pause::ALLOWANCE) });
        for person in self.people.iter_mut() {
            person.ready = false;
        }
    }

    pub(super) fn finish_match(&mut self, now: Instant) {
        let lobby = PhaseState::BetweenMatches { result: None, starts_by: None };
        let PhaseState::Match { mut current, .. } = self.enter(lobby) else { return };
        let mut last = Box::default();
        current.take_batch(true, &mut last);
        self.next_start = current.world().tick();
        let contest = self.setup.booking.as_ref().map(|booking| booking.contest);
        let recorded =
            current.finish(self.setup.match_ids.nth(self.matches), self.setup.is_public(), contest);
        self.matches = self.matches.wrapping_add(1);
        for (id, stay) in recorded.people.iter().zip(&recorded.result.participants) {
            let wins = match id {
                Some(id) => self.people.get_mut(*id).map(|person| &mut person.wins),
                None => Some(&mut self.bots.wins[stay.seat.index()]),
            };
            if let Some(wins) =
                wins.filter(|_| !stay.left && recorded.result.outcome.winners.contains(&stay.seat))
            {
                *wins = wins.saturating_add(1);
            }
        }
        self.tally.add(&recorded, &self.people);
        self.rotate(&recorded, now);
        let result = Box::new(recorded.result.clone());
        self.actions.push_back(Action::Finished(Box::new(recorded)));
        if self.is_booked() {
            self.phase = PhaseState::Saving { last, result, until: now + SAVING_WAIT };
        } else {
            self.tell_result(last, result);
        }
    }

    /// The contest's match that the room has finished is in the database, and so is a checkpoint that has its result.
    pub(crate) fn result_stored(&mut self, now: Instant) {
        if let PhaseState::BetweenMatches { result: Some(result), .. } = &mut self.phase
            && std::mem::take(&mut result.unsaved)
        {
            self.actions.push_back(Action::Announce(ServerMessage::GameOver(result.clone())));
        }
        self.stop_saving(true);
        self.handle_timeout(now);
    }

    pub(super) fn stop_saving(&mut self, is_stored: bool) {
        if let PhaseState::Saving { last, result, .. } = &mut self.phase {
            let result = Box::new(GameOver { unsaved: !is_stored, ..(**result).clone() });
            let last = std::mem::take(last);
            self.tell_result(last, result);
        }
    }

    fn tell_result(&mut self, last: Box<Batch>, result: Box<GameOver>) {
        self.enter(PhaseState::BetweenMatches { result: Some(result.clone()), starts_by: None });
        self.actions.extend([Action::LastBatch(last), Action::Announce(ServerMessage::GameOver(result))]);
    }

    /// The process has not run for this long. The room's clock leaves that time out, so no timer counts it.
    pub(crate) fn fall_behind(&mut self, stall: Duration, real_now: Instant) {
        self.lag += stall;
        // The clients' countdowns have run on.
        if self.phase_deadline().is_some() {
            self.announce_at_once(real_now - self.lag);
        }
    }

    /// A created room's code may have been handed round, so it outlasts its people, and stays open for a big
    /// screen that shows the code. Any other ends with its last player.
    fn plan_closing(&mut self, now: Instant) {
        let is_created = self.setup.kind == RoomKind::Created;
        if self.people.iter().any(|person| is_created && !person.is_operator || person.wants_seat) {
            self.closes_at = None;
        } else if is_created {
            self.closes_at.get_or_insert(self.kept_until.max(now + self.config.seat_grace));
        } else {
            self.closes_at = Some(now);
        }
    }
}
