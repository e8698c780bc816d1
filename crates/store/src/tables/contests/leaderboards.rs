//! Reading ratings: a mode's, a player's and a match's.

use super::ratings::whole;
use crate::database::Connection;
use crate::database::Value::{Int, Text};
use crate::error::StoreError;
use brickpong_protocol::PlayerId;
use brickpong_protocol::contest::{LeaderboardRow, MatchRatings, ModeRating, RatingChange, RatingPoint};

const LONGEST_HISTORY: i64 = 200;

pub(crate) async fn top(
    connection: &mut Connection,
    mode: &str,
    limit: u32,
) -> Result<Vec<LeaderboardRow>, StoreError> {
    let sql = "SELECT player, name, rating, uncertainty, matches, provisional FROM ratings WHERE mode = $1
               ORDER BY provisional, rating DESC, player LIMIT $2";
    let rows: Vec<(String, String, i64, i64, i64, bool)> =
        connection.fetch(sql, &[Text(mode), Int(limit.into())]).await?;
    let rows = (1..).zip(rows).map(|(rank, (player, name, rating, uncertainty, matches, provisional))| {
        Ok(LeaderboardRow {
            rank: (!provisional).then_some(rank),
            player: player.parse().map_err(StoreError::unreadable)?,
            name,
            rating: whole(rating),
            uncertainty: whole(uncertainty),
            matches: matches as u32,
            provisional,
        })
    });
    rows.collect()
}

pub(crate) async fn of_player(
    connection: &mut Connection,
    player: PlayerId,
) -> Result<Vec<ModeRating>, StoreError> {
    let player = player.to_string();
    let sql = "SELECT mode, rating, uncertainty, matches, provisional,
                      (SELECT count(*) FROM ratings WHERE mode = own.mode AND provisional = FALSE AND rating >= own.rating
                                                      AND (rating > own.rating OR player <= own.player))
               FROM ratings AS own WHERE player = $1 ORDER BY mode";
    let rows: Vec<(String, i64, i64, i64, bool, i64)> = connection.fetch(sql, &[Text(&player)]).await?;
    let mut ratings = Vec::new();
    for (mode, rating, uncertainty, matches, provisional, rank) in rows {
        ratings.push(ModeRating {
            history: history(connection, &player, &mode).await?,
            mode,
            rating: whole(rating),
            uncertainty: whole(uncertainty),
            matches: matches as u32,
            provisional,
            rank: (!provisional).then_some(rank as u32),
        });
    }
    Ok(ratings)
}

async fn history(
    connection: &mut Connection,
    player: &str,
    mode: &str,
) -> Result<Vec<RatingPoint>, StoreError> {
    let sql = "SELECT match_id, ended_at_ms, old_rating, new_rating, uncertainty FROM rating_changes
               WHERE player = $1 AND mode = $2 ORDER BY ended_at_ms DESC LIMIT $3";
    let rows: Vec<(String, i64, i64, i64, i64)> =
        connection.fetch(sql, &[Text(player), Text(mode), Int(LONGEST_HISTORY)]).await?;
    let points = rows.into_iter().rev().map(|(id, ended_at_ms, before, after, uncertainty)| RatingPoint {
        id,
        ended_at_ms: ended_at_ms as u64,
        before: whole(before),
        after: whole(after),
        uncertainty: whole(uncertainty),
    });
    Ok(points.collect())
}

pub(crate) async fn of_match(connection: &mut Connection, id: &str) -> Result<MatchRatings, StoreError> {
    // In this order, a match that is counted between the two is not taken for an unrated one.
    let sql = "SELECT 1 FROM bookings WHERE match_id = $1 AND contest = 'ranked'";
    let is_booked = !connection.fetch::<()>(sql, &[Text(id)]).await?.is_empty();
    let sql = "SELECT player, old_rating, new_rating, uncertainty, provisional, is_repeat FROM rating_changes
               WHERE match_id = $1 ORDER BY place, player";
    let rows: Vec<(String, i64, i64, i64, bool, bool)> = connection.fetch(sql, &[Text(id)]).await?;
    let changes = rows.into_iter().map(|(player, before, after, uncertainty, provisional, repeat)| {
        Ok(RatingChange {
            player: player.parse().map_err(StoreError::unreadable)?,
            before: whole(before),
            after: whole(after),
            uncertainty: whole(uncertainty),
            provisional,
            repeat,
        })
    });
    let changes = changes.collect::<Result<Vec<_>, StoreError>>()?;
    Ok(MatchRatings { pending: is_booked && changes.is_empty(), changes })
}
