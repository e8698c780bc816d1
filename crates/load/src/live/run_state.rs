//! What the clients of one run share.

use crate::checks::CrossChecker;
use crate::limits::flag_to_raise;
use crate::measurements::{Elapsed, Measurements};
use crate::scenario::{Group, Scenario};
use crate::schedule::{ClientPlan, peak};
use crate::tournament::TournamentFigures;
use brickpong_client::{Endpoint, Error};
use brickpong_protocol::RoomCode;
use parking_lot::Mutex;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

/// Everyone leaves at once, so the server gets this long for each, beyond the longest gap.
const TIME_FOR_A_LEAVE: Duration = Duration::from_millis(2);

/// The run's clock, and where its clients put what they measure and check.
pub(super) struct RunState {
    pub(super) scenario: Scenario,
    /// One for each of the scenario's groups, and a last one for what those who misbehave measure.
    pub(super) groups: Vec<GroupState>,
    /// The code of each party's room, once that is open.
    pub(super) rooms: Vec<tokio::sync::Mutex<Option<RoomCode>>>,
    /// Cancelled when the run is over.
    pub(super) finished: CancellationToken,
    pub(super) time_to_answer_leave: Duration,
    /// By the server's flag that would have let the client in.
    pub(super) refusals: Mutex<BTreeMap<String, u64>>,
    /// A sentence for each failure that no count shows.
    pub(super) mishaps: Mutex<Vec<String>>,
    /// The id of the run's newest match whose replay has been downloaded.
    pub(super) newest_replay: Mutex<Option<String>>,
    /// Of the players whom the server is to forget when the run is over.
    pub(super) keys: Mutex<Vec<String>>,
    nodes: Vec<Endpoint>,
    connections: AtomicUsize,
    began: Instant,
}

#[derive(Default)]
pub(super) struct GroupState {
    pub(super) cross_checker: Mutex<CrossChecker>,
    pub(super) open_rooms: Mutex<OpenRooms>,
    /// While its tournament runs: how that stands, in words and as a share of the whole.
    pub(super) standing: Mutex<Option<(String, f64)>>,
    pub(super) tournament: Mutex<Option<TournamentFigures>>,
    pub(super) arrived: Count,
    /// Clients that are doing what they came for, or have given up.
    pub(super) settled: Count,
    pub(super) online: Count,
    /// Ranked players who have searched for far longer than it takes to pair any two.
    pub(super) overdue: Count,
    /// The ids of the players who behave, are still there, and have yet to see a match end.
    pub(super) without_result: Mutex<BTreeSet<usize>>,
    /// Several, so that threads seldom meet at one lock.
    measurements: Vec<Mutex<Measurements>>,
}

impl GroupState {
    /// All that it has measured since the last call.
    pub(super) fn take_measurements(&self) -> Measurements {
        let mut sum = Measurements::default();
        for set in &self.measurements {
            let taken = std::mem::take(&mut *set.lock());
            sum.add(&taken);
        }
        sum
    }
}

#[derive(Default)]
pub(super) struct Count(AtomicUsize);

impl Count {
    pub(super) fn raise(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    pub(super) fn lower(&self) {
        self.0.fetch_sub(1, Relaxed);
    }

    pub(super) fn get(&self) -> usize {
        self.0.load(Relaxed)
    }
}

/// The rooms in which a group's players sit, for spectators to choose from.
#[derive(Default)]
pub(super) struct OpenRooms(BTreeMap<RoomCode, OpenRoom>);

#[derive(Default)]
struct OpenRoom {
    players: usize,
    spectators: usize,
    deserted: CancellationToken,
}

impl OpenRooms {
    pub(super) fn sit_down(&mut self, code: RoomCode) {
        self.0.entry(code).or_default().players += 1;
    }

    pub(super) fn stand_up(&mut self, code: RoomCode) {
        let Some(room) = self.0.get_mut(&code) else { return };
        room.players -= 1;
        if room.players == 0 {
            room.deserted.cancel();
            self.0.remove(&code);
        }
    }

    /// The room with the fewest spectators, and a token that is cancelled when its last player goes.
    pub(super) fn watch(&mut self) -> Option<(RoomCode, CancellationToken)> {
        let (code, room) = self.0.iter_mut().min_by_key(|(_, room)| room.spectators)?;
        room.spectators += 1;
        Some((*code, room.deserted.child_token()))
    }

    pub(super) fn stop_watching(&mut self, code: RoomCode) {
        self.0.entry(code).and_modify(|room| room.spectators = room.spectators.saturating_sub(1));
    }
}

impl RunState {
    /// The run's clock stands at 0 until `began`.
    pub(super) fn new(
        nodes: &[Endpoint],
        scenario: &Scenario,
        clients: &[ClientPlan],
        began: Instant,
    ) -> RunState {
        let parties = clients.iter().map(|client| client.party + 1).max().unwrap_or(0);
        let sets = 2 * Handle::current().metrics().num_workers() - 1;
        let group = |_| GroupState {
            measurements: (0..sets).map(|_| Mutex::default()).collect(),
            ..GroupState::default()
        };
        let leaving = TIME_FOR_A_LEAVE * peak(clients, |_| 1) as u32;
        RunState {
            scenario: scenario.clone(),
            groups: (0..=scenario.groups.len()).map(group).collect(),
            rooms: (0..parties).map(|_| Default::default()).collect(),
            finished: CancellationToken::new(),
            time_to_answer_leave: (scenario.max_gap.0 + leaving).min(scenario.timeout.0),
            refusals: Mutex::default(),
            mishaps: Mutex::default(),
            newest_replay: Mutex::default(),
            keys: Mutex::default(),
            nodes: nodes.to_vec(),
            connections: AtomicUsize::new(0),
            began,
        }
    }

    /// Where the next connection goes. The nodes take turns, as behind a balancer.
    pub(super) fn next_node(&self) -> &Endpoint {
        &self.nodes[self.connections.fetch_add(1, Relaxed) % self.nodes.len()]
    }

    pub(super) fn timeout(&self) -> Duration {
        self.scenario.timeout.0
    }

    pub(super) fn settings(&self, client: &ClientPlan) -> &Group {
        &self.scenario.groups[client.group]
    }

    pub(super) fn group(&self, client: &ClientPlan) -> &GroupState {
        &self.groups[client.group]
    }

    /// The index of the group under which the client's figures are reported.
    pub(super) fn reported_under(&self, client: &ClientPlan) -> usize {
        if client.cohort.behaves() { client.group } else { self.groups.len() - 1 }
    }

    pub(super) fn reported(&self, client: &ClientPlan) -> &GroupState {
        &self.groups[self.reported_under(client)]
    }

    /// The same numbers for this client in every run with the same seed.
    pub(super) fn rng_for(&self, client: &ClientPlan) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.scenario.seed.rotate_left(32) ^ client.id as u64)
    }

    pub(super) fn now(&self) -> Elapsed {
        self.began.elapsed()
    }

    pub(super) fn instant(&self, moment: Elapsed) -> Instant {
        self.began + moment
    }

    /// False if the client must leave first.
    pub(super) async fn wait_until(&self, moment: Elapsed, leave: &CancellationToken) -> bool {
        leave.run_until_cancelled(sleep_until(self.instant(moment))).await.is_some()
    }

    /// Ends one timeout after the run has finished, or sooner once `stop` is cancelled.
    pub(super) async fn grace(&self, stop: &CancellationToken) {
        const TIME_TO_LEAVE: Duration = Duration::from_secs(2);
        stop.run_until_cancelled(sleep(self.timeout())).await;
        sleep(TIME_TO_LEAVE).await;
    }

    pub(super) fn record(&self, client: &ClientPlan, change: impl FnOnce(&mut Measurements)) {
        let sets = &self.reported(client).measurements;
        change(&mut sets[client.id % sets.len()].lock());
    }

    /// Keeps count of the limit behind this error, if there is one.
    pub(super) fn note_refusal(&self, error: &Error) {
        if let Some(flag) = error.refusal().and_then(flag_to_raise) {
            *self.refusals.lock().entry(flag.into()).or_default() += 1;
        }
    }
}
