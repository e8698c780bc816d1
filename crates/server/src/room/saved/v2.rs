//! Version 2 of a stored room. Postcard knows variants and fields only by their order, so nothing here changes.

use super::v1;
use brickpong_driver::StoredStrength as Strength;
use serde::Deserialize;

type PlayerId = [u8; 12];

#[derive(Deserialize)]
pub(super) struct Setup {
    pub(super) base: v1::Setup,
    pub(super) host_key: Option<[u8; 32]>,
    pub(super) booking: Option<Booking>,
}

#[derive(Deserialize)]
pub(super) struct Booking {
    pub(super) contest: Contest,
    pub(super) no_show_ms: u32,
    /// Each with their name and the hash of their token.
    pub(super) players: Vec<(PlayerId, String, [u8; 32])>,
}

#[derive(Deserialize)]
pub(super) enum Contest {
    Tournament,
    Ranked,
    Daily,
}

#[derive(Deserialize)]
pub(super) struct State {
    pub(super) people: Vec<Person>,
    pub(super) arrivals: u32,
    pub(super) bots: [Option<Strength>; 4],
    pub(super) bot_wins: [u32; 4],
    pub(super) host: Option<u32>,
    pub(super) locked: bool,
    pub(super) rotation: Rotation,
    pub(super) drop_in: bool,
    pub(super) kicked: Vec<PlayerId>,
    pub(super) tally: Vec<TallyRow>,
    pub(super) matches: u32,
    pub(super) next_start: u32,
    pub(super) phase: Phase,
}

#[derive(Deserialize)]
pub(super) struct Person {
    pub(super) id: u32,
    pub(super) name: String,
    pub(super) player: Option<PlayerId>,
    pub(super) token: [u8; 32],
    pub(super) can_queue: bool,
    pub(super) source: Option<u16>,
    pub(super) presence: Presence,
    pub(super) seat: Option<u8>,
    pub(super) wants_seat: bool,
    pub(super) ready: bool,
    pub(super) wins: u32,
}

#[derive(Deserialize)]
pub(super) enum Presence {
    Connected,
    Lost,
    Reserved { ms_left: u64 },
}

#[derive(Deserialize)]
pub(super) enum Rotation {
    None,
    WinnerStays,
    Everyone,
}

#[derive(Deserialize)]
pub(super) struct TallyRow {
    pub(super) holder: Holder,
    pub(super) name: String,
    pub(super) matches: u32,
    pub(super) wins: u32,
    pub(super) points: i32,
}

#[derive(Deserialize)]
pub(super) enum Holder {
    Player(PlayerId),
    Guest(u32),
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
    pub(super) pause_ms_left: u32,
    pub(super) world: Vec<u8>,
    pub(super) stays: Vec<Stay>,
    pub(super) source: Option<u16>,
    pub(super) journal_bytes: u32,
}

#[derive(Deserialize)]
pub(super) struct Stay {
    pub(super) seat: u8,
    pub(super) controller: Controller,
    pub(super) name: String,
    pub(super) from: u32,
    pub(super) grant: i32,
    pub(super) minded: u32,
    pub(super) counted_to: u32,
    /// The seat's score, saves and misses, if the stay has ended.
    pub(super) left: Option<(i32, u32, u32)>,
}

#[derive(Deserialize)]
pub(super) enum Controller {
    Bot(Strength),
    Person { id: u32, player: Option<PlayerId>, minder: Option<Strength> },
}
