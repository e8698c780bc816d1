//! What must not be guessed: tokens, host keys, and matches' ids and seeds.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fmt;

/// Takes a place in a room back, or as a host key, the host's role. Only its holder is ever told it.
#[derive(Clone)]
pub(crate) struct Token(String);

/// All that a room keeps of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TokenHash(#[serde(with = "serde_bytes")] pub(crate) [u8; 32]);

impl TokenHash {
    /// That of no token.
    pub(crate) const VOID: TokenHash = TokenHash([0; 32]);
}

impl Token {
    pub(crate) fn random() -> Token {
        Token(hex(rand::random()))
    }

    pub(crate) fn hash(&self) -> TokenHash {
        TokenHash(Sha256::digest(&self.0).into())
    }

    pub(crate) fn reveal(self) -> String {
        self.0
    }
}

impl From<String> for Token {
    fn from(text: String) -> Token {
        Token(text)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

/// A room's source of match ids. A match that is played on from a checkpoint keeps its id, so it is stored once.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct MatchIds(#[serde(with = "serde_bytes")] pub(crate) [u8; 16]);

impl MatchIds {
    pub(crate) fn nth(&self, number: u32) -> String {
        let digest = Sha256::new().chain_update(self.0).chain_update(number.to_le_bytes()).finalize();
        hex(std::array::from_fn(|index| digest[index]))
    }

    /// A seed for that match, which neither an id nor another seed gives away.
    pub(crate) fn nth_seed(&self, number: u32) -> u64 {
        let digest = Sha256::new()
            .chain_update("seed")
            .chain_update(self.0)
            .chain_update(number.to_le_bytes())
            .finalize();
        u64::from_le_bytes(std::array::from_fn(|index| digest[index]))
    }
}

fn hex(bytes: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(bytes))
}
