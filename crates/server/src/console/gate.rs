//! The secret that opens the console, who may use it, and how often anyone may guess.

use crate::admission::{Address, Budget};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};
use subtle::ConstantTimeEq;
use tokio::time::sleep;

const LOOPBACK_TURN: Duration = Duration::from_millis(100);

/// Once an address has used its wrong tries up, its tokens are not even looked at, or guessing could go on. A device
/// that has shown the token before is exempt, so that a stranger at the same address cannot lock it out.
///
/// Behind a proxy that hides its clients, loopback is everyone. So it is not shut out, but its tries take turns.
pub(crate) struct Gate {
    token: AdminToken,
    device_mark: String,
    wrong_tries: Mutex<Budget>,
    loopback_turns: tokio::sync::Mutex<()>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Denial {
    Missing,
    Wrong,
    TooManyTries,
}

impl Gate {
    pub(crate) fn new(token: AdminToken, wrong_per_minute: u32) -> Gate {
        let wrong_tries = Mutex::new(Budget::per_minute(wrong_per_minute, "try", "wrong tokens"));
        Gate { device_mark: token.device_mark(), token, wrong_tries, loopback_turns: Default::default() }
    }

    /// The mark that a device gets once it has shown the token, which exempts it from the limit on wrong tries.
    pub(crate) fn device_mark(&self) -> &str {
        &self.device_mark
    }

    pub(crate) fn knows_device(&self, mark: &str) -> bool {
        mark.as_bytes().ct_eq(self.device_mark.as_bytes()).into()
    }

    pub(crate) async fn admit(
        &self,
        shown: Option<&[u8]>,
        address: Address,
        is_known_device: bool,
    ) -> Result<(), Denial> {
        let shown = shown.ok_or(Denial::Missing)?;
        // A local client is counted too.
        let address = Address::Remote(address.ip());
        match self.judge(shown, Some(address).filter(|_| !is_known_device), Instant::now()) {
            Err(Denial::TooManyTries) if address.ip().is_loopback() => {
                let _turn = self.loopback_turns.lock().await;
                sleep(LOOPBACK_TURN).await;
                self.token.is(shown).then_some(()).ok_or(Denial::TooManyTries)
            }
            verdict => verdict,
        }
    }

    /// A wrong token counts against the address, if one is given.
    fn judge(&self, shown: &[u8], address: Option<Address>, now: Instant) -> Result<(), Denial> {
        // Held throughout, so that tries which come together are counted one by one.
        let wrong_tries = self.wrong_tries.lock();
        if address.is_some_and(|address| wrong_tries.check(address, now).is_err()) {
            return Err(Denial::TooManyTries);
        }
        if self.token.is(shown) {
            return Ok(());
        }
        if let Some(address) = address {
            wrong_tries.charge(address, 1, now);
        }
        Err(Denial::Wrong)
    }
}

/// Even a token of hexadecimal digits has 64 bits at this length.
const SHORTEST: usize = 16;
/// The live view sends the token in hexadecimal, and that must still fit in a request's head.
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

    /// A value that shows that its holder once knew the token, but opens nothing. It is the same on every node.
    pub(super) fn device_mark(&self) -> String {
        hex::encode(Sha256::new().chain_update("brickpong console device").chain_update(self.0).finalize())
    }
}

impl fmt::Debug for AdminToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AdminToken(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOKEN: &str = "0123456789abcdef";
    const RIGHT: &[u8] = TOKEN.as_bytes();

    fn gate() -> Gate {
        Gate::new(format!("{TOKEN}\n").parse().unwrap(), 2)
    }

    #[test]
    fn guessing_shuts_out_one_address_for_a_while_but_no_known_device() {
        let (gate, now) = (gate(), Instant::now());
        let [guesser, other] = [1, 2].map(|host| Some(Address::Remote([192, 0, 2, host].into())));
        for _ in 0..2 {
            assert_eq!(gate.judge(RIGHT, guesser, now), Ok(()));
            assert_eq!(gate.judge(&RIGHT[1..], guesser, now), Err(Denial::Wrong));
        }
        assert_eq!(gate.judge(RIGHT, guesser, now), Err(Denial::TooManyTries));
        assert_eq!((gate.judge(RIGHT, other, now), gate.judge(RIGHT, None, now)), (Ok(()), Ok(())));
        assert_eq!(gate.judge(RIGHT, guesser, now + Duration::from_secs(30)), Ok(()));
    }

    #[tokio::test]
    async fn past_the_limit_loopback_takes_turns_and_is_not_shut_out() {
        let (gate, loopback) = (gate(), Address::Local);
        for denial in [Denial::Wrong, Denial::Wrong, Denial::TooManyTries] {
            assert_eq!(gate.admit(Some(b"guess"), loopback, false).await, Err(denial));
        }
        let (turn, mut right) =
            (gate.loopback_turns.lock().await, Box::pin(gate.admit(Some(RIGHT), loopback, false)));
        assert_eq!(futures_util::FutureExt::now_or_never(&mut right), None);
        drop(turn);
        assert_eq!(right.await, Ok(()));
    }
}
