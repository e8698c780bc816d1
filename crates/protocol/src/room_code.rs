//! Room codes, made to be read aloud.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// No vowels, so that no code is a word; no digits, and no N, which sounds like M.
const LETTERS: &[u8] = b"BCDFGHJKLMPQRSTVWXZ";
const LENGTH: usize = 6;

/// Six letters. Read in any letter case, with spaces and dashes ignored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct RoomCode([u8; LENGTH]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("A room code is {LENGTH} letters.")]
pub struct BadRoomCode;

impl RoomCode {
    /// The code that these random bits pick.
    pub fn from_entropy(mut bits: u64) -> RoomCode {
        let base = LETTERS.len() as u64;
        RoomCode(std::array::from_fn(|_| {
            let letter = LETTERS[(bits % base) as usize];
            bits /= base;
            letter
        }))
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("a code is ASCII")
    }
}

impl FromStr for RoomCode {
    type Err = BadRoomCode;

    fn from_str(typed: &str) -> Result<RoomCode, BadRoomCode> {
        let mut letters = typed.chars().filter(|c| !c.is_whitespace() && *c != '-');
        let mut code = [0; LENGTH];
        for place in &mut code {
            let letter = letters.next().filter(char::is_ascii_alphabetic).ok_or(BadRoomCode)?;
            *place = letter.to_ascii_uppercase() as u8;
        }
        letters.next().map_or(Ok(RoomCode(code)), |_| Err(BadRoomCode))
    }
}

impl TryFrom<String> for RoomCode {
    type Error = BadRoomCode;

    fn try_from(typed: String) -> Result<RoomCode, BadRoomCode> {
        typed.parse()
    }
}

impl From<RoomCode> for String {
    fn from(code: RoomCode) -> String {
        code.as_str().to_owned()
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_as_people_type_it() {
        for typed in ["BCDFGH", "bcdfgh", " bcd fgh\n", "Bcd-Fgh", "BCD\u{a0}FGH"] {
            assert_eq!(typed.parse::<RoomCode>().unwrap().as_str(), "BCDFGH");
        }
    }

    #[test]
    fn what_is_not_six_letters_is_refused() {
        for typed in ["", "BCDFG", "BCDFGHJ", "BCDFG1", "BCDFGÉ"] {
            assert_eq!(typed.parse::<RoomCode>(), Err(BadRoomCode), "{typed}");
        }
    }

    #[test]
    fn entropy_fills_every_place() {
        assert_eq!(RoomCode::from_entropy(1 + 2 * 19 + 18 * 19u64.pow(5)).as_str(), "CDBBBZ");
    }
}
