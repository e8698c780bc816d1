//! Who may use the console, and how often anyone may guess.

use super::token::AdminToken;
use crate::admission::Address;
use crate::rate_limiter::{Rate, RateLimiter};
use parking_lot::Mutex;
use std::time::Instant;
use subtle::ConstantTimeEq;

/// Once an address has used its wrong tries up, its tokens are not even looked at, or guessing could go on. A device
/// that has shown the token before is exempt, so that a stranger at the same address cannot lock it out.
pub(crate) struct Gate {
    token: AdminToken,
    device_mark: String,
    wrong_tries: Mutex<RateLimiter>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Denial {
    Missing,
    Wrong,
    TooManyTries,
}

impl Gate {
    pub(crate) fn new(token: AdminToken, wrong_per_minute: u32) -> Gate {
        let wrong_tries = Mutex::new(RateLimiter::new(Rate::per_minute(wrong_per_minute)));
        Gate { device_mark: token.device_mark(), token, wrong_tries }
    }

    /// What to give a device that has been let in.
    pub(crate) fn device_mark(&self) -> &str {
        &self.device_mark
    }

    pub(crate) fn knows_device(&self, mark: &str) -> bool {
        mark.as_bytes().ct_eq(self.device_mark.as_bytes()).into()
    }

    pub(crate) fn admit(
        &self,
        shown: Option<&[u8]>,
        address: Address,
        is_known_device: bool,
        now: Instant,
    ) -> Result<(), Denial> {
        let shown = shown.ok_or(Denial::Missing)?;
        // Held throughout, so that tries which come together are counted one by one.
        let mut wrong_tries = self.wrong_tries.lock();
        let counted = address.counted().filter(|_| !is_known_device);
        if counted.is_some_and(|ip| wrong_tries.is_empty_for(ip, now)) {
            return Err(Denial::TooManyTries);
        }
        if self.token.is(shown) {
            return Ok(());
        }
        if let Some(ip) = counted {
            wrong_tries.take(ip, now);
        }
        Err(Denial::Wrong)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    const TOKEN: &str = "0123456789abcdef";

    #[test]
    fn guessing_shuts_out_one_address_for_a_while_but_no_known_device() {
        let (gate, now) = (Gate::new(format!("{TOKEN}\n").parse().unwrap(), 2), Instant::now());
        let (guesser, other) = (Address([192, 0, 2, 1].into()), Address([192, 0, 2, 2].into()));
        let (right, wrong) = (Some(TOKEN.as_bytes()), Some(&TOKEN.as_bytes()[1..]));
        for _ in 0..2 {
            assert_eq!(gate.admit(None, guesser, false, now), Err(Denial::Missing));
            assert_eq!(gate.admit(right, guesser, false, now), Ok(()));
            assert_eq!(gate.admit(wrong, guesser, false, now), Err(Denial::Wrong));
        }
        assert_eq!(gate.admit(right, guesser, false, now), Err(Denial::TooManyTries));
        assert_eq!(gate.admit(right, other, false, now), Ok(()));
        assert_eq!(gate.admit(right, guesser, true, now), Ok(()));
        assert_eq!(gate.admit(wrong, guesser, true, now), Err(Denial::Wrong));
        assert_eq!(gate.admit(right, guesser, false, now + Duration::from_secs(30)), Ok(()));
    }
}
