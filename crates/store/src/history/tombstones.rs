//! Keeps a forgotten player out of the matches that were running, or queued on any node, when they were forgotten.

use crate::database::Value::Int;
use crate::database::{Bulk, Connection, Lock};
use crate::error::StoreError;
use crate::stored::RecordV1;
use sha2::{Digest, Sha256};
use std::collections::HashMap;

/// Far longer than a match lasts or waits in a queue.
const KEPT_MS: i64 = 24 * 60 * 60 * 1000;
/// Any made-up key leaves one. Only the oldest go, long after their matches have ended.
const MOST_KEPT: i64 = 500_000;
/// A record's `seconds` leave out its pauses, which last this long at most, but for a lone player's.
const PAUSES_MS: i64 = 3 * 60 * 1000;

/// Once this returns, every match is either stored already or will meet the tombstone.
pub(crate) async fn add(connection: &mut Connection, player: &str, now_ms: i64) -> Result<(), StoreError> {
    connection.begin().await?;
    connection.lock(Lock::Tombstones).await?;
    let sql = "INSERT INTO tombstones (player_hash, at_ms) VALUES ($1, $2)
               ON CONFLICT (player_hash) DO UPDATE SET at_ms = excluded.at_ms";
    connection.execute(sql, &[Int(hash(player)), Int(now_ms)]).await?;
    connection.commit().await
}

/// Anonymizes the players who may have been forgotten after their match began. Call it in the transaction that adds them.
pub(super) async fn apply(connection: &mut Connection, records: &mut [RecordV1]) -> Result<(), StoreError> {
    let players: Vec<i64> = records.iter().flat_map(RecordV1::players).map(hash).collect();
    if players.is_empty() {
        return Ok(());
    }
    connection.lock_shared(Lock::Tombstones).await?;
    let sql = "SELECT player_hash, at_ms FROM tombstones WHERE player_hash IN ({rows})";
    let lookup = Bulk::over(players).int(|hash| *hash).sql(sql);
    let tombstones: HashMap<i64, i64> = connection.fetch_bulk(&lookup).await?.into_iter().collect();
    for record in records {
        let earliest_ms = record.ended_at_ms
            - (record.seconds * 1000.0) as i64
            - PAUSES_MS
            - record.paused_alone_ms.unwrap_or(0);
        let forgotten = record.participants.iter().filter_map(|stay| {
            let player = stay.player.as_ref()?;
            (*tombstones.get(&hash(player))? >= earliest_ms).then(|| player.clone())
        });
        for player in forgotten.collect::<Vec<_>>() {
            record.anonymize(&player);
        }
    }
    Ok(())
}

pub(crate) async fn expire(connection: &mut Connection, now_ms: i64) -> Result<(), StoreError> {
    let sql = "DELETE FROM tombstones
               WHERE at_ms < $1 OR at_ms < (SELECT at_ms FROM tombstones ORDER BY at_ms DESC LIMIT 1 OFFSET $2)";
    connection.execute(sql, &[Int(now_ms - KEPT_MS), Int(MOST_KEPT)]).await
}

/// So that the id itself is stored nowhere.
pub(crate) fn hash(player: &str) -> i64 {
    let digest = Sha256::digest(player);
    i64::from_le_bytes(std::array::from_fn(|index| digest[index]))
}
