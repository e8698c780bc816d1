//! The open rooms, indexed so that no question costs more with more of them.

use crate::limits::LISTED_ROOMS;
use crate::room::RoomKind;
use crate::worker::RoomId;
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::modes::is_mode_id;
use brickpong_protocol::{Phase, RoomCode};
use std::collections::{BTreeSet, HashMap};
use std::ops::Bound::{Excluded, Unbounded};

/// A room's free seats, number and code.
type Vacancy = (usize, u64, RoomCode);

/// `H` is the way to reach a room.
pub(super) struct Directory<H> {
    rooms: HashMap<RoomCode, Entry<H>>,
    /// For each kind and mode, the rooms that quick play may fill: the fullest first, then the oldest.
    vacancies: HashMap<(RoomKind, String), BTreeSet<Vacancy>>,
    /// The public rooms: those with free seats first, then the oldest.
    listed: BTreeSet<(bool, u64, RoomCode)>,
    /// Every room, for the console's pages.
    codes: BTreeSet<RoomCode>,
    population: Population,
    cost: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Population {
    pub(crate) rooms: i64,
    pub(crate) playing_rooms: i64,
    pub(crate) players: i64,
    pub(crate) spectators: i64,
}

pub(super) struct Entry<H> {
    pub(super) handle: H,
    pub(super) number: u64,
    pub(super) kind: RoomKind,
    pub(super) public: bool,
    pub(super) listing: RoomListing,
    /// Requests for a seat that are on their way to the room.
    pub(super) promised: u8,
    /// How many rooms it counts as, for the costliest mode that it has been given.
    pub(super) cost: u32,
}

impl<H> Entry<H> {
    fn free_seats(&self) -> usize {
        self.listing.free_seats().saturating_sub(self.promised).into()
    }
}

impl<H> Directory<H> {
    pub(super) fn new() -> Directory<H> {
        let (rooms, vacancies, listed, codes, population) = Default::default();
        Directory { rooms, vacancies, listed, codes, population, cost: 0 }
    }

    pub(super) fn handle(&self, code: RoomCode) -> Option<&H> {
        self.rooms.get(&code).map(|entry| &entry.handle)
    }

    pub(super) fn handles(&self) -> impl Iterator<Item = &H> {
        self.rooms.values().map(|entry| &entry.handle)
    }

    pub(super) fn handle_mut(&mut self, id: RoomId) -> Option<&mut H> {
        self.rooms.get_mut(&id.code).filter(|entry| entry.number == id.number).map(|entry| &mut entry.handle)
    }

    /// In order of code.
    pub(super) fn after(&self, code: Option<RoomCode>) -> impl Iterator<Item = &Entry<H>> {
        self.codes.range((code.map_or(Unbounded, Excluded), Unbounded)).map(|code| &self.rooms[code])
    }

    pub(super) fn population(&self) -> Population {
        self.population
    }

    /// The sum of the rooms' costs.
    pub(super) fn cost(&self) -> u32 {
        self.cost
    }

    pub(super) fn listings(&self) -> Vec<RoomListing> {
        self.listed.iter().take(LISTED_ROOMS).map(|(.., code)| self.rooms[code].listing.clone()).collect()
    }

    /// The fullest room of this kind and mode that has a seat, which is then counted as taken.
    pub(super) fn promise_seat(&mut self, kind: RoomKind, mode: &str) -> Option<&H> {
        let &(.., code) = self.vacancies.get(&(kind, mode.to_owned()))?.first()?;
        let mut entry = self.remove(code)?;
        entry.promised += 1;
        self.insert(entry);
        self.handle(code)
    }

    pub(super) fn update(&mut self, id: RoomId, listing: RoomListing, kept_promises: u8) {
        if let Some(entry) = self.remove_exactly(id) {
            self.insert(Entry { listing, promised: entry.promised - kept_promises, ..entry });
        }
    }

    pub(super) fn set_public(&mut self, id: RoomId, public: bool) {
        if self.rooms.get(&id.code).is_some_and(|entry| entry.public != public)
            && let Some(entry) = self.remove_exactly(id)
        {
            self.insert(Entry { public, ..entry });
        }
    }

    /// A late word from a room's earlier task must not touch its successor.
    pub(super) fn remove_exactly(&mut self, id: RoomId) -> Option<Entry<H>> {
        self.rooms.get(&id.code).filter(|entry| entry.number == id.number)?;
        self.remove(id.code)
    }

    pub(super) fn insert(&mut self, entry: Entry<H>) {
        self.index(&entry, true);
        self.rooms.insert(entry.listing.code, entry);
    }

    pub(super) fn remove(&mut self, code: RoomCode) -> Option<Entry<H>> {
        self.rooms.remove(&code).inspect(|entry| self.index(entry, false))
    }

    fn index(&mut self, entry: &Entry<H>, present: bool) {
        fn set<T: Ord>(index: &mut BTreeSet<T>, key: T, present: bool) {
            _ = if present { index.insert(key) } else { index.remove(&key) };
        }
        let Entry { number, kind, listing, .. } = entry;
        set(&mut self.codes, listing.code, present);
        if entry.public && !is_mode_id(&listing.mode) && !listing.for_bots {
            set(&mut self.listed, (entry.free_seats() == 0, *number, listing.code), present);
        }
        let is_filled = listing.quick_play || *kind == RoomKind::Instant;
        if is_filled && listing.takes_quick_play() && entry.free_seats() > 0 {
            let key = (*kind, listing.mode.clone());
            let vacancies = self.vacancies.entry(key.clone()).or_default();
            set(vacancies, (entry.free_seats(), *number, listing.code), present);
            if vacancies.is_empty() {
                self.vacancies.remove(&key);
            }
        }
        self.cost = if present { self.cost + entry.cost } else { self.cost - entry.cost };
        let sign = if present { 1 } else { -1 };
        self.population.rooms += sign;
        self.population.playing_rooms += sign * i64::from(listing.phase == Phase::Playing);
        self.population.players += sign * i64::from(listing.players);
        self.population.spectators += sign * i64::from(listing.spectators);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(number: u64) -> RoomId {
        RoomId { code: RoomCode::from_entropy(number), number }
    }

    fn listing(number: u64, players: u8, phase: Phase) -> RoomListing {
        RoomListing {
            code: id(number).code,
            mode: "arena".into(),
            phase,
            players,
            spectators: 0,
            quick_play: true,
            seats: 4,
            for_bots: false,
        }
    }

    fn directory(rooms: &[(RoomKind, u8, Phase)]) -> Directory<u64> {
        let mut directory = Directory::new();
        for (number, &(kind, players, phase)) in (0..).zip(rooms) {
            let (public, listing) = (kind != RoomKind::Created, listing(number, players, phase));
            directory.insert(Entry { handle: number, number, kind, public, listing, promised: 0, cost: 1 });
        }
        directory
    }

    fn promises(directory: &mut Directory<u64>) -> Vec<u64> {
        std::iter::from_fn(|| directory.promise_seat(RoomKind::QuickPlay, "arena").copied()).collect()
    }

    #[test]
    fn quick_play_fills_the_fullest_room_first_and_promises_no_seat_twice() {
        let mut directory = directory(&[
            (RoomKind::QuickPlay, 1, Phase::Lobby),
            (RoomKind::QuickPlay, 3, Phase::Playing),
            (RoomKind::QuickPlay, 3, Phase::Results),
            (RoomKind::Created, 3, Phase::Lobby),
            (RoomKind::Instant, 3, Phase::Playing),
        ]);
        assert_eq!(directory.promise_seat(RoomKind::QuickPlay, "classic"), None);
        assert_eq!(promises(&mut directory), [1, 0, 0, 0]);
        directory.update(id(0), listing(0, 2, Phase::Lobby), 2);
        assert_eq!(promises(&mut directory), [0]);
    }

    #[test]
    fn only_public_rooms_are_listed_and_full_ones_come_last() {
        let rooms = [(RoomKind::QuickPlay, 4), (RoomKind::Created, 1), (RoomKind::QuickPlay, 2)];
        let directory = directory(&rooms.map(|(kind, players)| (kind, players, Phase::Lobby)));
        assert_eq!(directory.listings(), [listing(2, 2, Phase::Lobby), listing(0, 4, Phase::Lobby)]);
    }

    #[test]
    fn a_room_is_removed_whole_and_only_by_its_own_task() {
        let mut directory = directory(&[(RoomKind::QuickPlay, 1, Phase::Playing)]);
        assert!(directory.remove_exactly(RoomId { number: 9, ..id(0) }).is_none());
        assert_eq!(
            directory.population(),
            Population { rooms: 1, playing_rooms: 1, players: 1, spectators: 0 }
        );
        assert!(directory.remove_exactly(id(0)).is_some());
        assert_eq!(directory.population(), Population::default());
        assert!(directory.listings().is_empty() && promises(&mut directory).is_empty());
    }
}
