//! Limits on how many of a thing are held at once, in all and by address.

use super::address::Address;
use brickpong_protocol::{ErrorCode, Refusal};
use ipnet::IpNet;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

/// Hands out a [`Permit`] for each thing held, and refuses past either limit. Clones share the counts.
#[derive(Clone)]
pub(crate) struct Quota {
    /// What is being counted, in the plural, for the text of a refusal.
    things: &'static str,
    code: ErrorCode,
    most: u32,
    most_per_address: u32,
    counts: Arc<Mutex<Counts>>,
}

#[derive(Default)]
struct Counts {
    all: u32,
    by_network: HashMap<IpNet, u32>,
}

/// One thing's share of a quota, given back when this is dropped.
pub(crate) struct Permit {
    counts: Arc<Mutex<Counts>>,
    address: Address,
    /// How many things it counts as.
    weight: u32,
}

impl Quota {
    pub(crate) fn connections(most: u32, most_per_address: u32) -> Quota {
        let code = ErrorCode::TooManyConnections;
        Quota { things: "connections", code, most, most_per_address, counts: Arc::default() }
    }

    /// Rooms are limited in all by the manager, which also counts those that it has restored.
    pub(super) fn rooms(most_per_address: u32) -> Quota {
        Quota {
            things: "open rooms",
            code: ErrorCode::TooManyRooms,
            ..Quota::connections(u32::MAX, most_per_address)
        }
    }

    pub(crate) fn seats(most_per_address: u32) -> Quota {
        Quota { things: "held seats", ..Quota::connections(u32::MAX, most_per_address) }
    }

    /// A quota of requests that are in progress.
    pub(crate) fn requests(things: &'static str, most: u32, most_per_address: u32) -> Quota {
        Quota { things, code: ErrorCode::Overloaded, ..Quota::connections(most, most_per_address) }
    }

    pub(crate) fn acquire(&self, address: Address) -> Result<Permit, Refusal> {
        self.count(address, 1)?;
        Ok(Permit { counts: self.counts.clone(), address, weight: 1 })
    }

    /// Makes one of this quota's permits count as this many things, if that is more than it does.
    pub(super) fn raise(&self, permit: &mut Permit, weight: u32) -> Result<(), Refusal> {
        if weight > permit.weight {
            self.count(permit.address, weight - permit.weight)?;
            permit.weight = weight;
        }
        Ok(())
    }

    fn count(&self, address: Address, more: u32) -> Result<(), Refusal> {
        let refuse = |holder, most| {
            Err(Refusal::new(self.code, format!("{holder} has its limit of {most} {}.", self.things)))
        };
        let mut counts = self.counts.lock();
        if more > self.most - counts.all {
            return refuse("The server", self.most);
        }
        let is_full = |(network, allowance)| {
            let held = counts.by_network.get(&network).copied().unwrap_or(0);
            more > self.most_per_address.saturating_mul(allowance) - held
        };
        if address.networks().any(is_full) {
            return refuse("Your address", self.most_per_address);
        }
        for (network, _) in address.networks() {
            *counts.by_network.entry(network).or_default() += more;
        }
        counts.all += more;
        Ok(())
    }

    /// The permits that are out.
    pub(crate) fn held(&self) -> u32 {
        self.counts.lock().all
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = self.counts.lock();
        counts.all -= self.weight;
        for (network, _) in self.address.networks() {
            if let Entry::Occupied(mut count) = counts.by_network.entry(network) {
                *count.get_mut() -= self.weight;
                if *count.get() == 0 {
                    count.remove();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wider_ipv6_network_holds_more_but_not_without_end_and_gets_it_all_back() {
        let quota = Quota::seats(3);
        let held = |address: fn(u32) -> String| {
            (0..256).flat_map(|n| quota.acquire(address(n).as_str().into())).collect::<Vec<_>>().len()
        };
        assert_eq!(held(|n| format!("2001:db8::{n:x}")), 3);
        assert_eq!(held(|n| format!("2001:db8:0:{n:x}::1")), 6);
        assert_eq!(held(|n| format!("2001:db8:0:{n:x}00::1")), 12);
        assert!(quota.counts.lock().by_network.is_empty());
    }
}
