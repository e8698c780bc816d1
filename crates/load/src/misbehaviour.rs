//! The ways in which a client misbehaves, and when it does.

use crate::elapsed::Elapsed;
use rand::{Rng, RngExt};
use serde::Serialize;
use std::str::FromStr;
use std::time::Duration;

/// A little longer than the server holds a lost seat.
const ABSENCE: Duration = Duration::from_secs(32);
/// Time for a lagging client to read what has piled up.
const LAG_AWAKE: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Misbehaviour {
    /// Stops reading for 2 to 30 s.
    Stall,
    /// Drops the socket without a word, and comes as a new player once the seat has lapsed.
    Vanish,
    /// Drops the socket, and takes the seat back within a second.
    Reconnect,
    /// Sends what is not the protocol, too much of it, or too fast.
    Rubbish,
    /// Reads and writes only at intervals, so that every message waits.
    Lag,
}

impl Misbehaviour {
    pub const ALL: &[Misbehaviour] = &[Self::Stall, Self::Vanish, Self::Reconnect, Self::Rubbish, Self::Lag];

    /// Shortly after the countdown, so that a short run sees it.
    pub(crate) fn first_due(self, joined: Elapsed, rng: &mut impl Rng) -> Elapsed {
        joined + if self == Misbehaviour::Lag { LAG_AWAKE } else { between(3500, 5000, rng) }
    }

    /// The next misdeed, and the time from it to the one after.
    pub(crate) fn misdeed(self, lag: Duration, rng: &mut impl Rng) -> (Misdeed, Duration) {
        let misdeed = match self {
            Misbehaviour::Lag => return (Misdeed::Sleep(lag), LAG_AWAKE),
            Misbehaviour::Stall => Misdeed::Sleep(between(2000, 30_000, rng)),
            Misbehaviour::Vanish => Misdeed::Drop { away: ABSENCE, keeps_token: false },
            Misbehaviour::Reconnect => Misdeed::Drop { away: between(0, 1000, rng), keeps_token: true },
            Misbehaviour::Rubbish => Misdeed::Send(rubbish(rng)),
        };
        (misdeed, between(2000, 8000, rng))
    }
}

impl FromStr for Misbehaviour {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Misbehaviour, Self::Err> {
        match typed.trim().to_ascii_lowercase().as_str() {
            "stall" => Ok(Misbehaviour::Stall),
            "vanish" => Ok(Misbehaviour::Vanish),
            "reconnect" => Ok(Misbehaviour::Reconnect),
            "rubbish" => Ok(Misbehaviour::Rubbish),
            "lag" => Ok(Misbehaviour::Lag),
            _ => Err("the ways to misbehave are stall, vanish, reconnect, rubbish and lag"),
        }
    }
}

/// One act of a client that misbehaves.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Misdeed {
    /// Neither reads nor writes.
    Sleep(Duration),
    Drop {
        away: Duration,
        keeps_token: bool,
    },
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
            [(); 20].map(|()| Misbehaviour::Rubbish.misdeed(Duration::ZERO, &mut rng))
        };
        assert_eq!(misdeeds(1), misdeeds(1));
        assert_ne!(misdeeds(1), misdeeds(2));
    }

    #[test]
    fn each_way_is_read_by_the_name_that_reports_give_it() {
        for way in Misbehaviour::ALL {
            assert_eq!(serde_json::to_value(way).unwrap().as_str().unwrap().parse(), Ok(*way));
        }
        assert!("sulk".parse::<Misbehaviour>().is_err());
    }
}
