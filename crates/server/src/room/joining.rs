//! Getting a place in a room, connecting to it, and losing it.

use super::action::Action;
use super::person::{ClientKind, ConnectionId, Identity, Person, Presence};
use super::state::{PhaseState, Room};
use crate::admission::{Address, Permit, Visitor};
use crate::secret::{Token, TokenHash};
use brickpong_protocol::{
    ErrorCode, PersonId, Phase, PlayerId, Refusal, SEATS, Seat, ServerMessage, clean_name,
};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Asks for a place, on behalf of whoever will show the token. It needs no connection.
#[derive(Clone)]
pub(crate) struct SeatRequest {
    pub(crate) name: String,
    pub(crate) player: Option<PlayerId>,
    pub(crate) token: TokenHash,
    pub(crate) host_key: Option<TokenHash>,
    pub(crate) client: ClientKind,
    /// False for a spectator.
    pub(crate) wants_seat: bool,
    /// An operator, who only watches, and whom no lock or limit keeps out.
    pub(crate) is_operator: bool,
    /// How long the place waits for its first connection.
    pub(crate) hold: Duration,
    /// A short hash of the address, by which the history is shared out.
    pub(crate) source: Option<u16>,
    /// Kept for as long as the place is.
    pub(crate) permit: Option<Arc<Permit>>,
}

/// What a connection shows to take the place that is reserved or held for it.
#[derive(Clone)]
pub(crate) struct Credential {
    pub(crate) token: Token,
    pub(crate) player: Option<PlayerId>,
    pub(crate) host_key: Option<TokenHash>,
    /// The client knows of queues, whether or not it did when it first came.
    pub(crate) can_queue: bool,
    /// `None` for an operator, whom no ban keeps out.
    pub(crate) address: Option<Address>,
}

impl SeatRequest {
    /// A guest who wants a seat.
    pub(crate) fn new(name: String, token: &Token, client: ClientKind, hold: Duration) -> SeatRequest {
        let (player, host_key, source, permit) = Default::default();
        SeatRequest {
            name,
            player,
            token: token.hash(),
            host_key,
            client,
            wants_seat: true,
            is_operator: false,
            hold,
            source,
            permit,
        }
    }
}

impl From<Token> for Credential {
    fn from(token: Token) -> Credential {
        Credential { token, player: None, host_key: None, can_queue: false, address: None }
    }
}

impl Room {
    /// Sets a seat aside, or else a place in the queue. The others hear of it when its person connects.
    pub(crate) fn reserve(&mut self, request: SeatRequest, now: Instant) -> Result<(), Refusal> {
        let SeatRequest { player, token, client, wants_seat, is_operator, source, .. } = request;
        let is_host = self.check_keys(player, request.host_key)?;
        if self.settings.locked && !is_host && !is_operator {
            return Err(Refusal::new(ErrorCode::RoomLocked, "The host has locked this room."));
        }
        let may_sit =
            wants_seat && !self.is_booked() && (client != ClientKind::Queueing || self.lets_people_sit());
        let seat = if may_sit { self.claim_seat() } else { None };
        if seat.is_none() && !is_operator {
            self.check_room_to_stand(&request, is_host)?;
        }
        let id = self.people.next_id();
        let name = clean_name(&request.name).or_else(|| wants_seat.then(|| default_name(id, seat)));
        let identity = Identity { id, name: name.unwrap_or_default(), player, token, client, source };
        let person = Person::new(identity, Presence::Reserved { held_until: now + request.hold }, now);
        self.people.add(Person { seat, wants_seat, is_operator, _permit: request.permit, ..person });
        self.handle_timeout(now);
        Ok(())
    }

    pub(crate) fn connect(
        &mut self,
        connection: ConnectionId,
        credential: Credential,
        now: Instant,
    ) -> Result<(), Refusal> {
        let (hash, is_in_match) = (credential.token.hash(), self.current_match().is_some());
        self.config
            .moderation
            .check(Visitor { address: credential.address, player: credential.player }, now + self.lag)?;
        self.check_token_for_ban(hash, now)?;
        let is_host = self.check_keys(credential.player, credential.host_key)?;
        let gone = || Refusal::new(ErrorCode::BadToken, "That seat is no longer held for you.");
        let person = self.people.iter_mut().find(|person| person.identity.token == hash).ok_or_else(gone)?;
        if credential.can_queue {
            person.identity.client = ClientKind::Queueing;
        }
        if is_in_match && !person.has_arrived() {
            person.drop_in(now);
        }
        if let Some(older) = person.connection() {
            let reason =
                Refusal::new(ErrorCode::Replaced, "Your seat is now played from another tab or device.");
            self.actions.push_back(Action::Dismiss(older, Some(reason)));
        }
        (person.presence, person.away) = (Presence::Connected(connection), false);
        (person.shown_token, person.welcomed_to, person.address) =
            (Some(credential.token), None, credential.address);
        if let (PhaseState::Match { current, .. }, Some(seat)) = (&mut self.phase, person.seat) {
            current.forget_inputs(seat);
        }
        if is_host {
            self.settings.host = Some(person.id());
            self.settings.kicked.retain(|kicked| Some(*kicked) != credential.player);
        }
        self.reset_names(now);
        self.commit_arrival(now);
        let announcement =
            self.config.moderation.announcement(now + self.lag).map(ServerMessage::Announcement);
        self.actions.extend(announcement.map(|message| Action::Send(connection, message)));
        Ok(())
    }

    /// The connection has ended without a `leave`. `deliberate` if it was closed in good order.
    pub(crate) fn disconnect(&mut self, connection: ConnectionId, deliberate: bool, now: Instant) {
        // A page that reloads in mid-match may close in good order too.
        let (is_held, awaits_match) = (!deliberate || !self.is_between_matches(), self.awaits_booked_match());
        let Some(person) = self.people.on(connection) else { return };
        let is_held = is_held || awaits_match && person.seat.is_some();
        let (id, room_grace_ends) = (person.id(), now + self.config.room_grace);
        if person.identity.client != ClientKind::Tokenless {
            self.kept_until = room_grace_ends;
        }
        if self.settings.host == Some(id) {
            self.host_held_until = person.can_queue().then_some(room_grace_ends);
        }
        if is_held && person.identity.client != ClientKind::Tokenless {
            (person.presence, person.shown_token) =
                (Presence::Lost { held_until: now + self.config.seat_grace }, None);
        } else {
            self.people.remove(id);
        }
        self.commit_arrival(now);
    }

    /// Gives up the places whose time has run out. A host loses the seat, but keeps the role and a turn.
    pub(super) fn expire(&mut self, now: Instant) {
        let expired = self.people.iter().filter(|person| person.expiry().is_some_and(|at| at <= now));
        for id in expired.map(Person::id).collect::<Vec<_>>() {
            let host_held_until =
                self.host_held_until.filter(|until| self.settings.host == Some(id) && now < *until);
            match (
                self.people.get_mut(id).filter(|person| person.is_lost() && person.can_queue()),
                host_held_until,
            ) {
                (Some(host), Some(held_until)) => {
                    (host.seat, host.ready, host.presence) = (None, false, Presence::Lost { held_until });
                }
                _ => _ = self.people.remove(id),
            }
            self.throttle.changed = true;
        }
        // The time to find one's paddle runs only in play, so it starts again until a pause's end is announced.
        let was_paused = self.throttle.phase == Phase::Paused;
        for person in self.people.iter_mut().filter(|person| person.minded_until.is_some()) {
            if was_paused {
                person.drop_in(now);
            }
            self.throttle.changed |= person.minded_until.take_if(|until| *until <= now).is_some();
        }
    }

    /// Returns whether the host key is shown. It lets in even a player who was kicked.
    fn check_keys(&self, player: Option<PlayerId>, host_key: Option<TokenHash>) -> Result<bool, Refusal> {
        if host_key.is_some() && host_key != self.setup.host_key {
            Err(Refusal::new(ErrorCode::BadToken, "That is not this room's host key."))
        } else if host_key.is_none() && player.is_some_and(|player| self.settings.kicked.contains(&player)) {
            Err(kicked())
        } else {
            Ok(host_key.is_some())
        }
    }

    fn check_room_to_stand(&self, request: &SeatRequest, is_host: bool) -> Result<(), Refusal> {
        let limit = self.config.max_spectators as usize;
        // A crowd must not keep the host out.
        let is_full = self.people.unseated().count() >= limit + if is_host { SEATS } else { 0 };
        if request.wants_seat && request.client != ClientKind::Queueing {
            let seats = if self.setup.mode.seats().len() == SEATS { "All four" } else { "This mode's" };
            Err(Refusal::new(ErrorCode::RoomFull, format!("{seats} seats are taken. You can still watch.")))
        } else if request.wants_seat && is_full {
            Err(Refusal::new(
                ErrorCode::RoomFull,
                format!("No seat is free, and the queue has its limit of {limit}."),
            ))
        } else if is_full {
            Err(Refusal::new(
                ErrorCode::SpectatorsFull,
                format!("This room has its limit of {limit} spectators."),
            ))
        } else {
            Ok(())
        }
    }
}

pub(super) fn default_name(id: PersonId, seat: Option<Seat>) -> String {
    format!("Player {}", seat.map_or(id.0 as usize, |seat| seat.index() + 1))
}

/// The room does not keep who did it: its host, or an operator.
fn kicked() -> Refusal {
    Refusal::new(ErrorCode::Kicked, "You were removed from this room, and cannot come back to it.")
}
