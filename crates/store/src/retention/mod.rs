//! Deleting what is past a limit: a number of matches, or the size of the database. It runs apart from the writer, so
//! that it never delays a result.

mod count;
pub(crate) mod size;

use crate::clock::now_ms;
use crate::contests::{ContestClock, deleting};
use crate::credit::Tier::{Abandoned, Players, Ranked, Tournament};
use crate::database::Pools;
use crate::error::StoreError;
use crate::history::{scores, tombstones};
use crate::status::Growth;
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

const STEP_TIMEOUT: Duration = Duration::from_secs(20);
const RETRY: Duration = Duration::from_secs(5);
/// Retention runs at least this often, so that tombstones expire even on a server that has no new matches.
const LONGEST_REST: Duration = Duration::from_hours(1);

#[derive(Clone)]
pub(crate) struct Retirer {
    pub(crate) pools: Pools,
    pub(crate) keep_matches: u32,
    pub(crate) keep_contest_matches: u32,
    pub(crate) max_bytes: i64,
    pub(crate) clock: ContestClock,
    pub(crate) written: watch::Sender<Growth>,
}

impl Retirer {
    /// Counting the matches walks an index, so it is done only once new ones come to 1% of the limit.
    pub(crate) fn is_due(&self) -> bool {
        let Growth { matches, bytes } = *self.written.borrow();
        matches >= (self.keep_matches as usize / 100).max(1) || bytes as i64 > self.max_bytes / 100
    }

    pub(crate) async fn run(self) {
        let (mut changes, mut is_failing) = (self.written.subscribe(), false);
        loop {
            let written = *self.written.borrow();
            let outcome = self.retire().await;
            if let Err(cause) = outcome {
                if !std::mem::replace(&mut is_failing, true) {
                    tracing::warn!(%cause, "old matches were not retired, and will be tried again");
                }
                sleep(RETRY).await;
                continue;
            }
            is_failing = false;
            self.written.send_modify(|growth| {
                growth.matches -= written.matches;
                growth.bytes -= written.bytes;
            });
            let due = async { while !self.is_due() && changes.changed().await.is_ok() {} };
            timeout(LONGEST_REST, due).await.ok();
        }
    }

    async fn retire(&self) -> Result<(), StoreError> {
        for (tiers, keep) in [
            (Abandoned..=Players, self.keep_matches),
            (Ranked..=Ranked, self.keep_contest_matches),
            (Tournament..=Tournament, self.keep_contest_matches),
        ] {
            while count::retire_some(&mut self.pools.editors.connect(STEP_TIMEOUT).await?, &tiers, keep)
                .await?
            {}
        }
        let mut connection = self.pools.editors.connect(STEP_TIMEOUT).await?;
        scores::trim(&mut connection).await?;
        deleting::retire(&mut connection, &self.clock).await?;
        tombstones::expire(&mut connection, now_ms()).await?;
        drop(connection);
        while size::shrink(&self.pools, self.max_bytes).await? {}
        Ok(())
    }
}
