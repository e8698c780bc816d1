//! Values that a mode file writes in a way of its own, and the limits that several of its parts share.

use crate::SEATS;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;

/// In characters.
pub(crate) const LONGEST_NAME: usize = 40;

pub(crate) const MOST_LEVELS: usize = 16;

/// Along a wall.
pub(crate) const MOST_CELLS: usize = 32;

/// A number that may have a fraction, kept in thousandths so that no float reaches a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(from = "f64", into = "f64")]
pub(crate) struct Decimal(pub u32);

impl Decimal {
    pub(crate) const fn whole(number: u32) -> Decimal {
        Decimal(number * 1000)
    }
}

impl From<f64> for Decimal {
    fn from(number: f64) -> Decimal {
        Decimal((number * 1000.0).round() as u32)
    }
}

impl From<Decimal> for f64 {
    fn from(number: Decimal) -> f64 {
        f64::from(number.0) / 1000.0
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(f)
    }
}

/// Points paid for an event. A negative number is a cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Points(#[schemars(range(min = -100_000, max = 100_000))] pub i32);

/// One number, or one each for one, two, three and four players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum ByPlayers<const MOST: u32> {
    Same(u32),
    Each([u32; SEATS]),
}

/// How many bricks, or levels, a target needs.
pub(crate) type Count = ByPlayers<100_000>;

impl<const MOST: u32> ByPlayers<MOST> {
    pub(crate) fn highest(self) -> u32 {
        (1..=SEATS).map(|players| self.with(players)).fold(0, u32::max)
    }

    pub(crate) fn with(self, players: usize) -> u32 {
        match self {
            ByPlayers::Same(number) => number,
            ByPlayers::Each(numbers) => numbers[players.clamp(1, SEATS) - 1],
        }
    }
}

impl<const MOST: u32> JsonSchema for ByPlayers<MOST> {
    fn schema_name() -> Cow<'static, str> {
        format!("ByPlayersUpTo{MOST}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": ["integer", "array"],
            "minimum": 1,
            "maximum": MOST,
            "items": { "type": "integer", "minimum": 1, "maximum": MOST },
            "minItems": SEATS,
            "maxItems": SEATS,
        })
    }
}

/// The seats of one side: 0 right, 1 top, 2 left, 3 bottom.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Side(#[schemars(length(min = 1, max = SEATS), inner(range(min = 0, max = 3)))] pub Vec<u8>);

/// A map as one text, or as a list of rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum MapText {
    Text(String),
    Rows(Vec<String>),
}

impl MapText {
    pub(crate) fn lines(&self) -> Vec<&str> {
        match self {
            MapText::Text(text) => text.lines().collect(),
            MapText::Rows(rows) => rows.iter().map(String::as_str).collect(),
        }
    }
}

impl JsonSchema for MapText {
    fn schema_name() -> Cow<'static, str> {
        "Map".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "array"], "items": { "type": "string" }, "maxItems": 100 })
    }
}
