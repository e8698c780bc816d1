//! Taking a player out of all that is stored. The others keep their matches.

use super::reading::{History, lock_matches};
use super::{scores, tombstones};
use crate::clock::now_ms;
use crate::contests::deleting;
use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection, Lock, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::shared_modes::SharedModes;
use crate::stored::RecordV1;
use brickpong_protocol::PlayerId;

/// Keeps a transaction short, since on SQLite the writer waits for it.
pub(super) const MATCHES_AT_ONCE: usize = 200;

impl History {
    /// Takes a player's id and name out of everything, and returns whether anything had them. After a failure, call
    /// it again. Their replays are [pending](crate::Replay::Pending) until they have been rewritten.
    pub async fn forget(&self, player: PlayerId) -> Result<bool, StoreError> {
        let (id, player) = (player, player.to_string());
        let was_queued = self.queue.lock().anonymize(&player);
        // Even if nothing is stored of them: their first match may be running, on any node.
        tombstones::add(&mut self.pools.editor().await?, &player, now_ms()).await?;
        let had_modes = SharedModes(self.pools.clone()).forget(id).await?;
        if !was_queued
            && !is_stored(&mut self.pools.reader().await?, &player).await?
            && !deleting::is_stored(&mut self.pools.reader().await?, &player).await?
        {
            return Ok(had_modes);
        }
        while erase_some(&mut self.pools.editors.connect(2 * REQUEST_TIMEOUT).await?, &player).await? {}
        self.replay_jobs.notify_one();
        deleting::erase(&mut self.pools.editors.connect(2 * REQUEST_TIMEOUT).await?, &player).await?;
        Ok(true)
    }
}

async fn is_stored(connection: &mut Connection, player: &str) -> Result<bool, StoreError> {
    let sql = "SELECT 1 WHERE EXISTS (SELECT 1 FROM totals WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM stars WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM player_matches WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM scores WHERE against LIKE '%' || $1 || '%')";
    Ok(!connection.fetch::<()>(sql, &[Text(player)]).await?.is_empty())
}

/// One transaction of the work. Returns whether more is left.
async fn erase_some(connection: &mut Connection, player: &str) -> Result<bool, StoreError> {
    connection.begin().await?;
    connection.lock(Lock::History).await?;
    let sql = "SELECT match_id, (SELECT record FROM matches WHERE id = match_id) FROM player_matches
               WHERE player = $1 LIMIT $2";
    let rows: Vec<(String, String)> =
        connection.fetch(sql, &[Text(player), Int(MATCHES_AT_ONCE as i64)]).await?;
    let has_more = rows.len() == MATCHES_AT_ONCE;
    lock_matches(connection, rows.iter().map(|(id, _)| id.as_str())).await?;
    connection.execute_together(&anonymize(rows, player)?).await?;
    if !has_more {
        connection.execute("DELETE FROM totals WHERE player = $1", &[Text(player)]).await?;
        connection.execute("DELETE FROM stars WHERE player = $1", &[Text(player)]).await?;
        scores::forget(connection, player).await?;
    }
    connection.commit().await?;
    Ok(has_more)
}

fn anonymize(mut rows: Vec<(String, String)>, player: &str) -> Result<[Bulk<'static>; 3], StoreError> {
    for (_, json) in &mut rows {
        let mut record = RecordV1::read(json)?;
        record.anonymize(player);
        *json = record.to_json();
    }
    let [records, replays] = rewrite(&rows);
    Ok([
        records,
        replays,
        Bulk::over(rows.iter().map(|(id, _)| (id, player)))
            .text(|(id, _)| id)
            .text(|(_, player)| player)
            .sql(
                "WITH gone (id, who) AS ({rows})
             DELETE FROM player_matches WHERE (match_id, player) IN (SELECT id, who FROM gone)",
            ),
    ])
}

/// The statements that give matches new records, by id, and have their replays made to fit.
pub(super) fn rewrite(records: &[(String, String)]) -> [Bulk<'static>; 2] {
    [
        Bulk::over(records).text(|(id, _)| id).text(|(_, json)| json).sql(
            "WITH new (match_id, rewritten) AS ({rows})
             UPDATE matches SET record = rewritten FROM new WHERE id = match_id",
        ),
        Bulk::over(records).text(|(id, _)| id).int(|_| 0).sql(
            "INSERT INTO replay_jobs (match_id, due_at_ms) {rows} ON CONFLICT (match_id) DO UPDATE SET due_at_ms = 0",
        ),
    ]
}
