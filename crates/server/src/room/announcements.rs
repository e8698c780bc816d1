//! Telling clients of a room's changes, as fast as its [`Throttle`](super::throttle::Throttle) allows.

use super::action::Action;
use super::person::{ClientKind, ConnectionId, Person};
use super::state::{PhaseState, Room};
use super::throttle::{self, LIST_ROWS};
use crate::secret::Token;
use brickpong_protocol::{Occupant, PersonId, Phase, RoomState, Seat, ServerMessage, Still, Welcome};
use std::time::Instant;

impl Room {
    /// Acts on the time, and announces all that has changed.
    pub(crate) fn handle_timeout(&mut self, now: Instant) {
        // A list that is due must not take a held change out with it.
        let is_held = self.throttle.held_until.is_some_and(|until| now < until);
        self.commit(!is_held, now);
    }

    /// Before the room stops here. A chosen mode that is still held back would be lost.
    pub(crate) fn announce_held(&mut self, now: Instant) {
        if self.throttle.changed {
            self.announce_at_once(now);
        }
    }

    pub(super) fn announce_at_once(&mut self, now: Instant) {
        (self.throttle.changed, self.throttle.held_until) = (true, None);
        self.handle_timeout(now);
    }

    /// After someone has come or gone.
    pub(super) fn commit_arrival(&mut self, now: Instant) {
        self.throttle.changed = true;
        let is_paid = throttle::pay(&mut self.throttle.arrivals, &mut self.throttle.held_until, now);
        self.commit(is_paid, now);
    }

    /// After this person's message has changed something.
    pub(super) fn commit_change(&mut self, by: PersonId, now: Instant) {
        let bucket =
            self.people.get_mut(by).map_or(&mut self.throttle.arrivals, |person| &mut person.changes);
        let is_paid = throttle::pay(bucket, &mut self.throttle.held_until, now);
        self.commit(is_paid, now);
    }

    /// Whoever needs a `welcome` gets it, and all that follows one, whether or not the others are told now.
    fn commit(&mut self, may_announce: bool, now: Instant) {
        self.advance(now);
        self.announce(may_announce, now);
        self.deadline = self.next_deadline();
    }

    fn announce(&mut self, may_announce: bool, now: Instant) {
        if matches!(self.phase, PhaseState::Saving { .. }) {
            // The seats' wins and the tally would give the result away.
            (self.throttle.held_until, self.throttle.lists_held_until) = (None, None);
            return;
        }
        let is_new_phase = self.phase() != self.throttle.phase;
        let announces = self.throttle.changed && (may_announce || is_new_phase);
        if announces {
            self.change_mode(now);
            self.update_lineup();
            (self.throttle.changed, self.throttle.held_until, self.throttle.phase) =
                (false, None, self.phase());
        }
        let welcomed = self.welcome_all();
        if announces || !welcomed.is_empty() {
            let state = ServerMessage::Room(Box::new(self.state(now)));
            self.actions.push_back(if announces {
                Action::Announce(state)
            } else {
                Action::Multicast(welcomed.clone(), state)
            });
        }
        self.send_lists(&welcomed, is_new_phase && self.phase() == Phase::Results, now);
        if let Some(missed) = self.what_was_missed().filter(|_| !welcomed.is_empty()) {
            self.actions.push_back(Action::Multicast(welcomed, missed));
        }
    }

    fn change_mode(&mut self, now: Instant) {
        let Some(mode) = self.next_mode.take() else { return };
        self.setup.mode = mode;
        self.fit_seats_to_mode(now);
        if let PhaseState::BetweenMatches { result, .. } = &mut self.phase {
            *result = None;
        }
        self.people.iter_mut().for_each(|person| person.welcomed_to = None);
        self.actions.push_back(Action::SetupChanged);
    }

    /// Welcomes each connection that is new, or whose seat or mode is, and returns those.
    fn welcome_all(&mut self) -> Vec<ConnectionId> {
        let mut welcomed = Vec::new();
        for person in self.people.iter_mut().filter(|person| person.welcomed_to != Some(person.seat)) {
            let Some(connection) = person.connection() else { continue };
            person.welcomed_to = Some(person.seat);
            let token =
                person.shown_token.clone().filter(|_| person.identity.client != ClientKind::Tokenless);
            let welcome = Welcome {
                room: self.code,
                seat: person.seat,
                token: token.map(Token::reveal),
                id: Some(person.id()),
                player: person.identity.player,
                physics_hz: self.setup.physics_hz,
                broadcast_hz: self.config.broadcast_hz,
                arena: self.setup.mode.arena(),
                rules: self.setup.mode.rules_sheet(self.setup.physics_hz),
            };
            self.actions.push_back(Action::Send(connection, ServerMessage::Welcome(Box::new(welcome))));
            welcomed.push(connection);
        }
        welcomed
    }

    /// The queue and the tally grow with the room, so they have a rate of their own, in rows.
    fn send_lists(&mut self, welcomed: &[ConnectionId], is_urgent: bool, now: Instant) {
        let everyone = Vec::from_iter(self.people.iter().filter_map(Person::connection));
        self.throttle.lists_held_until = None;
        if everyone.is_empty() {
            return;
        }
        let (people, rows, told) = (self.people.queue(), self.tally.rows(&self.people), &mut self.throttle);
        let (is_new_queue, is_new_tally) = (people != told.queue, rows != told.tally);
        let allowed_at = if is_urgent { now } else { told.list_rows.next_token(LIST_ROWS, now) };
        let goes_out = allowed_at <= now;
        if goes_out {
            let count =
                usize::from(is_new_queue) * (people.len() + 1) + usize::from(is_new_tally) * (rows.len() + 1);
            told.list_rows.borrow(LIST_ROWS, count as u32, now);
            (told.queue, told.tally) = (people.clone(), rows.clone());
        } else {
            told.lists_held_until = (is_new_queue || is_new_tally).then_some(allowed_at);
        }
        // Each is sent the same lists as the others, so that the next change is news to all alike.
        let (people, rows) = (told.queue.clone(), told.tally.clone());
        for (is_new, list) in
            [(is_new_queue, ServerMessage::Queue { people }), (is_new_tally, ServerMessage::Tally { rows })]
        {
            let to = everyone.iter().filter(|connection| is_new && goes_out || welcomed.contains(connection));
            let to: Vec<_> = to.copied().collect();
            if !to.is_empty() {
                self.actions.push_back(Action::Multicast(to, list));
            }
        }
    }

    /// What is on the others' screens, and will not be sent again.
    fn what_was_missed(&self) -> Option<ServerMessage> {
        match &self.phase {
            PhaseState::BetweenMatches { result, .. } => result.clone().map(ServerMessage::GameOver),
            PhaseState::Match { current, .. } if self.phase() == Phase::Paused => {
                let world = current.world();
                Some(ServerMessage::Still(Box::new(Still {
                    tick: world.tick(),
                    grid: world.grid().clone(),
                    snapshot: world.snapshot(),
                    extras: world.extras(),
                })))
            }
            PhaseState::Countdown { .. } | PhaseState::Match { .. } | PhaseState::Saving { .. } => None,
        }
    }

    pub(super) fn state(&self, now: Instant) -> RoomState {
        let host = self.acting_host();
        RoomState {
            phase: self.phase(),
            public: self.setup.is_public(),
            mode: self.setup.mode.name().to_owned(),
            host: host.and_then(|host| host.seat),
            host_id: host.map(Person::id),
            seats: Seat::ALL.map(|seat| {
                self.people
                    .in_seat(seat)
                    .map(occupant)
                    .or_else(|| self.bots.occupant(seat).filter(|_| self.is_in_play(seat)))
            }),
            spectators: self.people.spectators(),
            matches: self.matches,
            ends_in_ms: self.phase_deadline().map(|at| at.saturating_duration_since(now).as_millis() as u32),
            waiting: self.waits_until.is_some() && self.current_match().is_some(),
            awaited: self.awaited(),
            locked: self.settings.locked,
            rotation: self.settings.rotation,
            contest: self.setup.booking.as_ref().map(|booking| booking.contest),
            drop_in: self.settings.drop_in,
        }
    }
}

fn occupant(person: &Person) -> Occupant {
    Occupant {
        id: Some(person.id()),
        name: person.identity.name.clone(),
        player: person.identity.player,
        ready: person.ready,
        away: person.seems_away(),
        wins: person.wins,
        bot: None,
    }
}
