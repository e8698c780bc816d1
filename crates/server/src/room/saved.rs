//! A room as it is stored: its setup, written once, and its state, written at each checkpoint.
//!
//! Each is a version byte and then postcard, which knows fields only by their order. So the types here never
//! change: a new version gets new types, and these stay to read what is stored.

use super::play::Cast;
use super::seats::{Person, Place, Presence, Seats};
use super::{Play, Room, RoomKind, RoomSetup, Stage};
use crate::limits::Limits;
use crate::modes::Modes;
use crate::replay::Journal;
use crate::secret::{MatchIds, TokenHash};
use brickpong_protocol::{RoomCode, SEATS, Strength, Tick};
use brickpong_sim::{PHYSICS_HZ, SIM_VERSION, Setup, World};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

const VERSION: u8 = 1;
/// How long a restored room waits for its players.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum RestoreError {
    #[error("it has format {0}, from a newer version of brickpong")]
    Newer(u8),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

#[derive(Serialize, Deserialize)]
struct SavedSetup {
    kind: RoomKind,
    mode: String,
    public: bool,
    physics_hz: u16,
    seed: u64,
    fills_with_bots: bool,
    strength: Strength,
    match_ids: MatchIds,
}

#[derive(Serialize, Deserialize)]
struct SavedState {
    places: [SavedPlace; SEATS],
    arrivals: u32,
    matches: u32,
    next_start: Tick,
    stage: SavedStage,
}

#[derive(Serialize, Deserialize)]
struct SavedPlace {
    person: Option<SavedPerson>,
    bot: Option<Strength>,
    bot_wins: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedPerson {
    number: u32,
    name: String,
    token: TokenHash,
    lost: bool,
    ready: bool,
    wins: u32,
}

#[derive(Serialize, Deserialize)]
enum SavedStage {
    Lobby,
    /// The `game_over` message, as JSON.
    Results(String),
    Countdown,
    Match(Box<SavedMatch>),
}

#[derive(Serialize, Deserialize)]
struct SavedMatch {
    paused: bool,
    sim_version: u32,
    world: Vec<u8>,
    cast: Cast,
    journal_bytes: u32,
}

impl RoomSetup {
    pub(crate) fn save(&self) -> Vec<u8> {
        let RoomSetup { kind, public, physics_hz, seed, fills_with_bots, strength, match_ids, .. } = *self;
        let mode = self.mode.contents().to_owned();
        encode(&SavedSetup { kind, mode, public, physics_hz, seed, fills_with_bots, strength, match_ids })
    }

    pub(crate) fn restore(saved: &[u8], modes: &Modes) -> Result<RoomSetup, RestoreError> {
        let SavedSetup { kind, mode, public, physics_hz, seed, fills_with_bots, strength, match_ids } =
            decode(saved)?;
        if !PHYSICS_HZ.contains(&physics_hz) {
            return Err(damaged("its tick rate is out of range"));
        }
        let mode = modes.with_contents(&mode).map_err(damaged)?;
        Ok(RoomSetup { kind, mode, public, physics_hz, seed, fills_with_bots, strength, match_ids })
    }
}

impl Room {
    /// Everything but the setup and the match's journal.
    pub(crate) fn save(&self) -> Vec<u8> {
        let stage = match &self.stage {
            Stage::Gathering { result: None, .. } => SavedStage::Lobby,
            Stage::Gathering { result: Some(result), .. } => {
                SavedStage::Results(serde_json::to_string(result).expect("a result is plain data"))
            }
            Stage::Countdown { .. } => SavedStage::Countdown,
            Stage::Match { play, paused } => SavedStage::Match(Box::new(SavedMatch {
                paused: *paused,
                sim_version: SIM_VERSION,
                world: play.world().save(),
                cast: play.cast.clone(),
                journal_bytes: play.journal.bytes().len() as u32,
            })),
        };
        let places = self.seats.places.each_ref().map(SavedPlace::of);
        let Room { matches, next_start, .. } = *self;
        encode(&SavedState { places, arrivals: self.seats.arrivals, matches, next_start, stage })
    }

    /// An empty `state` is that of a room that was never checkpointed.
    pub(crate) fn restore(
        code: RoomCode,
        setup: RoomSetup,
        (state, journal): (&[u8], Vec<u8>),
        limits: &Limits,
        now: Instant,
    ) -> Result<Room, RestoreError> {
        let mut room = Room::new(code, setup, limits, now);
        if state.is_empty() {
            return Ok(room);
        }
        let SavedState { places, arrivals, matches, next_start, stage } = decode(state)?;
        room.seats = Seats { places: places.map(|place| place.restore(now + limits.seat_grace)), arrivals };
        (room.matches, room.next_start) = (matches, next_start);
        room.waits_until = Some(now + PATIENCE);
        match stage {
            SavedStage::Lobby => {}
            SavedStage::Results(json) => {
                let result = Some(serde_json::from_str(&json).map_err(damaged)?);
                room.stage = Stage::Gathering { result, starts_by: None };
            }
            SavedStage::Countdown => room.count_down(now),
            SavedStage::Match(saved) => {
                let paused = saved.paused;
                room.stage =
                    Stage::Match { play: Box::new(saved.restore(room.match_setup(), journal)?), paused };
            }
        }
        room.settle(now);
        Ok(room)
    }
}

impl SavedMatch {
    fn restore(self, setup: Setup, mut journal: Vec<u8>) -> Result<Play, RestoreError> {
        let world = World::restore(setup.mode.clone(), &self.world).map_err(damaged)?;
        // Another simulation would not reach this state from the same causes.
        let leads_here = self.sim_version == SIM_VERSION && journal.len() >= self.journal_bytes as usize;
        journal.truncate(self.journal_bytes as usize);
        let journal = Journal::read(setup.start, journal).ok();
        let journal = journal.filter(|journal| leads_here && journal.last_tick() <= world.tick());
        Ok(Play::resume(setup, world, self.cast, journal))
    }
}

impl SavedPlace {
    fn of(place: &Place) -> SavedPlace {
        let person = place.person.as_ref().and_then(|person| {
            let Person { number, token, ready, wins, .. } = *person;
            Some(SavedPerson {
                number,
                name: person.name.clone(),
                token: token?,
                lost: person.is_lost(),
                ready,
                wins,
            })
        });
        SavedPlace { person, bot: place.bot, bot_wins: place.bot_wins }
    }

    fn restore(self, held_until: Instant) -> Place {
        let person = self.person.map(|SavedPerson { number, name, token, lost, ready, wins }| {
            let presence = if lost { Presence::Lost { held_until } } else { Presence::Awaited };
            Person { number, name, token: Some(token), presence, ready, away: false, wins }
        });
        Place { person, bot: self.bot, bot_wins: self.bot_wins }
    }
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
