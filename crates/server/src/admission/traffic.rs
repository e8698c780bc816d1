//! The limit on the bytes that one address sends and is sent.

use super::address::Address;
use super::budget::Budget;
use crate::rate_limiter::Rate;
use brickpong_protocol::Refusal;
use std::time::Instant;

const KIB: usize = 1 << 10;
/// Everyone at a LAN party may open the page in the same moment.
const BURST_SECONDS: u64 = 10;
/// A socket pays for this much ahead, so that a worker seldom takes the budget's lock.
const PREPAID_BYTES: usize = 16 * KIB;

/// A [`Budget`] in bytes.
pub(crate) struct Traffic(Budget);

/// One socket's account.
pub(crate) struct Meter {
    pub(crate) address: Address,
    /// Bytes that are paid for and not yet used.
    credit: u32,
}

impl Traffic {
    /// `carrier` names what the traffic is on, and ends the sentence of a refusal.
    pub(crate) fn new(bytes_a_second: u32, carrier: &str) -> Traffic {
        let kib = bytes_a_second.div_ceil(KIB as u32);
        let cause = format!("One address may send and receive {kib} KiB a second at most {carrier}.");
        Traffic(Budget::new(Rate::per_second(kib, BURST_SECONDS), cause))
    }

    pub(crate) fn spend(&self, address: Address, bytes: usize, now: Instant) -> Result<(), Refusal> {
        self.0.spend(address, bytes.div_ceil(KIB) as u32, now)
    }

    pub(crate) fn charge(&self, address: Address, bytes: usize, now: Instant) {
        self.0.charge(address, bytes.div_ceil(KIB) as u32, now);
    }
}

impl Meter {
    pub(crate) fn new(address: Address) -> Meter {
        Meter { address, credit: 0 }
    }

    /// Counts bytes that have come or gone. After a refusal the socket must close.
    pub(crate) fn count(&mut self, bytes: usize, traffic: &Traffic, now: Instant) -> Result<(), Refusal> {
        match (self.credit as usize).checked_sub(bytes) {
            Some(left) => self.credit = left as u32,
            None => {
                let owed = bytes - self.credit as usize;
                let paid = owed.next_multiple_of(PREPAID_BYTES);
                traffic.spend(self.address, paid, now)?;
                self.credit = (paid - owed) as u32;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    /// The bytes that these sockets of one address get through in a minute, each trying this many a millisecond.
    fn carried(sockets: usize, bytes: usize) -> usize {
        let (traffic, start) = (Traffic::new(1 << 20, ""), Instant::now());
        let mut meters: Vec<_> = (0..sockets).map(|_| Meter::new("192.0.2.1".into())).collect();
        let moments = (0..60_000).map(|ms| start + Duration::from_millis(ms));
        let allowed =
            moments.map(|now| meters.iter_mut().flat_map(|meter| meter.count(bytes, &traffic, now)).count());
        allowed.sum::<usize>() * bytes
    }

    #[test]
    fn sockets_share_their_address_s_rate_and_its_burst() {
        assert_eq!(carried(10, 100), 10 * 100 * 60_000);
        for (sockets, bytes) in [(10, 1000), (1, 50_000), (40, 333)] {
            assert!((68 << 20..71 << 20).contains(&carried(sockets, bytes)), "{sockets} of {bytes}");
        }
    }
}
