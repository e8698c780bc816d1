//! The secret that opens the console.

use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;
use subtle::ConstantTimeEq;

/// Even of hexadecimal digits, that is 64 bits.
const SHORTEST: usize = 16;
/// As hexadecimal digits it must still fit a request's head.
const LONGEST: usize = 256;

/// From 16 to 256 printable ASCII characters. White space around them is ignored. Only its digest is kept.
#[derive(Clone)]
pub struct AdminToken([u8; 32]);

/// Why a text cannot be the token. It never repeats the text.
#[derive(Debug, thiserror::Error)]
pub enum BadAdminToken {
    #[error("it is too short: give at least {SHORTEST} characters, such as those of `openssl rand -hex 16`")]
    TooShort,
    #[error("it is too long: give at most {LONGEST} characters")]
    TooLong,
    #[error("it has a character that a header cannot carry: use only ASCII letters, digits and signs")]
    NotAscii,
}

impl FromStr for AdminToken {
    type Err = BadAdminToken;

    fn from_str(text: &str) -> Result<AdminToken, BadAdminToken> {
        match text.trim() {
            token if !token.bytes().all(|byte| matches!(byte, b' '..=b'~')) => Err(BadAdminToken::NotAscii),
            token if token.len() < SHORTEST => Err(BadAdminToken::TooShort),
            token if token.len() > LONGEST => Err(BadAdminToken::TooLong),
            token => Ok(AdminToken(Sha256::digest(token).into())),
        }
    }
}

impl AdminToken {
    /// Digests are compared, in constant time, so that not even the token's length shows.
    pub(super) fn is(&self, shown: &[u8]) -> bool {
        Sha256::digest(shown.trim_ascii()).ct_eq(&self.0).into()
    }

    /// Shows that its holder once knew the token, and opens nothing. Every node makes the same.
    pub(super) fn device_mark(&self) -> String {
        hex::encode(Sha256::new().chain_update("brickpong console device").chain_update(self.0).finalize())
    }
}

impl fmt::Debug for AdminToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AdminToken(..)")
    }
}
