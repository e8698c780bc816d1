//! Runs retention, apart from the writer so that it never delays a result.

use crate::clock::now_ms;
use crate::credit::Tier::{Abandoned, Players, Ranked, Tournament};
use crate::database::Pool;
use crate::error::StoreError;
use crate::tables::contests::{daily, ratings, tournaments};
use crate::tables::{retention, scores, tombstones};
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

const STEP_TIMEOUT: Duration = Duration::from_secs(20);
const RETRY: Duration = Duration::from_secs(5);
/// Tombstones expire on a server that has no matches too.
const LONGEST_REST: Duration = Duration::from_hours(1);

#[derive(Clone)]
pub(crate) struct Retirer {
    pub(crate) editors: Pool,
    pub(crate) keep_matches: u32,
    pub(crate) keep_contest_matches: u32,
    /// How many matches were written since it last ran.
    pub(crate) written: watch::Sender<usize>,
}

impl Retirer {
    /// Counting the matches walks an index, so it is done once for each hundredth that is new.
    pub(crate) fn is_due(&self) -> bool {
        *self.written.borrow() >= (self.keep_matches as usize / 100).max(1)
    }

    pub(crate) async fn run(self) {
        let mut changes = self.written.subscribe();
        loop {
            let written = *self.written.borrow();
            let outcome = self.retire().await;
            if let Err(cause) = outcome {
                tracing::debug!(%cause, "old matches were not retired, and will be tried again");
                sleep(RETRY).await;
                continue;
            }
            self.written.send_modify(|count| *count -= written);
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
            while retention::retire_some(&mut self.editors.connect(STEP_TIMEOUT).await?, &tiers, keep).await?
            {
            }
        }
        let mut connection = self.editors.connect(STEP_TIMEOUT).await?;
        scores::trim(&mut connection).await?;
        tournaments::retire(&mut connection, now_ms()).await?;
        ratings::retire(&mut connection, now_ms()).await?;
        daily::retire(&mut connection, now_ms()).await?;
        tombstones::expire(&mut connection, now_ms()).await
    }
}
