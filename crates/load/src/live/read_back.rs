//! Asks the server for each result that the players were told, as the run goes on, and for some of the replays.

use super::requests::{Call, ask_once};
use super::run_state::RunState;
use crate::checks::Check;
use crate::measurements::Elapsed;
use brickpong_client::Error;
use brickpong_driver::replay::{ReplayError, verify_replay};
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::{GameOver, Outcome};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

const REQUESTS_AT_ONCE: usize = 8;
/// Playing one again costs the tester CPU, and the server limits how many one address may download.
const BETWEEN_REPLAYS: Duration = Duration::from_secs(5);
/// Each try waits twice as long as the last. A result may wait out a whole outage of the database.
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// A group's index, and a match's id.
type Key = (usize, String);

pub(super) struct ReadBack {
    shared: Arc<Shared>,
    tasks: JoinSet<()>,
    next_replay: Elapsed,
}

struct Shared {
    run: Arc<RunState>,
    turns: Semaphore,
    /// Why each that is outstanding has not been read yet.
    unread: Mutex<BTreeMap<Key, String>>,
}

impl ReadBack {
    pub(super) fn new(run: &Arc<RunState>) -> ReadBack {
        let shared = Shared {
            run: Arc::clone(run),
            turns: Semaphore::new(REQUESTS_AT_ONCE),
            unread: Mutex::default(),
        };
        ReadBack { shared: Arc::new(shared), tasks: JoinSet::new(), next_replay: Elapsed::ZERO }
    }

    /// Sets out to read each result that has been told since the last call.
    pub(super) fn catch_up(&mut self) {
        while let Some(ended) = self.tasks.try_join_next() {
            ended.expect("reading does not panic");
        }
        let run = &self.shared.run;
        for (group, _) in
            run.scenario.groups.iter().enumerate().filter(|(_, group)| group.kind.cohort().plays())
        {
            let mut checker = run.groups[group].cross_checker.lock();
            for id in std::mem::take(&mut checker.fresh) {
                let told = checker.results[&id].clone();
                // A match that nobody came to has no play to show.
                let with_replay = told.outcome.ticks > 0 && run.now() >= self.next_replay;
                if with_replay {
                    self.next_replay = run.now() + BETWEEN_REPLAYS;
                }
                self.shared.unread.lock().insert((group, id), "no answer came".into());
                self.tasks.spawn(Arc::clone(&self.shared).read(group, told, with_replay));
            }
        }
    }

    /// What is still unread after the run's timeout is a violation, unless the run was stopped.
    pub(super) async fn finish(mut self, stop: &CancellationToken) {
        self.catch_up();
        let run = &self.shared.run;
        tokio::select! {
            _ = self.tasks.join_all() => {}
            () = run.grace(stop) => {}
        }
        let unread = std::mem::take(&mut *self.shared.unread.lock());
        for ((group, id), why) in unread.into_iter().filter(|_| !stop.is_cancelled()) {
            let detail = format!("match {id} cannot be read back: {why}");
            run.groups[group].cross_checker.lock().violations.add(Check::Stored, run.now(), None, detail);
        }
    }
}

impl Shared {
    async fn read(self: Arc<Self>, group: usize, told: GameOver, with_replay: bool) {
        let (key, mut wait) = ((group, told.id.clone()), FIRST_WAIT);
        let fault = loop {
            // Once the run is over, there is no time for the long waits.
            self.run.finished.run_until_cancelled(sleep(wait - FIRST_WAIT)).await;
            sleep(FIRST_WAIT).await;
            wait = LONGEST_WAIT.min(2 * wait);
            let _turn = self.turns.acquire().await;
            match self.fault_in(&told, with_replay).await {
                Ok(fault) => break fault,
                Err(error) => _ = self.unread.lock().insert(key.clone(), error.to_string()),
            }
        };
        self.unread.lock().remove(&key);
        let mut checker = self.run.groups[group].cross_checker.lock();
        match fault {
            Some(detail) => checker.violations.add(Check::Stored, self.run.now(), None, detail),
            None => checker.read_back += 1,
        }
    }

    async fn fault_in(&self, told: &GameOver, with_replay: bool) -> Result<Option<String>, Error> {
        let (id, path) = (&told.id, format!("/api/matches/{}", told.id));
        let stored = ask_once(&self.run, Call::Get, &path, None).await?.json::<MatchRecord>()?.result;
        // Names are left out, as another shard may have had its players forgotten by now.
        let nameless = |result: &GameOver| Outcome { reason: String::new(), ..result.outcome.clone() };
        let is_as_told = |result: &GameOver| result.id == *id && nameless(result) == nameless(told);
        if !is_as_told(&stored) {
            return Ok(Some(format!(
                "match {id} was told as {:?}, and is stored as {:?}",
                told.outcome, stored.outcome
            )));
        }
        if with_replay {
            let file = ask_once(&self.run, Call::Get, &format!("{path}/replay"), None).await?.body;
            match spawn_blocking(move || verify_replay(&file)).await.expect("verifying does not panic") {
                Ok(shown) if is_as_told(&shown) => {}
                // The server is of a later version than the tester.
                Err(ReplayError::NewerFormat(_) | ReplayError::OtherSimulation(_)) => {}
                Ok(shown) => {
                    return Ok(Some(format!("the replay of match {id} ends as {:?}", shown.outcome)));
                }
                Err(error) => return Ok(Some(format!("the replay of match {id} does not verify: {error}"))),
            }
            *self.run.newest_replay.lock() = Some(id.clone());
        }
        Ok(None)
    }
}
