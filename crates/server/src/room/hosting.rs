//! Who the host is, and what the host's messages do.

use super::action::Action;
use super::objection::Objection;
use super::pause::Pause;
use super::person::Person;
use super::setup::RoomKind;
use super::state::{PhaseState, Room};
use super::throttle::CHANGES;
use crate::limits::KICKED_KEYS;
use brickpong_protocol::{ClientMessage, ErrorCode, PersonId, PlayerId, Refusal, Rotation, Seat, Strength};
use std::mem::replace;
use std::time::Instant;

impl Room {
    /// The host, or while the host is away, whichever player came first. So a host who reloads gets the role back.
    pub(super) fn acting_host(&self) -> Option<&Person> {
        let host = self.people.get(self.settings.host?)?;
        let deputies = self.people.iter().filter(|person| person.wants_seat && person.is_available());
        Some(if host.is_available() {
            host
        } else {
            deputies.min_by_key(|person| person.id()).unwrap_or(host)
        })
    }

    /// When a created room's host has gone, the role goes for good to whichever player came first.
    pub(super) fn keep_a_host(&mut self) {
        if self.setup.kind == RoomKind::Created
            && self.settings.host.and_then(|id| self.people.get(id)).is_none()
        {
            self.settings.host = self.people.iter().filter(|person| person.wants_seat).map(Person::id).min();
        }
    }

    pub(super) fn handle_host(
        &mut self,
        from: PersonId,
        message: ClientMessage,
        now: Instant,
    ) -> Result<(), Objection> {
        if self.acting_host().map(Person::id) != Some(from) {
            return Err(Refusal::new(ErrorCode::NotHost, "Only the room's host may do that.").into());
        }
        let settings = &mut self.settings;
        let has_changed = match message {
            ClientMessage::Start => self.start(now)?,
            ClientMessage::Pause { paused: true } => self.begin_pause(from, now)?,
            ClientMessage::Pause { paused: false } => self.change_pause(|pause| pause.end(now))?,
            ClientMessage::Resume => self.change_pause(|pause| pause.count_down(now))?,
            ClientMessage::AddBot { seat, strength } => {
                let seat =
                    seat.or(self.empty_seat()).ok_or_else(|| Objection::ignored("No seat is empty."))?;
                self.set_bot(seat, Some(strength.unwrap_or(self.setup.strength)))?
            }
            ClientMessage::RemoveBot { seat } => self.set_bot(seat, None)?,
            ClientMessage::Kick { seat } => {
                let person = self
                    .people
                    .in_seat(seat)
                    .ok_or_else(|| Objection::ignored("No person has that seat."))?;
                self.kick(person.id(), from)?
            }
            ClientMessage::KickPerson { id } => self.kick(id, from)?,
            ClientMessage::MakeHost { id } => self.make_host(id, from)?,
            ClientMessage::SetMode { mode } => self.choose_mode(&mode, from, now)?,
            ClientMessage::SetRotation { rotation: Rotation::Unknown } => {
                return Err(Objection::bad("A rotation is none, winner_stays or everyone."));
            }
            ClientMessage::SetRotation { rotation } => replace(&mut settings.rotation, rotation) != rotation,
            ClientMessage::SetDropIn { allowed } => replace(&mut settings.drop_in, allowed) != allowed,
            ClientMessage::Lock { locked } => replace(&mut settings.locked, locked) != locked,
            _ => return Err(Objection::bad("This server does not know that type of message.")),
        };
        self.throttle.changed |= has_changed;
        Ok(())
    }

    // Each of these returns whether it changed anything.

    pub(super) fn start(&mut self, now: Instant) -> Result<bool, Objection> {
        if !self.is_between_matches() {
            return Err(Objection::ignored("A match has started already."));
        }
        if !self.has_players() {
            return Err(Objection::ignored("A match needs a person in a seat."));
        }
        if let Some(awaited) = &mut self.awaited_mode {
            awaited.starts = true;
            return Ok(false);
        }
        self.count_down(now);
        Ok(true)
    }

    fn begin_pause(&mut self, by: PersonId, now: Instant) -> Result<bool, Objection> {
        if matches!(&self.phase, PhaseState::Match { pause, .. } if !pause.is_allowed(now)) {
            return Err(Objection::ignored("This match has had all of its three minutes of pause."));
        }
        // A new phase cannot wait to be announced, so it must not begin.
        if self.people.get(by).is_some_and(|host| host.changes.next_token(CHANGES, now) > now) {
            return Err(Objection::ignored("That is too many changes at once. Try again in a moment."));
        }
        self.change_pause(|pause| pause.begin(now))
    }

    fn change_pause(&mut self, change: impl FnOnce(&mut Pause)) -> Result<bool, Objection> {
        let PhaseState::Match { pause, .. } = &mut self.phase else {
            return Err(Objection::ignored("No match is being played."));
        };
        let before = pause.ends_at();
        change(pause);
        Ok(pause.ends_at() != before)
    }

    fn set_bot(&mut self, seat: Seat, bot: Option<Strength>) -> Result<bool, Objection> {
        if self.people.in_seat(seat).is_some() {
            return Err(Objection::ignored("A person has that seat."));
        }
        if !self.is_in_play(seat) {
            return Err(Objection::ignored("That seat is not in play in this mode."));
        }
        Ok(replace(&mut self.bots.strengths[seat.index()], bot) != bot)
    }

    /// Every tab that has the same key goes too, unless that key is also a host's.
    fn kick(&mut self, id: PersonId, by: PersonId) -> Result<bool, Objection> {
        let target = self
            .people
            .get(id)
            .filter(|person| !person.is_operator)
            .ok_or_else(|| Objection::ignored("That person has left already."))?;
        if id == by {
            return Err(Objection::bad("The host leaves, and is not kicked."));
        }
        if self.settings.host == Some(id) {
            return Err(Objection::ignored("That is the room's own host, who is only away."));
        }
        let hosts_keys = [Some(by), self.settings.host].map(|host| self.people.get(host?)?.identity.player);
        let key = target.identity.player.filter(|key| !hosts_keys.contains(&Some(*key)));
        let kicked = || Refusal::new(ErrorCode::Kicked, "The host has removed you from the room.");
        for id in self.shut_out(id, key) {
            let connection = self.people.remove(id).and_then(|person| person.connection());
            self.actions.extend(connection.map(|connection| Action::Dismiss(connection, Some(kicked()))));
        }
        Ok(true)
    }

    /// Refuses the key from now on. Gives this person, and everyone else who has that key.
    pub(super) fn shut_out(&mut self, id: PersonId, key: Option<PlayerId>) -> Vec<PersonId> {
        self.settings.kicked.extend(key);
        if self.settings.kicked.len() > KICKED_KEYS {
            self.settings.kicked.remove(0);
        }
        let is_meant = |person: &&Person| person.id() == id || key.is_some() && person.identity.player == key;
        self.people.iter().filter(is_meant).map(Person::id).collect()
    }

    fn make_host(&mut self, id: PersonId, by: PersonId) -> Result<bool, Objection> {
        if self.settings.host != Some(by) {
            return Err(Objection::ignored("Only the room's own host can hand the role on."));
        }
        if !self.people.get(id).is_some_and(|person| person.is_available() && !person.is_operator) {
            return Err(Objection::ignored("That person is not here now."));
        }
        self.host_held_until = None;
        Ok(self.settings.host.replace(id) != Some(id))
    }
}
