//! From a stored room to a live one.

use super::codec::{RestoreError, damaged, decode};
use super::{upgrade, v1, v2};
use crate::modes::Modes;
use crate::room::booking::{BookedPlayer, RoomBooking};
use crate::room::bots::Bots;
use crate::room::journal::Journal;
use crate::room::live_match::Match;
use crate::room::pause::Pause;
use crate::room::people::People;
use crate::room::person::{ClientKind, Identity, Person, Presence};
use crate::room::setup::{RoomConfig, RoomKind, RoomSetup};
use crate::room::state::{HostSettings, PhaseState, Room};
use crate::room::stays::{Controller, SeatTotals, Stay, Stays};
use crate::room::tally::{Holder, Row, Tally};
use crate::secret::{MatchIds, TokenHash};
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{PersonId, RoomCode, Rotation, Seat, Tick};
use brickpong_sim::{PHYSICS_HZ, Setup, World};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a restored room waits for its players.
const RECONNECT_WAIT: Duration = Duration::from_secs(5);
/// No flag takes a longer time.
const LONGEST_RESERVATION: Duration = Duration::from_hours(24);

impl RoomSetup {
    pub(crate) fn restore(saved: &[u8], modes: &Modes) -> Result<RoomSetup, RestoreError> {
        let v2::Setup { base: saved, host_key, booking: booked } = decode(saved, upgrade::setup)?;
        if !PHYSICS_HZ.contains(&saved.physics_hz) {
            return Err(damaged("its tick rate is out of range"));
        }
        Ok(RoomSetup {
            kind: match saved.kind {
                v1::RoomKind::Created => RoomKind::Created,
                v1::RoomKind::QuickPlay => RoomKind::QuickPlay,
                v1::RoomKind::Instant => RoomKind::Instant,
            },
            mode: modes.with_contents(&saved.mode).map_err(damaged)?,
            public: saved.public,
            physics_hz: saved.physics_hz,
            seed: saved.seed,
            fills_with_bots: saved.fills_with_bots,
            strength: saved.strength.into(),
            match_ids: MatchIds(saved.match_ids),
            host_key: host_key.map(TokenHash),
            booking: booked.map(booking).map(Arc::new),
        })
    }
}

impl Room {
    /// An empty `state` is that of a room that was never checkpointed. Each grace period starts afresh.
    pub(crate) fn restore(
        code: RoomCode,
        setup: RoomSetup,
        (state, journal): (&[u8], Vec<u8>),
        config: Arc<RoomConfig>,
        now: Instant,
    ) -> Result<Room, RestoreError> {
        let (held_until, kept_until) = (now + config.seat_grace, now + config.room_grace);
        let mut room = Room::new(code, setup, config, now);
        if state.is_empty() {
            return Ok(room);
        }
        let saved: v2::State = decode(state, |old| upgrade::state(old, &journal, room.settings.drop_in))?;
        let people = saved.people.into_iter().map(|each| person(each, held_until, now));
        room.people = People::new(people.collect::<Result<_, _>>()?, saved.arrivals);
        room.bots = Bots { strengths: saved.bots.map(|bot| bot.map(Into::into)), wins: saved.bot_wins };
        room.settings = HostSettings {
            host: saved.host.map(PersonId),
            locked: saved.locked,
            rotation: match saved.rotation {
                v2::Rotation::None => Rotation::None,
                v2::Rotation::WinnerStays => Rotation::WinnerStays,
                v2::Rotation::Everyone => Rotation::Everyone,
            },
            drop_in: saved.drop_in,
            kicked: saved.kicked.into_iter().map(Into::into).collect(),
        };
        room.tally = Tally(saved.tally.into_iter().map(tally_row).collect());
        (room.matches, room.next_start) = (saved.matches, Tick(saved.next_start));
        (room.waits_until, room.host_held_until) = (Some(now + RECONNECT_WAIT), Some(kept_until));
        room.kept_until = kept_until;
        match saved.phase {
            v2::Phase::Lobby => {}
            v2::Phase::Results(json) => {
                let result = Some(serde_json::from_str(&json).map_err(damaged)?);
                room.phase = PhaseState::BetweenMatches { result, starts_by: None };
            }
            v2::Phase::Countdown => room.count_down(now),
            v2::Phase::Match(saved) => room.phase = current_match(*saved, room.match_setup(), journal, now)?,
        }
        room.handle_timeout(now);
        Ok(room)
    }
}

fn booking(saved: v2::Booking) -> RoomBooking {
    let player = |(player, name, token): ([u8; 12], _, _)| BookedPlayer {
        player: player.into(),
        name,
        token: TokenHash(token),
    };
    RoomBooking {
        contest: match saved.contest {
            v2::Contest::Tournament => ContestKind::Tournament,
            v2::Contest::Ranked => ContestKind::Ranked,
            v2::Contest::Daily => ContestKind::Daily,
        },
        no_show: Duration::from_millis(saved.no_show_ms.into()),
        players: saved.players.into_iter().map(player).collect(),
    }
}

fn person(saved: v2::Person, held_until: Instant, now: Instant) -> Result<Person, RestoreError> {
    let identity = Identity {
        id: PersonId(saved.id),
        name: saved.name,
        player: saved.player.map(Into::into),
        token: TokenHash(saved.token),
        client: if saved.can_queue { ClientKind::Queueing } else { ClientKind::Seated },
        source: saved.source,
    };
    let presence = match saved.presence {
        v2::Presence::Connected => Presence::Reconnecting,
        v2::Presence::Lost => Presence::Lost { held_until },
        v2::Presence::Reserved { ms_left } => {
            Presence::Reserved { held_until: now + Duration::from_millis(ms_left).min(LONGEST_RESERVATION) }
        }
    };
    let seat = saved.seat.map(Seat::try_from).transpose().map_err(damaged)?;
    let v2::Person { wants_seat, ready, wins, .. } = saved;
    Ok(Person { seat, wants_seat, ready, wins, ..Person::new(identity, presence, now) })
}

fn tally_row(saved: v2::TallyRow) -> Row {
    let holder = match saved.holder {
        v2::Holder::Player(player) => Holder::Player(player.into()),
        v2::Holder::Guest(id) => Holder::Guest(PersonId(id)),
    };
    Row { holder, name: saved.name, matches: saved.matches, wins: saved.wins, points: saved.points }
}

fn current_match(
    saved: v2::Match,
    mut setup: Setup,
    mut journal: Vec<u8>,
    now: Instant,
) -> Result<PhaseState, RestoreError> {
    let world = World::restore(setup.mode.clone(), &saved.world).map_err(damaged)?;
    setup.sim_version = world.sim_version();
    let is_whole = journal.len() >= saved.journal_bytes as usize;
    journal.truncate(saved.journal_bytes as usize);
    let journal = Journal::read(setup.start, journal).ok();
    let journal = journal.filter(|journal| is_whole && journal.last_tick() <= world.tick());
    let stays = Stays(saved.stays.into_iter().map(stay).collect::<Result<_, _>>()?);
    let mut current = Match::resume(setup, world, stays, journal);
    current.source = saved.source;
    if !current.is_consistent() {
        return Err(damaged("its players are not those of its match"));
    }
    let mut pause = Pause::new(Duration::from_millis(saved.pause_ms_left.into()));
    if saved.paused {
        pause.begin(now);
    }
    Ok(PhaseState::Match { current, pause })
}

fn stay(saved: v2::Stay) -> Result<Stay, RestoreError> {
    Ok(Stay {
        seat: saved.seat.try_into().map_err(damaged)?,
        controller: match saved.controller {
            v2::Controller::Bot(strength) => Controller::Bot(strength.into()),
            v2::Controller::Person { id, player, minder } => Controller::Person {
                id: PersonId(id),
                player: player.map(Into::into),
                minder: minder.map(Into::into),
            },
        },
        name: saved.name,
        from: saved.from,
        grant: saved.grant,
        minded: saved.minded,
        counted_to: saved.counted_to,
        left: saved.left.map(|(score, saves, misses)| SeatTotals { score, saves, misses }),
    })
}
