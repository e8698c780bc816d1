//! Runs strangers' jobs one at a time, off the game's threads and the API's.

use crate::admission::{Address, Budget, Quota};
use crate::rate_limiter::Rate;
use crate::refusals::own_fault;
use brickpong_protocol::{ErrorCode, Refusal};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

const WAITING: u32 = 512;
const WAITING_PER_ADDRESS: u32 = 64;
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// The unit of the budget. It is small enough that the quickest jobs are not charged many times their worth.
const UNIT: Duration = Duration::from_micros(100);

/// A job must bound its own work, since nothing stops it once it has begun.
pub(super) struct JobQueue {
    turn: Arc<Semaphore>,
    waiting: Quota,
    budget: Arc<Budget>,
}

impl JobQueue {
    /// One address gets `per_minute` of its time.
    pub(super) fn new(per_minute: Duration, activity: &str) -> JobQueue {
        let cause =
            format!("One address may have {per_minute:?} a minute of {activity}. Try again in a moment.");
        let budget = Budget::new(Rate::per_minute(units(per_minute)), cause);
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
            budget.charge(address, units(began.elapsed()), Instant::now());
            output
        });
        done.await.map_err(|_| own_fault())
    }
}

fn units(time: Duration) -> u32 {
    (time.as_micros() / UNIT.as_micros()) as u32
}
