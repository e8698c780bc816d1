//! Taking a score or a match out of the records.

use crate::database::Value::{Int, MaybeInt, Text};
use crate::database::{Connection, Lock};
use crate::error::StoreError;
use brickpong_protocol::Seat;

/// Returns whether there was one.
pub(crate) async fn score(connection: &mut Connection, id: &str, seat: Seat) -> Result<bool, StoreError> {
    connection.begin().await?;
    connection.lock(Lock::History).await?;
    let was_stored = scores(connection, id, Some(seat)).await?;
    connection.commit().await.map(|()| was_stored)
}

/// With its replay and its scores. Returns whether anything of it was stored.
pub(crate) async fn whole_match(connection: &mut Connection, id: &str) -> Result<bool, StoreError> {
    connection.begin().await?;
    connection.lock(Lock::History).await?;
    let mut was_stored = scores(connection, id, None).await?;
    for sql in [
        "DELETE FROM matches WHERE id = $1 RETURNING id",
        "DELETE FROM daily_scores WHERE match_id = $1 RETURNING match_id",
    ] {
        was_stored |= !connection.fetch::<()>(sql, &[Text(id)]).await?.is_empty();
    }
    connection.commit().await.map(|()| was_stored)
}

/// A player's totals keep only their best score, so they have none until their next match.
async fn scores(connection: &mut Connection, id: &str, seat: Option<Seat>) -> Result<bool, StoreError> {
    let sql =
        "DELETE FROM scores WHERE match_id = $1 AND ($2 IS NULL OR seat = $2) RETURNING player, mode, score";
    let seat = MaybeInt(seat.map(|seat| seat.index() as i64));
    let removed: Vec<(Option<String>, String, i64)> = connection.fetch(sql, &[Text(id), seat]).await?;
    for (player, mode, score) in &removed {
        let Some(player) = player else { continue };
        let sql = "UPDATE totals SET best_score = NULL WHERE player = $1 AND mode = $2 AND public AND best_score = $3";
        connection.execute(sql, &[Text(player), Text(mode), Int(*score)]).await?;
    }
    Ok(!removed.is_empty())
}
