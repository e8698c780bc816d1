//! Who a room's host is, and what the host has decided.

use super::seating::{Person, Seating};
use crate::limits::KICKED_KEYS;
use brickpong_protocol::{PersonId, PlayerId, Rotation};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Hosting {
    /// Whose role it is. While they are away, someone else acts for them.
    host: Option<PersonId>,
    /// Oldest first.
    kicked: Vec<PlayerId>,
    pub(super) locked: bool,
    /// The keys of those who were in the room when it was locked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    locked_in: Vec<PlayerId>,
    pub(super) rotation: Rotation,
    pub(super) drop_in: bool,
}

impl Hosting {
    pub(super) fn new(host: Option<PersonId>, kicked: Vec<PlayerId>, drop_in: bool) -> Hosting {
        Hosting { host, kicked, drop_in, ..Hosting::default() }
    }

    pub(super) fn host(&self) -> Option<PersonId> {
        self.host
    }

    /// The host, or while the host is away, whichever player came first. So a host who reloads gets the role back.
    pub(super) fn acting_host<'a>(&self, seating: &'a Seating) -> Option<&'a Person> {
        let host = seating.get(self.host?)?;
        let deputies = seating.iter().filter(|person| person.wants_seat() && person.is_available());
        Some(if host.is_available() {
            host
        } else {
            deputies.min_by_key(|person| person.id()).unwrap_or(host)
        })
    }

    /// When the host has gone, the role goes for good to whichever player came first.
    pub(super) fn keep_a_host(&mut self, seating: &Seating) {
        if self.host.and_then(|id| seating.get(id)).is_none() {
            self.host = seating.iter().filter(|person| person.wants_seat()).map(Person::id).min();
        }
    }

    pub(super) fn make_host(&mut self, id: PersonId) {
        self.host = Some(id);
    }

    pub(super) fn set_lock(&mut self, locked: bool, seating: &Seating) {
        if std::mem::replace(&mut self.locked, locked) != locked {
            self.locked_in =
                seating.iter().filter(|_| locked).filter_map(|person| person.identity().player).collect();
        }
    }

    pub(super) fn was_locked_in(&self, player: PlayerId) -> bool {
        self.locked_in.contains(&player)
    }

    pub(super) fn is_kicked(&self, player: PlayerId) -> bool {
        self.kicked.contains(&player)
    }

    pub(super) fn let_back_in(&mut self, key: Option<PlayerId>) {
        self.kicked.retain(|kicked| Some(*kicked) != key);
    }

    /// Refuses the key from now on. Gives this person, and everyone else who has that key.
    pub(super) fn shut_out(
        &mut self,
        id: PersonId,
        key: Option<PlayerId>,
        seating: &Seating,
    ) -> Vec<PersonId> {
        self.kicked.extend(key);
        if self.kicked.len() > KICKED_KEYS {
            self.kicked.remove(0);
        }
        let is_meant =
            |person: &&Person| person.id() == id || key.is_some() && person.identity().player == key;
        seating.iter().filter(is_meant).map(Person::id).collect()
    }
}
