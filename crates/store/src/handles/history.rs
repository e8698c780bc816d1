//! The handle for finished matches, their replays, and players.

use super::shared_modes;
use crate::clock::now_ms;
use crate::contests::{deleting, tournament_rows};
use crate::database::{Connection, Pool, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::finished_match::{MadeReplay, Replay, ReplayJob};
use crate::queue::WriteQueue;
use crate::status::WriterStatus;
use crate::tables::history::{self, Audience, MatchFilter};
use crate::tables::{forgetting, replays, scores, tombstones, totals};
use brickpong_protocol::PlayerId;
use brickpong_protocol::api::{BestScore, MatchPage, MatchRecord, Profile};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, timeout};

/// Past this, a list lacks the matches that have just ended.
const WAIT_FOR_WRITES: Duration = Duration::from_millis(1500);
/// For that wait and the list's query together.
const LIST_TIMEOUT: Duration = Duration::from_millis(2800);
/// Finds the jobs that another node has left.
const BETWEEN_LOOKS_FOR_JOBS: Duration = Duration::from_secs(10);

/// A match that this node has finished is in every answer from then on, although it may still be queued. A request
/// fails within 3 s if the database is silent.
#[derive(Clone)]
pub struct History {
    pub(super) readers: Pool,
    pub(super) editors: Pool,
    pub(super) queue: Arc<Mutex<WriteQueue>>,
    pub(super) status: watch::Receiver<WriterStatus>,
    pub(super) replay_jobs: Arc<Notify>,
}

impl History {
    /// Whether other nodes write here too, so that a match that is missing may be on its way.
    pub fn has_other_writers(&self) -> bool {
        self.readers.postgres().is_some()
    }

    pub async fn matches(&self, filter: MatchFilter<'_>) -> Result<MatchPage, StoreError> {
        self.page(filter, Audience::Public).await
    }

    /// The same, but with no `player` it lists private matches too.
    pub async fn all_matches(&self, filter: MatchFilter<'_>) -> Result<MatchPage, StoreError> {
        self.page(filter, Audience::Owner).await
    }

    async fn page(&self, filter: MatchFilter<'_>, audience: Audience) -> Result<MatchPage, StoreError> {
        history::cursor(filter.before)?;
        let mut connection = self.reader_after_writes().await?;
        let (records, next) = history::page(&mut connection, filter, audience).await?;
        let mut matches: Vec<_> = records.iter().filter_map(|record| record.to_live().ok()).collect();
        if let Some((player, Audience::Owner)) = filter.player {
            tournament_rows::link_matches(&mut connection, player, &mut matches).await?;
        }
        Ok(MatchPage { matches, next })
    }

    pub async fn match_record(&self, id: &str) -> Result<Option<MatchRecord>, StoreError> {
        let queued = self.queue.lock().queued_match(id);
        let record = match queued {
            Some(queued) => Some(queued.record.clone()),
            None => history::record(&mut self.readers.connect(REQUEST_TIMEOUT).await?, id).await?,
        };
        record.map(|record| record.to_live()).transpose()
    }

    /// The best scores of public matches, highest first.
    pub async fn best_scores(&self, mode: &str, limit: u32) -> Result<Vec<BestScore>, StoreError> {
        let scores = scores::best(&mut self.reader_after_writes().await?, mode, limit).await?;
        Ok(scores.into_iter().map(|score| score.best).collect())
    }

    /// Its `name` is `None` for a player of whom nothing is stored.
    pub async fn profile(&self, player: PlayerId, audience: Audience) -> Result<Profile, StoreError> {
        totals::profile(&mut self.reader_after_writes().await?, player, audience).await
    }

    /// Takes a player's id and name out of everything, and returns whether anything had them. After a failure, call
    /// it again. Their replays are [pending](Replay::Pending) until they have been rewritten.
    pub async fn forget(&self, player: PlayerId) -> Result<bool, StoreError> {
        let player = player.to_string();
        let was_queued = self.queue.lock().anonymize(&player);
        // Even if nothing is stored of them: their first match may be running, on any node.
        tombstones::add(&mut self.editors.connect(REQUEST_TIMEOUT).await?, &player, now_ms()).await?;
        let had_modes = shared_modes::forget(&self.readers, &self.editors, &player).await?;
        if !was_queued
            && !forgetting::is_stored(&mut self.readers.connect(REQUEST_TIMEOUT).await?, &player).await?
            && !deleting::is_stored(&mut self.readers.connect(REQUEST_TIMEOUT).await?, &player).await?
        {
            return Ok(had_modes);
        }
        while forgetting::erase_some(&mut self.editors.connect(2 * REQUEST_TIMEOUT).await?, &player).await? {}
        self.replay_jobs.notify_one();
        deleting::erase(&mut self.editors.connect(2 * REQUEST_TIMEOUT).await?, &player).await?;
        Ok(true)
    }

    pub async fn replay(&self, id: &str) -> Result<Option<Replay>, StoreError> {
        let queued = self.queue.lock().queued_match(id);
        match queued {
            Some(queued) => {
                let job = replays::job(queued.record.to_json(), queued.replay_source.clone())?;
                Ok(Some(Replay::Pending(Box::new(job))))
            }
            None => replays::read(&mut self.readers.connect(REQUEST_TIMEOUT).await?, id).await,
        }
    }

    /// Waits until some replays are to be made, and keeps them from other nodes for a minute.
    pub async fn next_replay_jobs(&self) -> Vec<ReplayJob> {
        loop {
            match self.claim_replay_jobs().await {
                Ok(jobs) if !jobs.is_empty() => return jobs,
                _ => _ = timeout(BETWEEN_LOOKS_FOR_JOBS, self.replay_jobs.notified()).await,
            }
        }
    }

    /// A replay that cannot be saved keeps its job, and holds up no other.
    pub async fn save_replays(&self, made: &[MadeReplay]) -> Result<(), StoreError> {
        let outcome = replays::save(&mut self.editors.connect(replays::TRANSFER_TIMEOUT).await?, made).await;
        if outcome.is_err() && made.len() > 1 {
            for one in made.chunks(1) {
                replays::save(&mut self.editors.connect(replays::TRANSFER_TIMEOUT).await?, one).await.ok();
            }
        }
        outcome
    }

    async fn claim_replay_jobs(&self) -> Result<Vec<ReplayJob>, StoreError> {
        let due = replays::due(&mut self.readers.connect(REQUEST_TIMEOUT).await?, now_ms()).await?;
        if due.is_empty() {
            return Ok(Vec::new());
        }
        replays::claim(&mut self.editors.connect(replays::TRANSFER_TIMEOUT).await?, due, now_ms()).await
    }

    /// Waits until the matches queued so far are written, or have failed to be.
    pub(super) async fn reader_after_writes(&self) -> Result<Connection, StoreError> {
        let (began, newest) = (Instant::now(), self.queue.lock().newest_untried_match());
        if let Some(id) = newest {
            let mut status = self.status.clone();
            let written = async {
                while !status.borrow_and_update().disconnected && self.queue.lock().is_untried(&id) {
                    status.changed().await.ok()?;
                }
                Some(())
            };
            timeout(WAIT_FOR_WRITES, written).await.ok();
        }
        self.readers.connect(LIST_TIMEOUT.saturating_sub(began.elapsed()).min(REQUEST_TIMEOUT)).await
    }
}
