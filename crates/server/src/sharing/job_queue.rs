//! Runs strangers' jobs one at a time, off the game's threads and the API's.

use super::budget::TimeBudget;
use crate::admission::{Address, Quota};
use crate::refusals::own_fault;
use brickpong_protocol::{ErrorCode, Refusal};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

const WAITING: u32 = 256;
const WAITING_PER_ADDRESS: u32 = 64;
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// A job must bound its own work, since nothing stops it once it has begun.
pub(super) struct JobQueue {
    turn: Arc<Semaphore>,
    waiting: Quota,
    budget: Arc<TimeBudget>,
}

impl JobQueue {
    pub(super) fn new(budget: TimeBudget) -> JobQueue {
        let waiting = Quota::requests("modes that wait for their turn", WAITING, WAITING_PER_ADDRESS);
        JobQueue { turn: Arc::new(Semaphore::new(1)), waiting, budget: Arc::new(budget) }
    }

    /// A job that has begun keeps its turn and is charged for, even if its caller goes.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        address: Address,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        self.budget.allow(address, Instant::now())?;
        let _waiting = self.waiting.acquire(address)?;
        let turn = timeout(LONGEST_WAIT, self.turn.clone().acquire_owned()).await.map_err(|_| {
            Refusal::new(ErrorCode::Overloaded, "Too many modes wait for their turn. Try again in a moment.")
        })?;
        // The jobs ahead may have been the same address's.
        self.budget.allow(address, Instant::now())?;
        let budget = self.budget.clone();
        let done = spawn_blocking(move || {
            let (_turn, began) = (turn, Instant::now());
            let output = job();
            budget.charge(address, began.elapsed(), Instant::now());
            output
        });
        done.await.map_err(|_| own_fault())
    }
}
