//! What the clients of one run share.

use crate::cast::{Cohort, Role};
use crate::ledger::Ledger;
use crate::tally::Tally;
use crate::{Moment, Plan};
use brickpong_client::Endpoint;
use brickpong_protocol::RoomCode;
use parking_lot::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use tokio::runtime::Handle;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

pub(super) struct Stage {
    pub(super) server: Endpoint,
    pub(super) plan: Plan,
    pub(super) ledger: Mutex<Ledger>,
    /// Each party's room, once it has one.
    pub(super) rooms: Vec<tokio::sync::Mutex<Option<RoomCode>>>,
    /// Falls when the run is over.
    pub(super) curtain: CancellationToken,
    began: Instant,
    /// By cohort. Several sets, so that threads seldom meet at one lock.
    tallies: Vec<[Mutex<Tally>; 4]>,
    online: [AtomicUsize; 4],
    settled: AtomicUsize,
}

impl Stage {
    pub(super) fn new(server: &Endpoint, plan: &Plan, roles: &[Role]) -> Stage {
        let parties = roles.last().map_or(0, |role| role.party + 1);
        let sets = 2 * Handle::current().metrics().num_workers() - 1;
        Stage {
            server: server.clone(),
            plan: plan.clone(),
            ledger: Mutex::default(),
            rooms: (0..parties).map(|_| Default::default()).collect(),
            curtain: CancellationToken::new(),
            began: Instant::now(),
            tallies: (0..sets).map(|_| Default::default()).collect(),
            online: Default::default(),
            settled: AtomicUsize::new(0),
        }
    }

    pub(super) fn now(&self) -> Moment {
        self.began.elapsed()
    }

    pub(super) fn instant(&self, moment: Moment) -> Instant {
        self.began + moment
    }

    pub(super) fn tally(&self, role: &Role, change: impl FnOnce(&mut Tally)) {
        change(&mut self.tallies[role.id % self.tallies.len()][role.cohort as usize].lock());
    }

    /// All that a cohort has measured since the last call.
    pub(super) fn take_tally(&self, cohort: Cohort) -> Tally {
        let mut sum = Tally::default();
        for set in &self.tallies {
            let taken = std::mem::take(&mut *set[cohort as usize].lock());
            sum.add(&taken);
        }
        sum
    }

    pub(super) fn set_online(&self, cohort: Cohort, online: bool) {
        let count = &self.online[cohort as usize];
        _ = if online { count.fetch_add(1, Relaxed) } else { count.fetch_sub(1, Relaxed) };
    }

    pub(super) fn online(&self, cohort: Cohort) -> usize {
        self.online[cohort as usize].load(Relaxed)
    }

    /// One more client is doing what it came for, or has given up.
    pub(super) fn settle(&self) {
        self.settled.fetch_add(1, Relaxed);
    }

    pub(super) fn settled(&self) -> usize {
        self.settled.load(Relaxed)
    }
}
