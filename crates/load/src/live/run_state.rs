//! What the clients of one run share.

use crate::Plan;
use crate::checks::CrossChecker;
use crate::measurements::{Cohort, Elapsed, Measurements};
use crate::plan::ClientPlan;
use brickpong_client::Endpoint;
use brickpong_protocol::RoomCode;
use parking_lot::Mutex;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use tokio::runtime::Handle;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

/// The run's clock, and where its clients put what they measure and check.
pub(super) struct RunState {
    pub(super) plan: Plan,
    pub(super) cross_checker: Mutex<CrossChecker>,
    /// The code for each room index, once that room is open.
    pub(super) rooms: Vec<tokio::sync::Mutex<Option<RoomCode>>>,
    /// Cancelled when the run is over.
    pub(super) finished: CancellationToken,
    nodes: Vec<Endpoint>,
    connections: AtomicUsize,
    began: Instant,
    /// By cohort. Several sets, so that threads seldom meet at one lock.
    measurements: Vec<[Mutex<Measurements>; 4]>,
    online: [AtomicUsize; 4],
    settled: AtomicUsize,
}

impl RunState {
    pub(super) fn new(nodes: &[Endpoint], plan: &Plan, clients: &[ClientPlan]) -> RunState {
        let rooms = clients.last().map_or(0, |client| client.room_index + 1);
        let sets = 2 * Handle::current().metrics().num_workers() - 1;
        RunState {
            nodes: nodes.to_vec(),
            connections: AtomicUsize::new(0),
            plan: plan.clone(),
            cross_checker: Mutex::default(),
            rooms: (0..rooms).map(|_| Default::default()).collect(),
            finished: CancellationToken::new(),
            began: Instant::now(),
            measurements: (0..sets).map(|_| Default::default()).collect(),
            online: Default::default(),
            settled: AtomicUsize::new(0),
        }
    }

    /// Where the next connection goes. The nodes take turns, as behind a balancer.
    pub(super) fn next_node(&self) -> &Endpoint {
        &self.nodes[self.connections.fetch_add(1, Relaxed) % self.nodes.len()]
    }

    pub(super) fn server_names(&self) -> String {
        self.nodes.iter().map(Endpoint::to_string).collect::<Vec<_>>().join(" ")
    }

    /// The same numbers for this client in every run with the same seed.
    pub(super) fn rng_for(&self, client: &ClientPlan) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.plan.seed.rotate_left(32) ^ client.id as u64)
    }

    pub(super) fn now(&self) -> Elapsed {
        self.began.elapsed()
    }

    pub(super) fn instant(&self, moment: Elapsed) -> Instant {
        self.began + moment
    }

    pub(super) fn record(&self, client: &ClientPlan, change: impl FnOnce(&mut Measurements)) {
        change(&mut self.measurements[client.id % self.measurements.len()][client.cohort as usize].lock());
    }

    /// All that a cohort has measured since the last call.
    pub(super) fn take_measurements(&self, cohort: Cohort) -> Measurements {
        let mut sum = Measurements::default();
        for set in &self.measurements {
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
