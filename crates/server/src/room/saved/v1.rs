//! Version 1 of a stored room. Postcard knows variants and fields only by their order, so nothing here changes.

use brickpong_driver::StoredStrength as Strength;
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Setup {
    pub(super) kind: RoomKind,
    pub(super) mode: String,
    pub(super) public: bool,
    pub(super) physics_hz: u16,
    pub(super) seed: u64,
    pub(super) fills_with_bots: bool,
    pub(super) strength: Strength,
    pub(super) match_ids: [u8; 16],
}

#[derive(Deserialize)]
pub(super) struct State {
    pub(super) seats: [Seat; 4],
    pub(super) arrivals: u32,
    pub(super) matches: u32,
    pub(super) next_start: u32,
    pub(super) phase: Phase,
}

#[derive(Deserialize)]
pub(super) struct Seat {
    pub(super) person: Option<Person>,
    pub(super) bot: Option<Strength>,
    pub(super) bot_wins: u32,
}

#[derive(Deserialize)]
pub(super) struct Person {
    pub(super) number: u32,
    pub(super) name: String,
    pub(super) token: [u8; 32],
    pub(super) lost: bool,
    pub(super) ready: bool,
    pub(super) wins: u32,
}

#[derive(Deserialize)]
pub(super) enum Phase {
    Lobby,
    /// The `game_over` message, as JSON.
    Results(String),
    Countdown,
    Match(Box<Match>),
}

#[derive(Deserialize)]
pub(super) struct Match {
    pub(super) paused: bool,
    _sim_version: u32,
    pub(super) world: Vec<u8>,
    pub(super) lineup: [Option<(Controller, String)>; 4],
    pub(super) journal_bytes: u32,
}

#[derive(Deserialize)]
pub(super) enum RoomKind {
    Created,
    QuickPlay,
    Instant,
}

#[derive(Deserialize)]
pub(super) enum Controller {
    Bot(Strength),
    Person { number: u32, minder: Option<Strength> },
}
