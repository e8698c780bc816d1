//! Replays, and the jobs that stand in for those that are yet to be made.

use super::reading::{History, lock_matches};
use crate::clock::now_ms;
use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::stored::RecordV1;
use brickpong_protocol::api::MatchRecord;
use std::time::Duration;
use tokio::time::timeout;

const TRANSFER_TIMEOUT: Duration = Duration::from_secs(60);
const SHORT_REPLAY_BYTES: i64 = 512 << 10;
const JOBS_AT_ONCE: i64 = 128;
/// The jobs taken at once end with the one that passes this. They wait in memory, which is worth it only where it
/// saves round trips.
const POSTGRES_BYTES_AT_ONCE: i64 = 4 << 20;
const SQLITE_BYTES_AT_ONCE: i64 = 128 << 10;
/// A job that was taken and not done is due again after this long.
const CLAIM_MS: i64 = 60_000;
/// Finds the jobs that another node has left.
const BETWEEN_LOOKS_FOR_JOBS: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq)]
pub enum Replay {
    Ready(Vec<u8>),
    Pending(Box<ReplayJob>),
}

/// A replay to be made. It may name only the people whom `record` names.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplayJob {
    pub record: MatchRecord,
    /// The match's `replay_source`, or else the replay as it was before a player was forgotten.
    pub input: Vec<u8>,
    record_json: String,
}

/// The outcome of a [`ReplayJob`]. It is not saved if the match's record has changed since.
#[derive(Debug)]
pub struct MadeReplay {
    id: String,
    record_json: String,
    file: Vec<u8>,
}

impl ReplayJob {
    /// An empty `file` leaves the match without a replay.
    pub fn done(self, file: Vec<u8>) -> MadeReplay {
        MadeReplay { id: self.record.result.id, record_json: self.record_json, file }
    }
}

impl History {
    pub async fn replay(&self, id: &str) -> Result<Option<Replay>, StoreError> {
        let queued = self.queue.lock().queued_match(id);
        match queued {
            Some(queued) => {
                let job = job(queued.record.to_json(), queued.replay_source.clone())?;
                Ok(Some(Replay::Pending(Box::new(job))))
            }
            None => read(&mut self.pools.reader().await?, id).await,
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
        let outcome = save(&mut self.pools.editors.connect(TRANSFER_TIMEOUT).await?, made).await;
        if outcome.is_err() && made.len() > 1 {
            for one in made.chunks(1) {
                save(&mut self.pools.editors.connect(TRANSFER_TIMEOUT).await?, one).await.ok();
            }
        }
        outcome
    }

    async fn claim_replay_jobs(&self) -> Result<Vec<ReplayJob>, StoreError> {
        let due = due(&mut self.pools.reader().await?, now_ms()).await?;
        if due.is_empty() {
            return Ok(Vec::new());
        }
        claim(&mut self.pools.editors.connect(TRANSFER_TIMEOUT).await?, due, now_ms()).await
    }
}

/// A job that no node is working on, and when it became due.
struct DueJob(String, i64);

/// A long replay gets more time than the connection was given, once the database has shown that it answers.
async fn read(connection: &mut Connection, id: &str) -> Result<Option<Replay>, StoreError> {
    let sql = "SELECT CASE WHEN match_id IS NOT NULL THEN record END,
                   CASE WHEN coalesce(length(replay_jobs.source), length(replay)) <= $2
                       THEN coalesce(replay_jobs.source, replay) END
               FROM matches LEFT JOIN replay_jobs ON match_id = id WHERE id = $1";
    let mut row = connection.fetch(sql, &[Text(id), Int(SHORT_REPLAY_BYTES)]).await?.pop();
    if let Some((_, None)) = row {
        connection.allow(TRANSFER_TIMEOUT);
        if connection.is_postgres() {
            begin_transfer(connection).await?;
        }
        row = connection.fetch(sql, &[Text(id), Int(i64::MAX)]).await?.pop();
    }
    match row {
        None | Some((_, None)) => Ok(None),
        Some((None, Some(file))) => Ok(Some(Replay::Ready(file))),
        Some((Some(record_json), Some(input))) => {
            Ok(Some(Replay::Pending(Box::new(job(record_json, input)?))))
        }
    }
}

/// Begins a transaction that has time to carry the longest replay to or from a distant database.
async fn begin_transfer(connection: &mut Connection) -> Result<(), StoreError> {
    connection.begin().await?;
    connection.prolong(TRANSFER_TIMEOUT).await
}

fn job(record_json: String, input: Vec<u8>) -> Result<ReplayJob, StoreError> {
    Ok(ReplayJob { record: RecordV1::read(&record_json)?.to_live()?, input, record_json })
}

async fn due(connection: &mut Connection, now_ms: i64) -> Result<Vec<DueJob>, StoreError> {
    let sql = "SELECT match_id, due_at_ms,
                   CAST(coalesce(length(source), (SELECT length(replay) FROM matches WHERE id = match_id)) AS BIGINT)
               FROM replay_jobs WHERE due_at_ms <= $1 ORDER BY due_at_ms LIMIT $2";
    let rows: Vec<(String, i64, i64)> = connection.fetch(sql, &[Int(now_ms), Int(JOBS_AT_ONCE)]).await?;
    let most = if connection.is_postgres() { POSTGRES_BYTES_AT_ONCE } else { SQLITE_BYTES_AT_ONCE };
    let mut total = 0;
    let fitting = rows.into_iter().take_while(|(.., bytes)| {
        total += bytes;
        total - bytes < most
    });
    Ok(fitting.map(|(id, due_at_ms, _)| DueJob(id, due_at_ms)).collect())
}

/// For the only server on a SQLite file, as it starts.
pub(crate) async fn drop_claims(connection: &mut Connection) -> Result<(), StoreError> {
    connection.execute("UPDATE replay_jobs SET due_at_ms = 0 WHERE due_at_ms > 0", &[]).await
}

/// Takes those that no other node has taken first. It waits for no row, and so is part of no deadlock.
async fn claim(
    connection: &mut Connection,
    due: Vec<DueJob>,
    now_ms: i64,
) -> Result<Vec<ReplayJob>, StoreError> {
    let sql = if connection.is_postgres() {
        "WITH claims (id, was_due, next_due) AS ({rows}),
             free AS (SELECT id, next_due FROM replay_jobs JOIN claims ON match_id = id AND due_at_ms = was_due
                      FOR UPDATE OF replay_jobs SKIP LOCKED)
         UPDATE replay_jobs SET due_at_ms = next_due FROM free WHERE match_id = id RETURNING match_id"
    } else {
        "WITH claims (id, was_due, next_due) AS ({rows})
         UPDATE replay_jobs SET due_at_ms = next_due FROM claims WHERE match_id = id AND due_at_ms = was_due
         RETURNING match_id"
    };
    let claims = Bulk::over(due).text(|job| &job.0).int(|job| job.1).int(|_| now_ms + CLAIM_MS).sql(sql);
    let claimed: Vec<(String,)> = connection.fetch_bulk(&claims).await?;
    let inputs = Bulk::over(claimed).text(|(id,)| id).sql(
        "SELECT record, coalesce(replay_jobs.source, replay) FROM replay_jobs JOIN matches ON id = match_id
         WHERE match_id IN ({rows})",
    );
    let rows = connection.fetch_bulk(&inputs).await?;
    Ok(rows.into_iter().filter_map(|(record_json, input)| job(record_json, input).ok()).collect())
}

/// A replay whose record has changed since its job was read is left out, and its job stays.
async fn save(connection: &mut Connection, made: &[MadeReplay]) -> Result<(), StoreError> {
    let replays =
        Bulk::over(made).text(|made| &made.id).text(|made| &made.record_json).bytes(|made| &made.file).sql(
            "WITH made (match_id, made_for, file) AS ({rows})
             UPDATE matches SET replay = file FROM made WHERE id = match_id AND record = made_for RETURNING id",
        );
    begin_transfer(connection).await?;
    lock_matches(connection, made.iter().map(|made| made.id.as_str())).await?;
    let saved: Vec<(String,)> = connection.fetch_bulk(&replays).await?;
    let done = Bulk::over(saved).text(|(id,)| id).sql("DELETE FROM replay_jobs WHERE match_id IN ({rows})");
    connection.fetch_bulk::<()>(&done).await?;
    connection.commit().await
}
