//! Reading ratings: a ladder's, a player's and a match's. A ladder has the name of its pool.

use super::bookings::Bookings;
use crate::clock::now_ms;
use crate::database::Connection;
use crate::database::Value::{Int, Text};
use crate::error::StoreError;
use crate::tables::{Table, Viewer, counting, not_banned, place, table};
use brickpong_protocol::PlayerId;
use brickpong_protocol::contest::{LeaderboardRow, MatchRatings, ModeRating, RatingChange, RatingPoint};
use brickpong_protocol::modes::pool_parts;

/// Columns hold thousandths.
pub(super) const SCALE: f64 = 1000.0;
const LONGEST_HISTORY: i64 = 200;

const LEADERBOARD: Table = table!(
    SELECT "player, name, rating, uncertainty, matches, provisional, source" FROM "ratings" BY "mode"
    ORDER BY "provisional, rating DESC, player"
);

#[derive(Clone)]
pub struct Ladder(pub(crate) Bookings);

impl Ladder {
    pub async fn leaderboard(
        &self,
        pool: &str,
        viewer: Viewer,
        limit: u32,
    ) -> Result<Vec<LeaderboardRow>, StoreError> {
        type Row = (String, String, i64, i64, i64, bool, Option<i64>);
        let connection = &mut self.0.reader().await?;
        let rows = LEADERBOARD.list(connection, Text(pool), viewer, limit, |row: &Row| row.6).await?;
        let rows =
            (1..).zip(rows).map(|(rank, (player, name, rating, uncertainty, matches, provisional, _))| {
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

    pub async fn ratings_of(&self, player: PlayerId) -> Result<Vec<ModeRating>, StoreError> {
        let connection = &mut self.0.reader().await?;
        let player = player.to_string();
        let sql = concat!(
            "SELECT mode, rating, uncertainty, matches, provisional, source,",
            not_banned!(),
            "FROM ratings WHERE player = $1 ORDER BY mode"
        );
        type Row = (String, i64, i64, i64, bool, Option<i64>, bool);
        let rows: Vec<Row> = connection.fetch(sql, &[Text(&player), Int(now_ms())]).await?;
        let mut ratings = Vec::new();
        for (pool, rating, uncertainty, matches, provisional, source, is_shown) in rows {
            let sql = counting!(
                "ratings WHERE mode = $1 AND provisional = FALSE AND rating >= $5 AND (rating > $5 OR player <= $6)"
            );
            let rank = match is_shown && !provisional {
                true => {
                    Some(place(connection, sql, Text(&pool), source, &[Int(rating), Text(&player)]).await?)
                }
                false => None,
            };
            let (mode, bots) = pool_parts(&pool);
            ratings.push(ModeRating {
                history: history(connection, &player, &pool).await?,
                mode: mode.to_owned(),
                bots,
                rating: whole(rating),
                uncertainty: whole(uncertainty),
                matches: matches as u32,
                provisional,
                rank,
            });
        }
        Ok(ratings)
    }

    pub async fn changes_in(&self, id: &str) -> Result<MatchRatings, StoreError> {
        type Row = (String, i64, i64, i64, bool, bool, bool, bool);
        let connection = &mut self.0.reader().await?;
        // In this order, a match that is counted between the two is not taken for an unrated one.
        let sql = "SELECT 1 FROM bookings WHERE match_id = $1 AND contest = 'ranked' AND subject <> ''";
        let is_booked = !connection.fetch::<()>(sql, &[Text(id)]).await?.is_empty();
        let sql = "SELECT player, old_rating, new_rating, uncertainty, provisional, is_repeat, is_walkover, is_shared_address
                   FROM rating_changes WHERE match_id = $1 ORDER BY place, player";
        let change =
            |(player, before, after, uncertainty, provisional, repeat, walkover, shared_address): Row| {
                Ok(RatingChange {
                    player: player.parse().map_err(StoreError::unreadable)?,
                    before: whole(before),
                    after: whole(after),
                    uncertainty: whole(uncertainty),
                    provisional,
                    repeat,
                    walkover,
                    shared_address,
                })
            };
        let rows = connection.fetch(sql, &[Text(id)]).await?;
        let changes = rows.into_iter().map(change).collect::<Result<Vec<_>, StoreError>>()?;
        Ok(MatchRatings { pending: is_booked && changes.is_empty(), changes })
    }
}

async fn history(
    connection: &mut Connection,
    player: &str,
    pool: &str,
) -> Result<Vec<RatingPoint>, StoreError> {
    let sql = "SELECT match_id, ended_at_ms, old_rating, new_rating, uncertainty FROM rating_changes
               WHERE player = $1 AND mode = $2 AND NOT is_reset ORDER BY ended_at_ms DESC LIMIT $3";
    let rows: Vec<(String, i64, i64, i64, i64)> =
        connection.fetch(sql, &[Text(player), Text(pool), Int(LONGEST_HISTORY)]).await?;
    let points = rows.into_iter().rev().map(|(id, ended_at_ms, before, after, uncertainty)| RatingPoint {
        id,
        ended_at_ms: ended_at_ms as u64,
        before: whole(before),
        after: whole(after),
        uncertainty: whole(uncertainty),
    });
    Ok(points.collect())
}

/// A column's value, as it is shown.
pub(super) fn whole(thousandths: i64) -> i32 {
    (thousandths as f64 / SCALE).round() as i32
}
