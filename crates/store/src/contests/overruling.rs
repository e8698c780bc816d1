//! Brings stored matches, and their players' totals, into line with what an organiser has decided about them.

use crate::credit::credits;
use crate::database::Value::{Bool, Int, MaybeInt, Text};
use crate::database::{Bulk, Connection, Lock};
use crate::error::StoreError;
use crate::stored::{CorrectionV1, RecordV1};
use brickpong_protocol::PlayerId;
use brickpong_protocol::modes::{DRAFT_ID, is_mode_id};
use std::collections::BTreeMap;

pub(super) enum Verdict {
    /// The match no longer counts, and is not kept.
    CalledOff,
    /// Each player's place, or `None` for a forfeit.
    Corrected(Vec<(PlayerId, Option<u8>)>),
}

/// By the match's id. A match that is not stored is passed over.
pub(super) async fn apply(
    connection: &mut Connection,
    verdicts: &BTreeMap<&str, Verdict>,
) -> Result<(), StoreError> {
    if verdicts.is_empty() {
        return Ok(());
    }
    // This keeps out those who add matches, so a result is either found here, or later finds itself called off.
    connection.lock(Lock::Tombstones).await?;
    connection.lock(Lock::History).await?;
    let sql = "SELECT id, record, public FROM matches WHERE id IN ({rows})";
    let stored: Vec<(String, String, bool)> =
        connection.fetch_bulk(&Bulk::over(verdicts.keys()).text(|id| id).sql(sql)).await?;
    for (id, json, public) in stored {
        // One that cannot be read is in no list, and must not hold the tournament up.
        let Ok(mut record) = RecordV1::read(&json) else { continue };
        count(connection, &record, public, -1).await?;
        if let Verdict::Corrected(places) = &verdicts[&*id] {
            for stay in &mut record.participants {
                let own = places.iter().find(|(player, _)| stay.player == Some(player.to_string()));
                stay.correction = own.map(|&(_, place)| CorrectionV1 { place });
            }
            count(connection, &record, public, 1).await?;
            let sql = "UPDATE matches SET record = $2 WHERE id = $1";
            connection.execute(sql, &[Text(&id), Text(&record.to_json())]).await?;
        } else {
            connection.execute("DELETE FROM matches WHERE id = $1", &[Text(&id)]).await?;
        }
        let sql = "DELETE FROM totals WHERE matches = 0 AND player IN ({rows})";
        connection.fetch_bulk::<()>(&Bulk::over(record.players()).text(|player| player).sql(sql)).await?;
    }
    Ok(())
}

/// Adds the match to its players' totals, or with a `sign` of -1 takes it out. Retention may have taken a row, so
/// none goes below zero.
async fn count(
    connection: &mut Connection,
    record: &RecordV1,
    public: bool,
    sign: i64,
) -> Result<(), StoreError> {
    let mode = if is_mode_id(&record.mode) { DRAFT_ID } else { &record.mode };
    let finishers: Vec<_> = credits(record).filter(|credit| credit.finished).collect();
    for credit in finishers {
        let row = [Text(credit.player), Text(mode), Bool(public)];
        let sql = "INSERT INTO totals (player, mode, public, name, program, ended_at_ms, matches, wins, saves, misses)
                   VALUES ($1, $2, $3, $4, $5, $6, 0, 0, 0, 0) ON CONFLICT DO NOTHING";
        let latest = [Text(&credit.stay.name), Bool(credit.stay.program), Int(record.ended_at_ms)];
        connection.execute(sql, &[row, latest].concat()).await?;
        let sql = "UPDATE totals SET matches = CASE WHEN matches + $4 > 0 THEN matches + $4 ELSE 0 END,
                       wins = CASE WHEN wins + $5 > 0 THEN wins + $5 ELSE 0 END,
                       saves = CASE WHEN saves + $6 > 0 THEN saves + $6 ELSE 0 END,
                       misses = CASE WHEN misses + $7 > 0 THEN misses + $7 ELSE 0 END
                   WHERE player = $1 AND mode = $2 AND public = $3";
        let sums = [1, credit.won.into(), credit.saves, credit.misses].map(|sum| Int(sign * i64::from(sum)));
        connection.execute(sql, &[&row[..], &sums].concat()).await?;
        // Only the best score is kept, so whoever loses theirs has none until their next match.
        let sql = if sign < 0 {
            "UPDATE totals SET best_score = NULL WHERE player = $1 AND mode = $2 AND public = $3 AND best_score = $4"
        } else {
            "UPDATE totals SET best_score = $4
             WHERE player = $1 AND mode = $2 AND public = $3 AND (best_score IS NULL OR best_score < $4)"
        };
        connection.execute(sql, &[&row[..], &[MaybeInt(credit.best_score.map(i64::from))]].concat()).await?;
    }
    Ok(())
}
