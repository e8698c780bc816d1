//! What operators' decisions do to a room.

use super::action::Action;
use super::person::{Person, Presence};
use super::state::{PhaseState, Room};
use super::stays::Controller;
use super::tally::Holder;
use crate::admission::Visitor;
use crate::limits::EXPELLED_TOKENS;
use crate::secret::TokenHash;
use brickpong_protocol::{PersonId, Refusal};
use std::time::Instant;

impl Room {
    /// Sends away whoever is banned, and resets the names that are locked.
    pub(crate) fn moderate(&mut self, now: Instant) {
        let people = self.people.iter().filter(|person| !person.is_operator && !person.is_expelled());
        let ban = |person: &Person| {
            Some((person.id(), self.config.moderation.check(person.visitor(), now + self.lag).err()?))
        };
        let banned: Vec<_> = people.filter_map(ban).collect();
        let has_changed = self.reset_names(now) || !banned.is_empty();
        for (id, refusal) in banned {
            self.expel(id, refusal, now);
        }
        if has_changed {
            self.announce_at_once(now);
        }
    }

    /// As a host's kick, but it spares nobody. Gives their name, unless they have left.
    pub(crate) fn kick_for_operator(
        &mut self,
        id: PersonId,
        refusal: &Refusal,
        now: Instant,
    ) -> Option<String> {
        let target = self.people.get(id).filter(|person| !person.is_operator)?.identity.clone();
        for id in self.shut_out(id, target.player) {
            self.expel(id, refusal.clone(), now);
        }
        self.announce_at_once(now);
        Some(target.name)
    }

    /// Refuses a token whose person is banned. It need not come with their key, or still have a place.
    pub(super) fn check_token_for_ban(&self, token: TokenHash, now: Instant) -> Result<(), Refusal> {
        let present = self.people.iter().map(|person| (person.identity.token, person.identity.player));
        let player = present.chain(self.expelled.iter().copied()).find(|(theirs, _)| *theirs == token);
        self.config
            .moderation
            .check(Visitor { address: None, player: player.and_then(|(_, id)| id) }, now + self.lag)
    }

    /// Of everyone in the room, its tally, its match and its last result. Returns whether a name that shows has changed.
    pub(super) fn reset_names(&mut self, now: Instant) -> bool {
        if !self.config.moderation.locks_any_name() {
            return false;
        }
        let reset = |player, name: &mut String| {
            self.config
                .moderation
                .imposed_name(player, name, now + self.lag)
                .map(|imposed| *name = imposed)
                .is_some()
        };
        let mut has_changed = false;
        for identity in self.people.iter_mut().map(|person| &mut person.identity) {
            has_changed |= reset(identity.player, &mut identity.name);
        }
        for row in &mut self.tally.0 {
            let player = if let Holder::Player(player) = row.holder { Some(player) } else { None };
            has_changed |= reset(player, &mut row.name);
        }
        if let PhaseState::BetweenMatches { result: Some(result), .. } | PhaseState::Saving { result, .. } =
            &mut self.phase
        {
            for stay in result.participants.iter_mut().filter(|stay| !stay.bot) {
                if reset(stay.player, &mut stay.name) && !stay.left {
                    result.names[stay.seat.index()] = Some(stay.name.clone());
                }
            }
        }
        if let PhaseState::Match { current, .. } = &mut self.phase {
            for stay in &mut current.stays.0 {
                if let Controller::Person { player, .. } = stay.controller {
                    reset(player, &mut stay.name);
                }
            }
        }
        has_changed
    }

    fn expel(&mut self, id: PersonId, refusal: Refusal, now: Instant) {
        let awaits_match = self.awaits_booked_match();
        let Some(person) = self.people.get_mut(id) else { return };
        self.actions.extend(person.connection().map(|connection| Action::Dismiss(connection, Some(refusal))));
        if self.expelled.len() == EXPELLED_TOKENS {
            self.expelled.remove(0);
        }
        self.expelled.push((person.identity.token, person.identity.player));
        if awaits_match && person.seat.is_some() {
            // The result must have them, as having left.
            (person.presence, person.shown_token) = (Presence::Lost { held_until: now }, None);
            (person.ready, person.has_resigned, person.identity.token) = (true, true, TokenHash::VOID);
        } else {
            self.people.remove(id);
        }
    }
}
