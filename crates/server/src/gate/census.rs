//! Counting open connections, in all and by address.

use super::Address;
use crate::limits::Limits;
use brickpong_protocol::{ErrorCode, Refusal};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::IpAddr;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Census(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    all: u32,
    by_address: HashMap<IpAddr, u32>,
}

/// One connection's place in a census, given up when this is dropped.
pub(crate) struct Permit {
    counts: Arc<Mutex<Counts>>,
    address: Address,
}

impl Census {
    pub(super) fn admit(&self, address: Address, limits: &Limits) -> Result<Permit, Refusal> {
        let refuse = |cause| Err(Refusal::new(ErrorCode::TooManyConnections, cause));
        let mut counts = self.0.lock();
        if counts.all >= limits.max_connections {
            return refuse(format!("The server has its limit of {} connections.", limits.max_connections));
        }
        if let Some(ip) = address.counted() {
            let count = counts.by_address.entry(ip).or_default();
            if *count >= limits.max_connections_per_address {
                return refuse(format!("Your address has its limit of {count} connections."));
            }
            *count += 1;
        }
        counts.all += 1;
        Ok(Permit { counts: self.0.clone(), address })
    }

    pub(super) fn count(&self) -> u32 {
        self.0.lock().all
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = self.counts.lock();
        counts.all -= 1;
        if let Some(Entry::Occupied(mut count)) = self.address.counted().map(|ip| counts.by_address.entry(ip))
        {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}
