//! What follows every event in a room: acting on what is due, and then announcing what has changed.

use super::action::Action;
use super::announcer::Cause;
use super::phases::{Readiness, Start};
use super::request::ConnectionId;
use super::seating::{Opening, Person};
use super::setup::RoomKind;
use super::state::Room;
use crate::secret::Token;
use brickpong_protocol::{Offer, Phase, SEATS, Seat, ServerMessage, Strength, Welcome};
use std::time::{Duration, Instant};

impl Room {
    /// Plays one physics tick, if a match is running.
    pub(crate) fn step(&mut self, now: Instant) {
        let offers = self.offers();
        let Some(running) = self.running_match() else { return };
        running.step();
        if running.world().is_over() {
            self.commit(Cause::Time, now);
        }
        self.send_offers(offers, &[]);
    }

    pub(crate) fn handle_timeout(&mut self, now: Instant) {
        self.commit(Cause::Time, now);
    }

    /// Before the room stops here. A chosen mode that is still held back would be lost.
    pub(crate) fn announce_held(&mut self, now: Instant) {
        self.commit(Cause::Urgent, now);
    }

    /// The process has not run for this long. The room's clock leaves that time out, so no timer counts it.
    pub(crate) fn fall_behind(&mut self, stall: Duration, real_now: Instant) {
        self.lag += stall;
        self.commit(Cause::Time, real_now - self.lag);
    }

    /// The contest's match that the room has finished is in the database, and so is a checkpoint that has its result.
    pub(crate) fn result_stored(&mut self, now: Instant) {
        if let Some(told) = self.phases.result_mut().filter(|result| result.unsaved) {
            told.unsaved = false;
            self.announcer.push(Action::Announce(ServerMessage::GameOver(Box::new(told.clone()))));
        }
        self.show_result(false);
        self.commit(Cause::Time, now);
    }

    /// Everything that may have changed the room ends with this.
    pub(super) fn commit(&mut self, cause: Cause, now: Instant) {
        self.seating.run_holds(now);
        if self.phases.is_waiting() && (self.phases.is_due(now) || !self.seating.awaits_reconnection()) {
            self.phases.stop_waiting();
            self.seating.stop_awaiting_reconnection(now);
        }
        if self.is_booked() {
            self.advance_booked(now)
        } else {
            self.advance(now)
        }
        // While a result is being stored nothing is said, because the seats' wins and the tally would give it away.
        let announcer_deadline = if self.phases.is_saving() {
            None
        } else {
            self.announce(cause, now);
            self.announcer.deadline()
        };
        // Nobody loses a place while everyone waits: in a pause, or for a booked match, whose start decides.
        if self.phase() == Phase::Paused || self.awaits_booked_match() {
            self.seating.stop_holds(now);
        }
        let holds_deadline = self.seating.deadline(self.hosting.host());
        let deadlines = [holds_deadline, self.phases.deadline(), announcer_deadline, self.closes_at];
        self.deadline = deadlines.into_iter().flatten().min();
    }

    fn advance(&mut self, now: Instant) {
        self.seating.expire(self.hosting.host(), now);
        self.seating.set_out_seats(self.phases.out_seats());
        if self.lets_people_sit() {
            self.seating.fill_seats(self.opening(now));
        }
        self.run_pause(now);
        if let Some(current) = self.phases.current_match_mut().filter(|_| !self.seating.has_players()) {
            current.abandon();
        } else if self.has_one_side_left() {
            self.forfeit();
        }
        self.finish_match_if_over(now);
        self.show_result(false);
        self.adapt_bots();
        if !self.phases.is_waiting() {
            self.start_when_due(now);
        }
        if self.setup.kind == RoomKind::Created {
            self.hosting.keep_a_host(&self.seating);
        }
        self.plan_closing(now);
    }

    fn run_pause(&mut self, now: Instant) {
        let company = self.company();
        let Some(pause) = self.phases.pause_mut() else { return };
        pause.set_company(company, now);
        if pause.ends_at().is_some_and(|at| at <= now) {
            pause.end(now);
        }
    }

    fn opening(&self, now: Instant) -> Opening {
        match self.phase() {
            Phase::Lobby | Phase::Results => Opening::BetweenMatches,
            Phase::Countdown => Opening::Countdown,
            Phase::Playing | Phase::Paused => Opening::MidMatch(now),
        }
    }

    /// Whether sides have played against each other in the running match, and all but one have gone.
    fn has_one_side_left(&self) -> bool {
        let Some(running) = self.current_match().filter(|_| self.phase() == Phase::Playing) else {
            return false;
        };
        let (mode, seats) = (&self.setup.mode, running.stays().0.iter().map(|stay| stay.seat));
        mode.is_played_by_sides() && !self.seating.has_rivals(mode, None) && mode.sides().are_opposed(seats)
    }

    /// Ends the running match, with a win for whoever still has a seat.
    fn forfeit(&mut self) {
        self.update_lineup();
        self.running_match().expect("it is playing").forfeit();
    }

    fn start_when_due(&mut self, now: Instant) {
        if self.phases.is_between_matches() {
            self.seating.relieve_the_absent();
        }
        let readiness = Readiness {
            has_players: self.seating.has_players(),
            is_anyone_ready: self.seating.is_anyone_ready(),
            has_rivals: self.seating.has_rivals(&self.setup.mode, None),
            awaited: self.seating.awaited(),
            awaits_mode: self.awaited_mode.is_some(),
        };
        match self.phases.plan_start(self.setup.kind, readiness, now) {
            Some(Start::Countdown { overdue }) => {
                self.seating.unseat_the_overdue(&overdue, &self.setup.mode);
                self.count_down(now);
            }
            Some(Start::CalledOff) => {
                self.seating.unready_everyone();
                self.seating.fill_seats(Opening::BetweenMatches);
                self.start_when_due(now);
            }
            Some(Start::Match) => self.start_match(),
            None => {}
        }
    }

    pub(super) fn count_down(&mut self, now: Instant) {
        self.seating.face_each_other();
        self.phases.count_down(self.seating.has_rivals(&self.setup.mode, None), now);
    }

    fn start_match(&mut self) {
        let source = self.seating.seated().next().and_then(|person| person.identity().source);
        self.phases.start_match(&self.setup, source);
        self.seating.unready_everyone();
    }

    fn finish_match_if_over(&mut self, now: Instant) {
        let Some(mut finished) = self.phases.finish_match(&self.setup, now) else { return };
        finished.forms = self.update_forms(&finished.recorded);
        let result = &finished.recorded.result;
        // By the match's last stays, since someone may have stood up or gone before the match heard of it.
        finished.seat_sources = Seat::ALL.map(|seat| {
            let stay = result.participants.iter().rfind(|stay| stay.seat == seat)?;
            self.seating.get(stay.person?).map_or(finished.source, |person| person.identity().source)
        });
        self.seating.set_out_seats(self.phases.out_seats());
        self.seating.count_wins(result);
        self.tally.add(result, self.setup.mode.score_floor(), &self.seating);
        if !self.is_booked() {
            self.seating.rotate(self.hosting.rotation, result);
        }
        self.announcer.push(Action::Finished(Box::new(finished)));
    }

    fn show_result(&mut self, unsaved: bool) {
        if let Some((last, result)) = self.phases.show_result(unsaved) {
            self.announcer.push(Action::LastBatch(last));
            self.announcer.push(Action::Announce(ServerMessage::GameOver(result)));
        }
    }

    /// A created room's code may have been handed round, so it outlasts its people, and stays open for a big
    /// screen that shows the code. Any other ends with its last player.
    fn plan_closing(&mut self, now: Instant) {
        let is_created = self.setup.kind == RoomKind::Created;
        if self.seating.iter().any(|person| is_created && !person.is_operator() || person.wants_seat()) {
            self.closes_at = None;
        } else if is_created {
            self.closes_at.get_or_insert(self.kept_until.max(now + self.config.seat_grace));
        } else {
            self.closes_at = Some(now);
        }
    }
}

// A booked room.
impl Room {
    fn advance_booked(&mut self, now: Instant) {
        if self.awaits_booked_match() {
            self.start_booked_match_when_due(now);
        }
        self.seating.expire(None, now);
        if self.phase() == Phase::Playing && !self.is_contested(|_| true) {
            self.seating.remove_bots();
            self.forfeit();
        }
        self.finish_match_if_over(now);
        if self.phases.is_due(now) {
            self.show_result(true);
        }
        if self.phases.matches() > 0 {
            // However short the grace, the result is told first.
            let told_by = self.phases.deadline().unwrap_or(now);
            self.closes_at.get_or_insert(told_by.max(now + self.config.seat_grace));
        }
    }

    fn start_booked_match_when_due(&mut self, now: Instant) {
        let is_in_lobby = self.phases.is_between_matches();
        let is_due = self.phases.is_due(now) || is_in_lobby && self.seating.is_everyone_ready();
        if self.phases.is_waiting() || !is_due {
            return;
        }
        if !self.is_contested(|person| person.has_arrived() && !person.has_resigned()) {
            self.seating.remove_bots();
        } else if is_in_lobby {
            return self.phases.count_down(true, now);
        }
        self.start_match();
        self.update_lineup();
        self.seating.release_booked_seats();
    }

    /// Whether the seated people who count are on two sides or more. A room that is booked for one needs only one.
    fn is_contested(&self, counts: impl Fn(&Person) -> bool) -> bool {
        let mut seats = self.seating.seated().filter(|person| counts(person)).filter_map(Person::seat);
        let is_solo = self.setup.booking.as_ref().is_some_and(|booking| booking.players.len() == 1);
        if is_solo { seats.next().is_some() } else { self.setup.mode.sides().are_opposed(seats) }
    }
}

// Announcing.
impl Room {
    /// Whoever needs a `welcome` gets it, and all that follows one, whether or not the others are told now.
    fn announce(&mut self, cause: Cause, now: Instant) {
        let has_new_result = self.phase() == Phase::Results && self.announcer.phase() != Some(Phase::Results);
        let offers = self.offers();
        let goes_out = self.announcer.observe(self.picture(), cause, &mut self.seating, now);
        if goes_out {
            self.change_mode(now);
            self.update_lineup();
        }
        let welcomed = self.welcome_all();
        if goes_out {
            self.announcer.push(Action::Announce(ServerMessage::Room(Box::new(self.state(now)))));
        } else if !welcomed.is_empty() {
            self.announcer
                .push(Action::Multicast(welcomed.clone(), ServerMessage::Room(Box::new(self.state(now)))));
        }
        let asker = match cause {
            Cause::Message(by) if goes_out => self.seating.unseated().find(|person| person.id() == by),
            _ => None,
        };
        let (tally, asker) = (self.tally.rows(&self.seating), asker.and_then(Person::connection));
        self.announcer.send_lists(tally, &welcomed, asker, has_new_result, now);
        if !welcomed.is_empty()
            && let Some(missed) = self.phases.what_was_missed()
        {
            self.announcer.push(Action::Multicast(welcomed.clone(), missed));
        }
        self.send_offers(offers, &welcomed);
    }

    /// By seat. `None` unless a match with upgrades is under way.
    fn offers(&self) -> Option<[Option<Offer>; SEATS]> {
        let current = self.current_match().filter(|_| !self.setup.mode.upgrades().is_empty())?;
        Some(Seat::ALL.map(|seat| current.world().offer(seat)))
    }

    /// Tells each player of their open offer, unless it was open `before` and they have not just been `welcomed`.
    fn send_offers(&mut self, before: Option<[Option<Offer>; SEATS]>, welcomed: &[ConnectionId]) {
        let Some((before, current)) = before.zip(self.phases.current_match()) else { return };
        for seat in Seat::ALL {
            if let Some(offer) = current.world().offer(seat).filter(|_| !current.world().is_over())
                && let Some(connection) = self.seating.in_seat(seat).and_then(Person::connection)
                && (before[seat.index()] != Some(offer) || welcomed.contains(&connection))
            {
                let options =
                    offer.options.map(|index| self.setup.mode.upgrades()[usize::from(index)].clone()).into();
                let (board, until) = (current.world().snapshot().meters.level, offer.until);
                self.announcer.push(Action::Send(connection, ServerMessage::Offer { board, until, options }));
            }
        }
    }

    fn change_mode(&mut self, now: Instant) {
        let Some(mode) = self.next_mode.take() else { return };
        self.seating.change_mode(&mode, self.opening(now));
        self.phases.forget_result();
        self.setup.mode = mode;
        self.announcer.push(Action::SetupChanged);
        self.announcer.observe(self.picture(), Cause::Urgent, &mut self.seating, now);
    }

    /// Brings a running match into line with the seats. A paused one stays exactly as it is, until it resumes.
    fn update_lineup(&mut self) {
        // Against gentle bots, a stronger minder would win the match for whoever steps away.
        let minder = self.bot_level().map(Strength::Level).or(self.setup.minder());
        let Some(running) = self.phases.running_match() else { return };
        for seat in Seat::ALL {
            running.assign(seat, self.seating.controller(seat, minder));
        }
    }

    /// Welcomes each connection that is new, or whose seat or mode is, and returns those.
    fn welcome_all(&mut self) -> Vec<ConnectionId> {
        let mut welcomed = Vec::new();
        for person in self.seating.iter_mut() {
            let Some((connection, token)) = person.take_welcome() else { continue };
            let welcome = Welcome {
                room: self.code,
                seat: person.seat(),
                token: token.map(Token::reveal),
                id: Some(person.id()),
                player: person.identity().player,
                physics_hz: self.setup.physics_hz,
                broadcast_hz: self.config.broadcast_hz,
                arena: self.setup.mode.arena(),
                rules: self.setup.mode.rules_sheet(self.setup.physics_hz),
            };
            self.announcer.push(Action::Send(connection, ServerMessage::Welcome(Box::new(welcome))));
            welcomed.push(connection);
        }
        welcomed
    }
}
