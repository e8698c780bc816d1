//! The clock of breaks, holds, tickets and entry. It counts only time in which a server ran, and never steps.
//!
//! Each node counts on its monotonic clock, saves its count, and takes up the saved one if that is further on. So the
//! nodes agree whatever their wall clocks say, and a restart goes on from where the last server stopped.

use crate::database::Connection;
use crate::database::Value::{Bool, Int};
use crate::error::StoreError;
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A running server reads the clock every second. For the rest of a longer gap, it was stopped.
const LONGEST_STEP: Duration = Duration::from_secs(2);
/// A lone server in which no contest is under way saves this seldom, to leave its disk at rest.
const BETWEEN_IDLE_SAVES_MS: i64 = 60_000;

/// Clones share one count.
#[derive(Clone)]
pub struct ContestClock(Arc<Mutex<Count>>);

struct Count {
    time: Duration,
    read_at: Instant,
}

impl ContestClock {
    pub(super) async fn load(connection: &mut Connection) -> Result<ContestClock, StoreError> {
        let clock =
            ContestClock(Arc::new(Mutex::new(Count { time: Duration::ZERO, read_at: Instant::now() })));
        clock.catch_up(connection).await?;
        Ok(clock)
    }

    /// It began at the wall clock's time, and is behind that by all the time in which no server has run since.
    pub fn now_ms(&self) -> i64 {
        self.0.lock().read(Instant::now(), Duration::ZERO).as_millis() as i64
    }

    /// The same, and right even on a node that was stopped while the others ran.
    pub(super) async fn catch_up(&self, connection: &mut Connection) -> Result<i64, StoreError> {
        let (saved,): (i64,) =
            connection.fetch("SELECT ms FROM contest_clock", &[]).await?.pop().unwrap_or_default();
        Ok(self.0.lock().read(Instant::now(), Duration::from_millis(saved.max(0) as u64)).as_millis() as i64)
    }

    pub(super) async fn save(&self, connection: &mut Connection) -> Result<(), StoreError> {
        let sql = "UPDATE contest_clock SET ms = $1 WHERE ms < $1 AND ($2 OR ms < $1 - $3
                       OR EXISTS (SELECT 1 FROM tickets) OR EXISTS (SELECT 1 FROM tournaments WHERE phase = 'running'))";
        let now_ms = self.catch_up(connection).await?;
        let is_shared = connection.is_postgres();
        connection.execute(sql, &[Int(now_ms), Bool(is_shared), Int(BETWEEN_IDLE_SAVES_MS)]).await
    }
}

impl Count {
    fn read(&mut self, now: Instant, at_least: Duration) -> Duration {
        let step = now.saturating_duration_since(self.read_at).min(LONGEST_STEP);
        *self = Count { time: (self.time + step).max(at_least), read_at: now };
        self.time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_skips_a_stop_and_follows_only_a_count_that_is_ahead() {
        let (start, seconds) = (Instant::now(), Duration::from_secs);
        let mut count = Count { time: seconds(100), read_at: start };
        let reads = [(1, 0), (3601, 0), (3602, 50), (3603, 500), (3604, 500)];
        let times = reads.map(|(at, saved)| count.read(start + seconds(at), seconds(saved)).as_secs());
        assert_eq!(times, [101, 103, 104, 500, 501]);
    }
}
