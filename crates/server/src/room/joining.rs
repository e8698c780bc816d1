//! Getting a place in a room, connecting to it, and losing it, by a silent or lost connection or by an operator's decision.

use super::action::Action;
use super::announcer::Cause;
use super::request::{ClientKind, ConnectionId, Credential, SeatRequest};
use super::seating::{Finding, Person};
use super::state::Room;
use crate::admission::Visitor;
use crate::limits::EXPELLED_TOKENS;
use crate::refusals::PAUSED_FOR_ONE;
use crate::secret::TokenHash;
use brickpong_protocol::{ErrorCode, PersonId, PlayerId, Refusal, SEATS, ServerMessage};
use std::time::Instant;

pub(super) const FOR_PEOPLE: &str =
    "Quick play opened this room for people, so a bot can only watch. Create a room to play with one.";

impl Room {
    /// Sets a seat aside, or else a place in the queue.
    pub(crate) fn reserve(&mut self, request: SeatRequest, now: Instant) -> Result<(), Refusal> {
        let is_host = self.check_keys(request.player, request.host_key)?;
        let is_stranger =
            !is_host && !request.is_operator && !request.player.is_some_and(|key| self.knows(key));
        if self.hosting.locked && is_stranger {
            return Err(Refusal::new(ErrorCode::RoomLocked, "The host has locked this room."));
        }
        if request.wants_seat && self.is_paused_for_one() {
            return Err(Refusal::new(ErrorCode::RoomLocked, PAUSED_FOR_ONE));
        }
        if request.program && request.wants_seat && self.setup.kind.is_for_people() {
            return Err(Refusal::new(ErrorCode::RoomLocked, FOR_PEOPLE));
        }
        self.seating.set_out_seats(self.phases.out_seats());
        let cannot_wait = request.client != ClientKind::Queueing && !self.is_booked();
        let sits =
            request.wants_seat && (cannot_wait || self.lets_people_sit()) && self.seating.has_free_seat();
        if !sits && !request.is_operator {
            self.find_room_to_stand(&request, is_host, now)?;
        }
        self.seating.add(request, sits, now);
        self.commit(Cause::Reservation, now);
        Ok(())
    }

    pub(crate) fn connect(
        &mut self,
        connection: ConnectionId,
        credential: Credential,
        now: Instant,
    ) -> Result<(), Refusal> {
        let (token, player, real_now) = (credential.token.hash(), credential.player, now + self.lag);
        self.config.moderation.check(Visitor { address: credential.address, player }, real_now)?;
        // A banned person's token need not come with their key.
        self.config.moderation.check(Visitor { address: None, player: self.holder_of(token) }, real_now)?;
        let is_host = self.check_keys(player, credential.host_key)?;
        let gone = || Refusal::new(ErrorCode::BadToken, "That seat is no longer held for you.");
        let person =
            self.seating.iter_mut().find(|person| person.identity().token == token).ok_or_else(gone)?;
        // Otherwise a bot would play as a person, or a person who is losing could turn into one.
        if credential.program && !person.identity().program {
            let cause =
                "That place was given to a person. A bot says `bot` in the `join` that asks for a place.";
            return Err(Refusal::new(ErrorCode::Conflict, cause));
        }
        let current = self.phases.current_match_mut();
        if let Some(older) = person.connect(connection, credential, current.is_some(), now) {
            let reason =
                Refusal::new(ErrorCode::Replaced, "Your seat is now played from another tab or device.");
            self.announcer.push(Action::Dismiss(older, Some(reason)));
        }
        if let Some((current, seat)) = current.zip(person.seat()) {
            current.forget_inputs(seat);
        }
        if let Some(player) =
            person.identity().player.filter(|_| person.form.changes == 0 && self.setup.adapts_bots())
        {
            self.announcer.push(Action::SyncForm(self.setup.form_of(player, person.form)));
        }
        if is_host {
            self.hosting.make_host(person.id());
            self.hosting.let_back_in(player);
        }
        self.reset_names(now);
        self.commit(Cause::Arrival, now);
        if let Some(announcement) = self.config.moderation.announcement(real_now) {
            self.announcer.push(Action::Send(connection, ServerMessage::Announcement(announcement)));
        }
        Ok(())
    }

    /// The connection has ended without a `leave`. `deliberate` if it was closed in good order.
    pub(crate) fn disconnect(&mut self, connection: ConnectionId, deliberate: bool, now: Instant) {
        let awaits_booked_match = self.awaits_booked_match();
        let Some(person) = self.seating.on(connection) else { return };
        // A page that reloads in mid-match may close in good order too.
        let is_held = !deliberate
            || !self.phases.is_between_matches()
            || awaits_booked_match && person.seat().is_some();
        let id = person.id();
        if person.has_token() {
            self.kept_until = now + self.config.room_grace;
        }
        if is_held && person.has_token() {
            person.lose(now);
        } else {
            self.seating.remove(id);
        }
        self.commit(Cause::Arrival, now);
    }

    /// Call this `SILENCE_CHECKS_HZ` times a second while a match runs. A bot minds the paddle of whoever has gone silent.
    pub(crate) fn check_for_silence(&mut self, now: Instant) {
        let mut has_changed = false;
        for person in self.seating.iter_mut().filter(|person| person.seat().is_some()) {
            let Some(connection) = person.connection() else { continue };
            match person.silence.check() {
                Some(Finding::NeedsPing) => self.announcer.push(Action::Probe(connection)),
                Some(Finding::HasGoneSilent) => has_changed = true,
                None => {}
            }
        }
        if has_changed {
            self.commit(Cause::Urgent, now);
        }
    }

    /// The connection has answered a ping.
    pub(crate) fn hear(&mut self, connection: ConnectionId, now: Instant) {
        if self.seating.on(connection).is_some_and(|person| person.silence.hear(true)) {
            self.commit(Cause::Urgent, now);
        }
    }

    /// Whether this is the key of one of the room's own people, whom no lock keeps out: they are here in another tab,
    /// were here when it was locked, or have played here.
    fn knows(&self, key: PlayerId) -> bool {
        let is_here = self.seating.iter().any(|person| person.identity().player == Some(key));
        is_here || self.hosting.was_locked_in(key) || self.tally.has_key(key)
    }

    /// Returns whether the host key is shown. It lets in even a player who was kicked.
    fn check_keys(&self, player: Option<PlayerId>, host_key: Option<TokenHash>) -> Result<bool, Refusal> {
        if host_key.is_some() && host_key != self.setup.host_key {
            Err(Refusal::new(ErrorCode::BadToken, "That is not this room's host key."))
        } else if host_key.is_none() && player.is_some_and(|player| self.hosting.is_kicked(player)) {
            // The room does not keep who did it: its host, or an operator.
            Err(Refusal::new(
                ErrorCode::Kicked,
                "You were removed from this room, and cannot come back to it.",
            ))
        } else {
            Ok(host_key.is_some())
        }
    }

    fn find_room_to_stand(
        &mut self,
        request: &SeatRequest,
        is_host: bool,
        now: Instant,
    ) -> Result<(), Refusal> {
        let limit = self.config.max_spectators as usize;
        // A crowd must not keep the host out.
        let is_full = self.seating.unseated().count() >= limit + if is_host { SEATS } else { 0 };
        if request.wants_seat && request.client != ClientKind::Queueing {
            let seats = if self.setup.mode.seats().len() == SEATS { "All four" } else { "This mode's" };
            Err(Refusal::new(ErrorCode::RoomFull, format!("{seats} seats are taken. You can still watch.")))
        } else if !is_full || self.seating.drop_a_long_absentee(self.hosting.host(), now) {
            Ok(())
        } else if request.wants_seat {
            Err(Refusal::new(
                ErrorCode::RoomFull,
                format!("No seat is free, and the queue has its limit of {limit}."),
            ))
        } else {
            Err(Refusal::new(
                ErrorCode::SpectatorsFull,
                format!("This room has its limit of {limit} spectators."),
            ))
        }
    }

    /// The player whose token this is, or was until they were sent away.
    fn holder_of(&self, token: TokenHash) -> Option<PlayerId> {
        let present = self.seating.iter().map(|person| (person.identity().token, person.identity().player));
        present.chain(self.expelled.iter().copied()).find(|(theirs, _)| *theirs == token)?.1
    }
}

// What operators' decisions do to a room.
impl Room {
    /// Sends away whoever is banned, and resets the names that are locked.
    pub(crate) fn moderate(&mut self, now: Instant) {
        let people = self.seating.iter().filter(|person| !person.is_operator() && !person.is_expelled());
        let ban = |person: &Person| {
            Some((person.id(), self.config.moderation.check(person.visitor(), now + self.lag).err()?))
        };
        let banned: Vec<_> = people.filter_map(ban).collect();
        self.reset_names(now);
        for (id, refusal) in banned {
            self.expel(id, refusal, now);
        }
        self.commit(Cause::Urgent, now);
    }

    /// Whoever runs the room closes it then.
    pub(crate) fn is_mode_removed(&self) -> bool {
        self.setup.mode.is_shared() && self.config.moderation.has_removed(self.setup.mode.name())
    }

    /// As a host's kick, but it spares nobody. Gives their name, unless they have left.
    pub(crate) fn kick_for_operator(
        &mut self,
        id: PersonId,
        refusal: &Refusal,
        now: Instant,
    ) -> Option<String> {
        let target = self.seating.get(id).filter(|person| !person.is_operator())?.identity().clone();
        for id in self.hosting.shut_out(id, target.player, &self.seating) {
            self.expel(id, refusal.clone(), now);
        }
        self.commit(Cause::Urgent, now);
        Some(target.name)
    }

    /// Of everyone in the room, its tally, its match and its last result, which is then told again.
    fn reset_names(&mut self, now: Instant) {
        if !self.config.moderation.locks_any_name() {
            return;
        }
        let imposed = |player, name: &str| self.config.moderation.imposed_name(player, name, now + self.lag);
        for person in self.seating.iter_mut() {
            if let Some(name) = imposed(person.identity().player, &person.identity().name) {
                person.rename(name);
            }
        }
        self.tally.replace_names(imposed);
        if let Some(current) = self.phases.current_match_mut() {
            current.replace_names(imposed);
        }
        let is_shown = !self.phases.is_saving();
        let Some(result) = self.phases.result_mut() else { return };
        let before = result.clone();
        for stay in result.participants.iter_mut().filter(|stay| !stay.bot) {
            let Some(name) = imposed(stay.player, &stay.name) else { continue };
            if !stay.left {
                result.names[stay.seat.index()] = Some(name.clone());
            }
            stay.name = name;
        }
        if is_shown && *result != before {
            self.announcer.push(Action::Announce(ServerMessage::GameOver(Box::new(result.clone()))));
        }
    }

    fn expel(&mut self, id: PersonId, refusal: Refusal, now: Instant) {
        let awaits_booked_match = self.awaits_booked_match();
        let Some(person) = self.seating.get_mut(id) else { return };
        if let Some(connection) = person.connection() {
            self.announcer.push(Action::Dismiss(connection, Some(refusal)));
        }
        if self.expelled.len() >= EXPELLED_TOKENS {
            self.expelled.remove(0);
        }
        self.expelled.push((person.identity().token, person.identity().player));
        if awaits_booked_match && person.seat().is_some() {
            person.expel(now);
        } else {
            self.seating.remove(id);
        }
    }
}
