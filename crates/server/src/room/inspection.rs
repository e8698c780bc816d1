//! A room, as an operator sees it.

use super::request::ConnectionId;
use super::seating::Person;
use super::state::Room;
use crate::admission::{Address, Network};
use brickpong_protocol::admin::{RoomDetail, RoomPerson, RoomSummary};
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{PlayerId, Seat};

const NAMES_SHOWN: usize = 8;

/// Who is in a room, for the manager to search without asking its worker.
pub(crate) struct Roster {
    pub(crate) is_listed: bool,
    public: bool,
    contest: Option<ContestKind>,
    /// In lower case. A shared mode has its id as its name, and this is what players read.
    mode_title: Box<str>,
    /// Those with a seat first.
    people: Box<[Member]>,
}

struct Member {
    name: Box<str>,
    player: Option<PlayerId>,
    address: Option<Address>,
    program: bool,
}

/// What an operator has typed, read in each way that it can be.
pub(crate) struct SearchTerm {
    code: String,
    name: String,
    player: Option<PlayerId>,
    network: Option<Network>,
}

impl SearchTerm {
    pub(crate) fn new(typed: &str) -> SearchTerm {
        let code = typed.replace([' ', '-'], "").to_uppercase();
        let code = if code.is_empty() { typed.to_owned() } else { code };
        SearchTerm {
            code,
            name: typed.to_lowercase(),
            player: typed.parse().ok(),
            network: Network::parse(typed),
        }
    }

    /// As a part of a room's code. The empty term is a part of every one.
    pub(crate) fn code(&self) -> &str {
        &self.code
    }

    pub(crate) fn finds(&self, listing: &RoomListing, roster: &Roster) -> bool {
        let finds = |member: &Member| match (self.player, self.network) {
            (Some(player), _) => member.player == Some(player),
            (None, Some(network)) => member.address.is_some_and(|address| network.contains(address)),
            (None, None) => member.name.to_lowercase().contains(&self.name),
        };
        let finds_mode = listing.mode.eq_ignore_ascii_case(&self.name) || *roster.mode_title == self.name;
        listing.code.as_str().contains(&self.code) || finds_mode || roster.people.iter().any(finds)
    }
}

impl Roster {
    /// It names no node.
    pub(crate) fn summary(&self, listing: &RoomListing) -> RoomSummary {
        let names = self.people.iter().filter(|member| !member.name.is_empty());
        RoomSummary {
            code: listing.code,
            mode: listing.mode.clone(),
            phase: listing.phase,
            node: None,
            players: listing.players,
            spectators: listing.spectators,
            seats: listing.seats,
            public: self.public,
            contest: self.contest,
            names: names.take(NAMES_SHOWN).map(|member| member.name.to_string()).collect(),
            programs: self.people.iter().filter(|member| member.program).count() as u32,
            live: true,
        }
    }
}

impl Room {
    pub(crate) fn roster(&self) -> Roster {
        let member = |person: &Person| Member {
            name: person.identity().name.as_str().into(),
            player: person.identity().player,
            address: person.visitor().address,
            program: person.identity().program,
        };
        Roster {
            is_listed: self.is_listed(),
            public: self.setup.is_public(),
            contest: self.setup.contest(),
            mode_title: self.setup.mode.title().to_lowercase().into(),
            people: self.seating.seated().chain(self.seating.unseated()).map(member).collect(),
        }
    }

    /// It names no node.
    pub(crate) fn detail(&self, mut round_trip_ms: impl FnMut(ConnectionId) -> Option<u16>) -> RoomDetail {
        let host = self.hosting.acting_host(&self.seating).map(Person::id);
        let shown = |person: &Person| RoomPerson {
            id: person.id(),
            name: person.identity().name.clone(),
            player: person.identity().player,
            program: person.identity().program,
            seat: person.seat(),
            host: host == Some(person.id()),
            connected: person.connection().is_some() || person.is_available(),
            address: person.visitor().address.map(|address| address.to_string()),
            round_trip_ms: person.connection().and_then(&mut round_trip_ms),
        };
        let has_bot =
            |&seat: &Seat| self.seating.occupant(seat).is_some_and(|occupant| occupant.bot.is_some());
        RoomDetail {
            summary: self.roster().summary(&self.listing()),
            locked: self.hosting.locked,
            people: self.seating.seated().chain(self.seating.unseated()).map(shown).collect(),
            bots: Seat::ALL.into_iter().filter(has_bot).collect(),
        }
    }

    /// For a room that was restored only to be looked at: as it was when it was saved.
    pub(crate) fn saved_detail(mut self) -> RoomDetail {
        self.phases.stop_waiting();
        let mut detail = self.detail(|_| None);
        detail.summary.live = false;
        detail
    }
}
