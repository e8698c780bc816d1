//! From version 1 of a stored room to version 2, and from that to the form that is written now.

use super::codec::{RestoreError, damaged};
use super::{form, v1, v2};
use crate::room::hosting::Hosting;
use crate::room::phases::{SavedMatch, SavedPause, SavedPhase};
use crate::room::request::ClientKind;
use crate::room::seating::{Bots, Claim, Identity, SavedPerson, SavedPresence};
use crate::room::setup::{BookedPlayer, RoomBooking, RoomKind, Seeding};
use crate::room::tally::{Holder, Row, Tally};
use crate::secret::{MatchIds, TokenHash};
use brickpong_driver::{Controller, Entry, Journal, SeatTotals, Stay, Stays};
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{PersonId, Rotation, Seat, Tick};
use brickpong_sim::Command;
use std::sync::Arc;
use std::time::Duration;

pub(super) fn setup_from_v1(base: v1::Setup) -> v2::Setup {
    v2::Setup { base, host_key: None, booking: None }
}

/// Everyone is a guest. `drop_in` is the room's default.
pub(super) fn state_from_v1(old: v1::State, journal: &[u8], drop_in: bool) -> v2::State {
    let (bots, bot_wins) =
        (old.seats.each_ref().map(|seat| seat.bot), old.seats.each_ref().map(|seat| seat.bot_wins));
    let mut people: Vec<_> =
        (0..).zip(old.seats).filter_map(|(seat, old)| Some(person_from_v1(old.person?, seat))).collect();
    people.sort_by_key(|person| person.id);
    v2::State {
        people,
        arrivals: old.arrivals,
        bots,
        bot_wins,
        host: None,
        locked: false,
        rotation: v2::Rotation::None,
        drop_in,
        kicked: Vec::new(),
        tally: Vec::new(),
        matches: old.matches,
        next_start: old.next_start,
        phase: match old.phase {
            v1::Phase::Lobby => v2::Phase::Lobby,
            v1::Phase::Results(json) => v2::Phase::Results(json),
            v1::Phase::Countdown => v2::Phase::Countdown,
            v1::Phase::Match(old) => v2::Phase::Match(Box::new(match_from_v1(*old, journal))),
        },
    }
}

fn person_from_v1(old: v1::Person, seat: u8) -> v2::Person {
    v2::Person {
        id: old.number,
        name: old.name,
        player: None,
        token: old.token,
        can_queue: false,
        source: None,
        presence: if old.lost { v2::Presence::Lost } else { v2::Presence::Connected },
        seat: Some(seat),
        wants_seat: true,
        ready: old.ready,
        wins: old.wins,
    }
}

/// Version 1 knew only who had each seat now. The journal tells since when, and the whole score counts as theirs.
fn match_from_v1(old: v1::Match, journal: &[u8]) -> v2::Match {
    let journal =
        Journal::read(Tick(0), journal.iter().copied().take(old.journal_bytes as usize).collect()).ok();
    let joined_at = |number: u8| {
        let is_join = |entry| matches!(entry, Entry::Command(Command::Join { seat, .. }) if seat.index() == usize::from(number));
        let joins = journal.iter().flat_map(Journal::entries).filter(|(_, entry)| is_join(*entry));
        joins.last().map_or(0, |(tick, _)| tick.0)
    };
    let stays = (0..).zip(old.lineup).filter_map(|(seat, occupant)| {
        let (controller, name) = occupant?;
        let controller = match controller {
            v1::Controller::Bot(strength) => v2::Controller::Bot(strength),
            v1::Controller::Person { number, minder } => {
                v2::Controller::Person { id: number, player: None, minder }
            }
        };
        let from = joined_at(seat);
        Some(v2::Stay { seat, controller, name, from, grant: 0, minded: 0, counted_to: from, left: None })
    });
    let mut stays: Vec<_> = stays.collect();
    stays.sort_by_key(|stay| stay.from);
    let (paused, world, journal_bytes) = (old.paused, old.world, old.journal_bytes);
    v2::Match { paused, pause_ms_left: u32::MAX, world, stays, source: None, journal_bytes }
}

pub(super) fn setup_from_v2(v2::Setup { base, host_key, booking }: v2::Setup) -> form::Setup {
    form::Setup {
        kind: match base.kind {
            v1::RoomKind::Created => RoomKind::Created,
            v1::RoomKind::QuickPlay => RoomKind::QuickPlay,
            v1::RoomKind::Instant => RoomKind::Instant,
        },
        mode: base.mode,
        public: base.public,
        physics_hz: base.physics_hz,
        seed: base.seed,
        seeding: Seeding::Unknown,
        fills_with_bots: base.fills_with_bots,
        strength: base.strength.into(),
        match_ids: MatchIds(base.match_ids),
        host_key: host_key.map(TokenHash),
        booking: booking.map(booking_from_v2).map(Arc::new),
    }
}

fn booking_from_v2(old: v2::Booking) -> RoomBooking {
    let player = |(player, name, token): ([u8; 12], _, _)| BookedPlayer {
        player: player.into(),
        name,
        token: TokenHash(token),
        program: false,
    };
    RoomBooking {
        board_seed: None,
        contest: match old.contest {
            v2::Contest::Tournament => ContestKind::Tournament,
            v2::Contest::Ranked => ContestKind::Ranked,
            v2::Contest::Daily => ContestKind::Daily,
        },
        no_show: Duration::from_millis(old.no_show_ms.into()),
        players: old.players.into_iter().map(player).collect(),
    }
}

pub(super) fn state_from_v2(old: v2::State) -> Result<form::State, RestoreError> {
    let kicked = old.kicked.into_iter().map(Into::into).collect();
    let mut hosting = Hosting::new(old.host.map(PersonId), kicked, old.drop_in);
    hosting.locked = old.locked;
    hosting.rotation = match old.rotation {
        v2::Rotation::None => Rotation::None,
        v2::Rotation::WinnerStays => Rotation::WinnerStays,
        v2::Rotation::Everyone => Rotation::Everyone,
    };
    Ok(form::State {
        people: old.people.into_iter().map(person_from_v2).collect::<Result<_, _>>()?,
        arrivals: old.arrivals,
        bots: Bots { strengths: old.bots.map(|bot| bot.map(Into::into)), wins: old.bot_wins },
        hosting,
        expelled: Vec::new(),
        awaited_mode: None,
        tally: Tally(old.tally.into_iter().map(row_from_v2).collect()),
        matches: old.matches,
        next_start: Tick(old.next_start),
        phase: match old.phase {
            v2::Phase::Lobby => SavedPhase::Lobby,
            v2::Phase::Results(json) => SavedPhase::Results(json),
            v2::Phase::Countdown => SavedPhase::Countdown,
            v2::Phase::Match(old) => SavedPhase::Match(SavedMatch {
                pause: old.paused.then_some(SavedPause::Held),
                pause_ms_left: old.pause_ms_left,
                paused_alone_ms: None,
                world: old.world,
                stays: Stays(old.stays.into_iter().map(stay_from_v2).collect::<Result<_, _>>()?),
                source: old.source,
                journal_bytes: old.journal_bytes,
            }),
        },
    })
}

fn person_from_v2(old: v2::Person) -> Result<SavedPerson, RestoreError> {
    Ok(SavedPerson {
        identity: Identity {
            id: PersonId(old.id),
            name: old.name,
            player: old.player.map(Into::into),
            token: TokenHash(old.token),
            client: if old.can_queue { ClientKind::Queueing } else { ClientKind::Seated },
            source: old.source,
            program: false,
        },
        presence: match old.presence {
            v2::Presence::Connected => SavedPresence::Connected,
            v2::Presence::Lost => SavedPresence::Lost,
            v2::Presence::Reserved { ms_left } => SavedPresence::Reserved { ms_left },
        },
        seat: old.seat.map(Seat::try_from).transpose().map_err(damaged)?,
        wants_seat: old.wants_seat,
        ready: old.ready,
        claim: Claim::default(),
        has_missed_a_start: false,
        // Version 2 did not keep who had resigned, but only someone who was sent away has no token.
        has_resigned: TokenHash(old.token) == TokenHash::VOID,
        is_dropping_in: false,
        wins: old.wins,
        form: Default::default(),
    })
}

fn row_from_v2(old: v2::TallyRow) -> Row {
    let holder = match old.holder {
        v2::Holder::Player(player) => Holder::Player(player.into()),
        v2::Holder::Guest(id) => Holder::Guest(PersonId(id)),
    };
    Row {
        holder,
        person: None,
        name: old.name,
        matches: old.matches,
        wins: old.wins,
        points: old.points,
        program: false,
    }
}

fn stay_from_v2(old: v2::Stay) -> Result<Stay, RestoreError> {
    Ok(Stay {
        seat: old.seat.try_into().map_err(damaged)?,
        controller: match old.controller {
            v2::Controller::Bot(strength) => Controller::Bot(strength.into()),
            v2::Controller::Person { id, player, minder } => Controller::Person {
                id: PersonId(id),
                player: player.map(Into::into),
                minder: minder.map(Into::into),
                program: false,
            },
        },
        name: old.name,
        from: old.from,
        grant: old.grant,
        minded: old.minded,
        counted_to: old.counted_to,
        left: old.left.map(|(score, saves, misses)| SeatTotals { score, saves, misses }),
    })
}
