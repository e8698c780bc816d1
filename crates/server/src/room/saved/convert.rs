//! Between a live room and its stored forms.

use super::v1;
use crate::modes::Modes;
use crate::room::journal::Journal;
use crate::room::live_match::{Controller, Match};
use crate::room::seats::{Person, Presence, SeatState, Seats};
use crate::room::setup::{RoomConfig, RoomKind, RoomSetup};
use crate::room::state::{PhaseState, Room};
use crate::secret::{MatchIds, TokenHash};
use brickpong_protocol::{RoomCode, Tick};
use brickpong_sim::{PHYSICS_HZ, SIM_VERSION, Setup, World};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::time::{Duration, Instant};

const VERSION: u8 = 1;
/// How long a restored room waits for its players.
const RECONNECT_WAIT: Duration = Duration::from_secs(5);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum RestoreError {
    #[error("it has format {0}, from a newer version of brickpong")]
    Newer(u8),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl RoomSetup {
    pub(crate) fn save(&self) -> Vec<u8> {
        encode(&v1::Setup {
            kind: match self.kind {
                RoomKind::Created => v1::RoomKind::Created,
                RoomKind::QuickPlay => v1::RoomKind::QuickPlay,
                RoomKind::Instant => v1::RoomKind::Instant,
            },
            mode: self.mode.contents().to_owned(),
            public: self.public,
            physics_hz: self.physics_hz,
            seed: self.seed,
            fills_with_bots: self.fills_with_bots,
            strength: self.strength.into(),
            match_ids: self.match_ids.0,
        })
    }

    pub(crate) fn restore(saved: &[u8], modes: &Modes) -> Result<RoomSetup, RestoreError> {
        let saved: v1::Setup = decode(saved)?;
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
        })
    }
}

impl Room {
    /// Everything but the setup and the match's journal.
    pub(crate) fn save(&self) -> Vec<u8> {
        let phase = match &self.stage {
            PhaseState::BetweenMatches { result: None, .. } => v1::Phase::Lobby,
            PhaseState::BetweenMatches { result: Some(result), .. } => {
                v1::Phase::Results(serde_json::to_string(result).expect("a result is plain data"))
            }
            PhaseState::Countdown { .. } => v1::Phase::Countdown,
            PhaseState::Match { play, paused } => v1::Phase::Match(Box::new(save_match(play, *paused))),
        };
        encode(&v1::State {
            seats: self.seats.places.each_ref().map(save_seat),
            arrivals: self.seats.arrivals,
            matches: self.matches,
            next_start: self.next_start.0,
            phase,
        })
    }

    /// An empty `state` is that of a room that was never checkpointed.
    pub(crate) fn restore(
        code: RoomCode,
        setup: RoomSetup,
        (state, journal): (&[u8], Vec<u8>),
        config: RoomConfig,
        now: Instant,
    ) -> Result<Room, RestoreError> {
        let mut room = Room::new(code, setup, config, now);
        if state.is_empty() {
            return Ok(room);
        }
        let v1::State { seats, arrivals, matches, next_start, phase } = decode(state)?;
        room.seats =
            Seats { places: seats.map(|seat| restore_seat(seat, now + config.seat_grace)), arrivals };
        (room.matches, room.next_start) = (matches, Tick(next_start));
        room.waits_until = Some(now + RECONNECT_WAIT);
        match phase {
            v1::Phase::Lobby => {}
            v1::Phase::Results(json) => {
                let result = Some(serde_json::from_str(&json).map_err(damaged)?);
                room.stage = PhaseState::BetweenMatches { result, starts_by: None };
            }
            v1::Phase::Countdown => room.count_down(now),
            v1::Phase::Match(saved) => {
                let paused = saved.paused;
                let play = Box::new(restore_match(*saved, room.match_setup(), journal)?);
                room.stage = PhaseState::Match { play, paused };
            }
        }
        room.update(now);
        Ok(room)
    }
}

fn save_match(play: &Match, paused: bool) -> v1::Match {
    let controller = |controller| match controller {
        Controller::Bot(strength) => v1::Controller::Bot(strength.into()),
        Controller::Person { number, minder } => {
            v1::Controller::Person { number, minder: minder.map(Into::into) }
        }
    };
    v1::Match {
        paused,
        sim_version: SIM_VERSION,
        world: play.world().save(),
        lineup: play.lineup.clone().map(|seat| seat.map(|(who, name)| (controller(who), name))),
        journal_bytes: play.journal.bytes().len() as u32,
    }
}

fn restore_match(saved: v1::Match, setup: Setup, mut journal: Vec<u8>) -> Result<Match, RestoreError> {
    let world = World::restore(setup.mode.clone(), &saved.world).map_err(damaged)?;
    // Another simulation would not reach this state from the same entries.
    let leads_here = saved.sim_version == SIM_VERSION && journal.len() >= saved.journal_bytes as usize;
    journal.truncate(saved.journal_bytes as usize);
    let journal = Journal::read(setup.start, journal).ok();
    let journal = journal.filter(|journal| leads_here && journal.last_tick() <= world.tick());
    let controller = |controller| match controller {
        v1::Controller::Bot(strength) => Controller::Bot(strength.into()),
        v1::Controller::Person { number, minder } => {
            Controller::Person { number, minder: minder.map(Into::into) }
        }
    };
    let lineup = saved.lineup.map(|seat| seat.map(|(who, name)| (controller(who), name)));
    Ok(Match::resume(setup, world, lineup, journal))
}

fn save_seat(seat: &SeatState) -> v1::Seat {
    let person = seat.person.as_ref().filter(|person| person.resumable).map(|person| v1::Person {
        number: person.number,
        name: person.name.clone(),
        token: person.token.0,
        lost: person.is_lost() || !person.has_arrived(),
        ready: person.ready,
        wins: person.wins,
    });
    v1::Seat { person, bot: seat.bot.map(Into::into), bot_wins: seat.bot_wins }
}

fn restore_seat(seat: v1::Seat, held_until: Instant) -> SeatState {
    let person = seat.person.map(|v1::Person { number, name, token, lost, ready, wins }| {
        let presence = if lost { Presence::Lost { held_until } } else { Presence::Awaited };
        Person { number, name, token: TokenHash(token), resumable: true, presence, ready, away: false, wins }
    });
    SeatState { person, bot: seat.bot.map(Into::into), bot_wins: seat.bot_wins }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(1024);
    bytes.push(VERSION);
    postcard::to_extend(value, bytes).expect("a saved room is plain data")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, RestoreError> {
    match bytes {
        [VERSION, body @ ..] => postcard::from_bytes(body).map_err(damaged),
        [version, ..] if *version > VERSION => Err(RestoreError::Newer(*version)),
        _ => Err(damaged("it has no version")),
    }
}

fn damaged(cause: impl ToString) -> RestoreError {
    RestoreError::Damaged(cause.to_string())
}
