//! From version 1 of a stored room to version 2.

use super::{v1, v2};
use crate::room::journal::{Entry, Journal};
use brickpong_protocol::Tick;
use brickpong_sim::Command;

pub(super) fn setup(base: v1::Setup) -> v2::Setup {
    v2::Setup { base, host_key: None, booking: None }
}

/// Everyone is a guest. `drop_in` is the room's default.
pub(super) fn state(old: v1::State, journal: &[u8], drop_in: bool) -> v2::State {
    let (bots, bot_wins) =
        (old.seats.each_ref().map(|seat| seat.bot), old.seats.each_ref().map(|seat| seat.bot_wins));
    let mut people: Vec<_> =
        (0..).zip(old.seats).filter_map(|(seat, old)| Some(person(old.person?, seat))).collect();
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
            v1::Phase::Match(old) => v2::Phase::Match(Box::new(running_match(*old, journal))),
        },
    }
}

fn person(old: v1::Person, seat: u8) -> v2::Person {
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
fn running_match(old: v1::Match, journal: &[u8]) -> v2::Match {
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
