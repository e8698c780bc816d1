//! Who a player is: a secret key that the client makes, and the public id that follows from it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;

const ID_BYTES: usize = 12;

/// 32 hexadecimal digits, in either case. It cannot be printed or stored, only turned into its id.
#[derive(Clone, Copy)]
pub struct PlayerKey([u8; 16]);

/// 24 hexadecimal digits. A key gives the same id on every server, and the id tells nothing of the key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct PlayerId([u8; ID_BYTES]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("A player's key is 32 hexadecimal digits.")]
pub struct BadPlayerKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("A player's id is 24 hexadecimal digits.")]
pub struct BadPlayerId;

impl PlayerKey {
    pub fn player_id(&self) -> PlayerId {
        let digest = Sha256::new().chain_update("brickpong player").chain_update(self.0).finalize();
        PlayerId(std::array::from_fn(|index| digest[index]))
    }
}

impl FromStr for PlayerKey {
    type Err = BadPlayerKey;

    fn from_str(text: &str) -> Result<PlayerKey, BadPlayerKey> {
        hex::FromHex::from_hex(text.trim()).map(PlayerKey).map_err(|_| BadPlayerKey)
    }
}

impl fmt::Debug for PlayerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PlayerKey(..)")
    }
}

impl From<[u8; ID_BYTES]> for PlayerId {
    fn from(bytes: [u8; ID_BYTES]) -> PlayerId {
        PlayerId(bytes)
    }
}

impl From<PlayerId> for [u8; ID_BYTES] {
    fn from(id: PlayerId) -> [u8; ID_BYTES] {
        id.0
    }
}

impl FromStr for PlayerId {
    type Err = BadPlayerId;

    fn from_str(text: &str) -> Result<PlayerId, BadPlayerId> {
        hex::FromHex::from_hex(text.trim()).map(PlayerId).map_err(|_| BadPlayerId)
    }
}

impl TryFrom<String> for PlayerId {
    type Error = BadPlayerId;

    fn try_from(text: String) -> Result<PlayerId, BadPlayerId> {
        text.parse()
    }
}

impl From<PlayerId> for String {
    fn from(id: PlayerId) -> String {
        hex::encode(id.0)
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored records hold ids, so this may never change.
    #[test]
    fn a_key_gives_one_id_however_it_is_typed() {
        for key in ["000102030405060708090a0b0c0d0e0f", " 000102030405060708090A0B0C0D0E0F\n"] {
            assert_eq!(key.parse::<PlayerKey>().unwrap().player_id().to_string(), "17d5501ffedb6a889eb8968f");
        }
    }

    #[test]
    fn what_is_not_32_hexadecimal_digits_is_no_key() {
        for key in
            ["", "0f", &"0".repeat(33), &"g".repeat(32), &format!("+{}", "0".repeat(31)), &"é".repeat(16)]
        {
            assert_eq!(key.parse::<PlayerKey>().err(), Some(BadPlayerKey), "{key}");
        }
    }
}
