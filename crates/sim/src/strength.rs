//! How well a bot plays: a level, of which three have names.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

/// How well a bot plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    Easy,
    #[default]
    Normal,
    Hard,
    /// Clients know only the names, so they are told the [nearest](Strength::nearest_name), with the level beside it.
    Level(BotLevel),
}

/// Only the names, as one plain list of choices, which is the form that the reader of mode files knows.
impl JsonSchema for Strength {
    fn schema_name() -> Cow<'static, str> {
        "Strength".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "description": "How well a bot plays.", "type": "string", "enum": NAMES.map(|(name, _)| name) })
    }
}

/// How well a bot plays, from 1 to 20. `easy` is 8, `normal` 13 and `hard` 18.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u8")]
pub struct BotLevel(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a bot's strength is easy, normal, hard, or a level from 1 to {}", BotLevel::HIGHEST.0)]
pub struct NoSuchStrength;

const NAMES: [(&str, Strength); 3] =
    [("easy", Strength::Easy), ("normal", Strength::Normal), ("hard", Strength::Hard)];

impl Strength {
    pub const fn level(self) -> BotLevel {
        match self {
            Strength::Easy => BotLevel(8),
            Strength::Normal => BotLevel(13),
            Strength::Hard => BotLevel(18),
            Strength::Level(level) => level,
        }
    }

    /// `Easy`, `Normal` or `Hard`.
    pub fn nearest_name(self) -> Strength {
        let distance = |named: &Strength| named.level().0.abs_diff(self.level().0);
        NAMES.into_iter().map(|(_, named)| named).min_by_key(distance).expect("there are names")
    }

    /// The level, unless the strength is given by name.
    pub fn unnamed_level(self) -> Option<BotLevel> {
        if let Strength::Level(level) = self { Some(level) } else { None }
    }
}

impl BotLevel {
    pub const LOWEST: BotLevel = BotLevel(1);
    pub const HIGHEST: BotLevel = BotLevel(20);

    /// The level that is nearest to this number.
    pub fn clamped(number: i32) -> BotLevel {
        BotLevel(number.clamp(BotLevel::LOWEST.0.into(), BotLevel::HIGHEST.0.into()) as u8)
    }

    pub const fn number(self) -> u8 {
        self.0
    }
}

impl TryFrom<u8> for BotLevel {
    type Error = NoSuchStrength;

    fn try_from(number: u8) -> Result<BotLevel, NoSuchStrength> {
        Some(BotLevel::clamped(number.into())).filter(|level| level.0 == number).ok_or(NoSuchStrength)
    }
}

/// A name in any letter case, or a level's number.
impl FromStr for Strength {
    type Err = NoSuchStrength;

    fn from_str(text: &str) -> Result<Strength, NoSuchStrength> {
        match NAMES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            Some((_, named)) => Ok(named),
            None => text.parse::<u8>().map_err(|_| NoSuchStrength)?.try_into().map(Strength::Level),
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMES.into_iter().find(|(_, named)| named == self) {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "{}", self.level().0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strength_is_a_name_or_a_level_in_range() {
        for text in ["easy", "normal", "hard", "1", "20"] {
            assert_eq!(text.parse::<Strength>().unwrap().to_string(), text);
        }
        for text in ["", "0", "21", "-1", "300", "brutal"] {
            assert_eq!(text.parse::<Strength>(), Err(NoSuchStrength), "{text}");
        }
        assert!(serde_json::from_str::<Strength>(r#"{"level":21}"#).is_err());
    }

    #[test]
    fn each_level_is_told_by_the_nearest_name() {
        let name = |number| Strength::Level(BotLevel(number)).nearest_name().to_string();
        assert_eq!([1, 10, 11, 15, 16, 20].map(name), ["easy", "easy", "normal", "normal", "hard", "hard"]);
    }
}
