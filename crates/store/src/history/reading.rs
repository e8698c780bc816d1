//! Reading finished matches, through a handle to which each file of this folder adds its own methods.

use crate::contests::tournament_rows;
use crate::database::Value::{Bool, Int, MaybeText, Text};
use crate::database::{Bulk, Connection, Pools, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::paging::cursor;
use crate::queue::WriteQueue;
use crate::status::WriterStatus;
use crate::stored::RecordV1;
use brickpong_protocol::PlayerId;
use brickpong_protocol::api::{MatchPage, MatchRecord};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, timeout};

const MOST_PER_PAGE: u32 = 1000;

/// Who is asking about a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// The holder of the player's key or an operator, who sees private matches too.
    Owner,
    Public,
}

/// Which matches a page lists, newest first.
#[derive(Clone, Copy, Debug, Default)]
pub struct MatchFilter<'a> {
    /// Every public match, if absent.
    pub player: Option<(PlayerId, Audience)>,
    pub mode: Option<&'a str>,
    /// The `next` of the page before.
    pub before: Option<&'a str>,
    pub limit: u32,
}

impl History {
    pub async fn matches(&self, filter: MatchFilter<'_>) -> Result<MatchPage, StoreError> {
        self.list(filter, Audience::Public).await
    }

    /// The same, but with no `player` it lists private matches too.
    pub async fn all_matches(&self, filter: MatchFilter<'_>) -> Result<MatchPage, StoreError> {
        self.list(filter, Audience::Owner).await
    }

    async fn list(&self, filter: MatchFilter<'_>, audience: Audience) -> Result<MatchPage, StoreError> {
        cursor(filter.before)?;
        let mut connection = self.reader_after_writes().await?;
        let (records, next) = page(&mut connection, filter, audience).await?;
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
            None => record(&mut self.pools.reader().await?, id).await?,
        };
        record.map(|record| record.to_live()).transpose()
    }
}

/// Also gives the cursor of the next page, if there is one. `audience` is for a filter that names no player.
pub(super) async fn page(
    connection: &mut Connection,
    filter: MatchFilter<'_>,
    audience: Audience,
) -> Result<(Vec<RecordV1>, Option<String>), StoreError> {
    let (time, id) = cursor(filter.before)?;
    let limit = filter.limit.clamp(1, MOST_PER_PAGE) as usize;
    let player = filter.player.map(|(player, audience)| (player.to_string(), audience == Audience::Owner));
    let mut values = vec![Int(time), Text(id), Int(limit as i64 + 1)];
    let sql = match (&player, filter.mode) {
        (None, None) if audience == Audience::Owner => {
            "SELECT ended_at_ms, id, record FROM matches WHERE (ended_at_ms, id) < ($1, $2)
             ORDER BY ended_at_ms DESC, id DESC LIMIT $3"
        }
        // No index has private matches by mode, so the search is bounded.
        (None, Some(mode)) if audience == Audience::Owner => {
            values.push(Text(mode));
            "SELECT at_ms, found, (SELECT record FROM matches WHERE id = found) FROM
                 (SELECT ended_at_ms AS at_ms, id AS found, mode FROM matches WHERE (ended_at_ms, id) < ($1, $2)
                  ORDER BY ended_at_ms DESC, id DESC LIMIT 50000) AS newest
             WHERE mode = $4 ORDER BY at_ms DESC, found DESC LIMIT $3"
        }
        (None, None) => {
            "SELECT ended_at_ms, id, record FROM matches WHERE public AND (ended_at_ms, id) < ($1, $2)
             ORDER BY ended_at_ms DESC, id DESC LIMIT $3"
        }
        (None, Some(mode)) => {
            values.push(Text(mode));
            "SELECT ended_at_ms, id, record FROM matches WHERE public AND (ended_at_ms, id) < ($1, $2) AND mode = $4
             ORDER BY ended_at_ms DESC, id DESC LIMIT $3"
        }
        (Some((player, sees_private)), mode) => {
            values.extend([MaybeText(mode), Text(player), Bool(*sees_private)]);
            "SELECT ended_at_ms, match_id, (SELECT record FROM matches WHERE id = match_id) FROM player_matches
             WHERE (ended_at_ms, match_id) < ($1, $2) AND ($4 IS NULL OR mode = $4) AND player = $5 AND (public OR $6)
             ORDER BY ended_at_ms DESC, match_id DESC LIMIT $3"
        }
    };
    let mut rows: Vec<(i64, String, String)> = connection.fetch(sql, &values).await?;
    let has_more = rows.len() > limit;
    rows.truncate(limit);
    let next = rows.last().filter(|_| has_more).map(|(time, id, _)| format!("{time}.{id}"));
    let records = rows.iter().filter_map(|(_, id, json)| {
        RecordV1::read(json)
            .inspect_err(|cause| tracing::warn!(id, %cause, "a match is left out of a list"))
            .ok()
    });
    Ok((records.collect(), next))
}

async fn record(connection: &mut Connection, id: &str) -> Result<Option<RecordV1>, StoreError> {
    let mut rows: Vec<(String,)> =
        connection.fetch("SELECT record FROM matches WHERE id = $1", &[Text(id)]).await?;
    rows.pop().map(|(json,)| RecordV1::read(&json)).transpose()
}

/// Past this, a list lacks the matches that have just ended.
const WAIT_FOR_WRITES: Duration = Duration::from_millis(1500);
/// For that wait and the list's query together.
const LIST_TIMEOUT: Duration = Duration::from_millis(2800);

/// A match that this node has finished is in every answer from then on, although it may still be queued. A request
/// fails within 3 s if the database is silent.
#[derive(Clone)]
pub struct History {
    pub(crate) pools: Pools,
    pub(crate) queue: Arc<Mutex<WriteQueue>>,
    pub(crate) status: watch::Receiver<WriterStatus>,
    pub(crate) replay_jobs: Arc<Notify>,
}

impl History {
    /// Whether other nodes write here too, so that a match that is missing may be on its way.
    pub fn has_other_writers(&self) -> bool {
        self.pools.readers.postgres().is_some()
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
        self.pools.readers.connect(LIST_TIMEOUT.saturating_sub(began.elapsed()).min(REQUEST_TIMEOUT)).await
    }
}

/// Keeps those who change the same stored matches from deadlocking on PostgreSQL.
/// Call it in a transaction, before changing these matches or their replay jobs. Everyone locks in the same order.
pub(super) async fn lock_matches<'a>(
    connection: &mut Connection,
    ids: impl Iterator<Item = &'a str>,
) -> Result<(), StoreError> {
    if connection.is_postgres() {
        let sql = "SELECT 1 FROM matches WHERE id IN ({rows}) ORDER BY id FOR NO KEY UPDATE";
        let locking = Bulk::over(ids).text(|id| id).sql(sql);
        connection.fetch_bulk::<()>(&locking).await?;
    }
    Ok(())
}
