//! The ways in which a client misbehaves, and when it does.

use crate::measurements::Elapsed;
use brickpong_protocol::{ClientMessage, Seat};
use rand::{Rng, RngExt};
use schemars::JsonSchema;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use std::str::FromStr;
use std::time::Duration;

/// A little longer than the server holds a lost seat.
const ABSENCE: Duration = Duration::from_secs(32);
/// Time for a lagging client to read what has piled up.
const LAG_AWAKE: Duration = Duration::from_millis(5);
/// Half of the server's usual limit on messages.
const TOGGLE_PERIOD: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Misbehaviour {
    // Stops reading for 2 to 30 s.
    Stall,
    // Drops the socket without a word, and comes as a new player once the seat has lapsed.
    Vanish,
    // Drops the socket, and takes the seat back within a second.
    Reconnect,
    // Sends what is not the protocol, too much of it, or too fast.
    Rubbish,
    // Reads and writes only at intervals, so that every message waits.
    Lag,
    // Hosts its room, and turns `away`, `ready`, `pause` and a bot on and off, within the rate limit.
    Toggle,
    // Asks for replays, and never reads them.
    Download,
    // Asks for QR codes as fast as they are answered.
    Qr,
    // Opens rooms, takes a seat in each, and keeps them held with no connection.
    Hoard,
    // In a tournament: stays away from its first match, and from half of the others.
    NoShow,
    // In a tournament: enters 2 to 8 s after the start.
    Late,
}

/// A misbehaviour that makes connections of its own, while its client plays on as usual.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flood {
    Downloads,
    QrCodes,
    Rooms,
}

impl Misbehaviour {
    pub(crate) fn needs_tournament(self) -> bool {
        matches!(self, Misbehaviour::NoShow | Misbehaviour::Late)
    }

    pub(crate) fn flood(self) -> Option<Flood> {
        match self {
            Misbehaviour::Download => Some(Flood::Downloads),
            Misbehaviour::Qr => Some(Flood::QrCodes),
            Misbehaviour::Hoard => Some(Flood::Rooms),
            _ => None,
        }
    }

    /// Shortly after the countdown, so that a short run sees it.
    pub(crate) fn first_due(self, joined: Elapsed, rng: &mut impl Rng) -> Elapsed {
        joined + if self == Misbehaviour::Lag { LAG_AWAKE } else { between(3500, 5000, rng) }
    }

    /// The misdeed that follows `done` others, and the time from it to the next. `None` if it does nothing in its room.
    pub(crate) fn misdeed(
        self,
        done: usize,
        lag: Duration,
        rng: &mut impl Rng,
    ) -> Option<(Misdeed, Duration)> {
        let misdeed = match self {
            Misbehaviour::Download | Misbehaviour::Qr | Misbehaviour::Hoard => return None,
            Misbehaviour::NoShow | Misbehaviour::Late => return None,
            Misbehaviour::Lag => return Some((Misdeed::Sleep(lag), LAG_AWAKE)),
            Misbehaviour::Toggle => return Some((Misdeed::Say(toggle(done)), TOGGLE_PERIOD)),
            Misbehaviour::Stall => Misdeed::Sleep(between(2000, 30_000, rng)),
            Misbehaviour::Vanish => Misdeed::Drop { away: ABSENCE, keeps_token: false },
            Misbehaviour::Reconnect => Misdeed::Drop { away: between(0, 1000, rng), keeps_token: true },
            Misbehaviour::Rubbish => Misdeed::Send(rubbish(rng)),
        };
        Some((misdeed, rest(rng)))
    }
}

impl FromStr for Misbehaviour {
    type Err = serde::de::value::Error;

    fn from_str(typed: &str) -> Result<Misbehaviour, Self::Err> {
        Misbehaviour::deserialize(typed.trim().to_ascii_lowercase().into_deserializer())
    }
}

/// One act of a client that misbehaves.
#[derive(Debug, PartialEq)]
pub(crate) enum Misdeed {
    /// Neither reads nor writes.
    Sleep(Duration),
    Drop {
        away: Duration,
        keeps_token: bool,
    },
    Say(ClientMessage),
    Send(Rubbish),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Rubbish {
    Text {
        text: String,
        times: usize,
    },
    Binary(Vec<u8>),
    /// Bytes that are not a WebSocket frame.
    Raw(Vec<u8>),
}

/// The usual time between two misdeeds, and between two rounds of a flood.
pub(crate) fn rest(rng: &mut impl Rng) -> Duration {
    between(2000, 8000, rng)
}

/// Each switch goes on and then off. The bot takes the last seat, which such a client's room leaves empty.
fn toggle(step: usize) -> ClientMessage {
    match step % 8 {
        0 => ClientMessage::Away { away: true },
        1 => ClientMessage::Away { away: false },
        2 => ClientMessage::Unready,
        3 => ClientMessage::Ready,
        4 => ClientMessage::Pause { paused: true },
        5 => ClientMessage::Pause { paused: false },
        6 => ClientMessage::RemoveBot { seat: Seat::BOTTOM },
        _ => ClientMessage::AddBot { seat: Some(Seat::BOTTOM), strength: None },
    }
}

fn rubbish(rng: &mut impl Rng) -> Rubbish {
    let once = |text: &str| Rubbish::Text { text: text.to_owned(), times: 1 };
    match rng.random_range(0..8) {
        0 => once("not JSON"),
        1 => once(r#"{"type":"input","seq":0,"direction":99}"#),
        2 => once(r#"{"type":"input","seq":-1,"target":"left"}"#),
        3 => once(&"[".repeat(500)),
        4 => once(&"x".repeat(100_000)),
        5 => Rubbish::Text { text: r#"{"type":"ping","id":0}"#.to_owned(), times: 1000 },
        6 => Rubbish::Binary((0..64).map(|_| rng.random()).collect()),
        _ => Rubbish::Raw(vec![0xff; 16]),
    }
}

fn between(least_ms: u64, most_ms: u64, rng: &mut impl Rng) -> Duration {
    Duration::from_millis(rng.random_range(least_ms..=most_ms))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::rng;

    #[test]
    fn the_seed_decides_the_misdeeds() {
        let misdeeds = |seed| {
            let mut rng = rng(seed);
            [(); 20].map(|()| Misbehaviour::Rubbish.misdeed(0, Duration::ZERO, &mut rng))
        };
        assert_eq!(misdeeds(1), misdeeds(1));
        assert_ne!(misdeeds(1), misdeeds(2));
    }

    #[test]
    fn a_way_is_read_in_any_case_and_a_wrong_one_is_answered_with_the_list() {
        assert_eq!(" QR".parse(), Ok(Misbehaviour::Qr));
        assert!("sulk".parse::<Misbehaviour>().unwrap_err().to_string().contains("`toggle`"));
    }
}
