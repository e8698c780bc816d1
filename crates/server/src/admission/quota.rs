//! Limits on how many of a thing are held at once, in all and by address.

use super::address::Address;
use brickpong_protocol::{ErrorCode, Refusal};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::IpAddr;
use std::sync::Arc;

/// Hands out a [`Permit`] for each thing held, and refuses past either limit. Clones share the counts.
#[derive(Clone)]
pub(crate) struct Quota {
    /// In the plural, for refusals.
    things: &'static str,
    code: ErrorCode,
    most: u32,
    most_per_address: u32,
    counts: Arc<Mutex<Counts>>,
}

#[derive(Default)]
struct Counts {
    all: u32,
    by_address: HashMap<IpAddr, u32>,
}

/// One thing's share of a quota, given back when this is dropped.
pub(crate) struct Permit {
    counts: Arc<Mutex<Counts>>,
    address: Option<IpAddr>,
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

    /// Of requests that are in progress.
    pub(crate) fn requests(things: &'static str, most: u32, most_per_address: u32) -> Quota {
        Quota { things, code: ErrorCode::Overloaded, ..Quota::connections(most, most_per_address) }
    }

    pub(crate) fn acquire(&self, address: Address) -> Result<Permit, Refusal> {
        let address = address.counted();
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

    fn count(&self, address: Option<IpAddr>, more: u32) -> Result<(), Refusal> {
        let refuse = |holder, most| {
            Err(Refusal::new(self.code, format!("{holder} has its limit of {most} {}.", self.things)))
        };
        let mut counts = self.counts.lock();
        if more > self.most - counts.all {
            return refuse("The server", self.most);
        }
        if let Some(ip) = address {
            let count = counts.by_address.entry(ip).or_default();
            if more > self.most_per_address - *count {
                return refuse("Your address", self.most_per_address);
            }
            *count += more;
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
        if let Some(Entry::Occupied(mut count)) = self.address.map(|ip| counts.by_address.entry(ip)) {
            *count.get_mut() -= self.weight;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}
