//! Ratings: counting a ranked match, and reading a mode's, a player's and a match's.

use super::bookings::{self, Bookings};
use crate::credit::Tier;
use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection, Lock};
use crate::error::StoreError;
use brickpong_contest::ranked::{
    Contender, REPEAT_WINDOW_MS, Rated, Rating, contenders, has_forfeited, penalty_after_forfeit, rate,
};
use brickpong_protocol::PlayerId;
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::{LeaderboardRow, MatchRatings, ModeRating, RatingChange, RatingPoint};
use std::collections::HashMap;

/// Columns hold thousandths.
const SCALE: f64 = 1000.0;
const LONGEST_HISTORY: i64 = 200;

#[derive(Clone)]
pub struct Ladder(pub(crate) Bookings);

/// One person's part in a match.
struct Change<'a> {
    record: &'a MatchRecord,
    player: &'a str,
    contender: &'a Contender<'a>,
    old: Rating,
    new: Rated,
}

impl Ladder {
    /// Rates a match that is [due](Bookings::due), unless another node has.
    pub async fn settle(&self, match_id: &str) -> Result<(), StoreError> {
        let connection = &mut self.0.editor().await?;
        connection.begin().await?;
        connection.lock(Lock::History).await?;
        let sql = "SELECT player, source FROM booked_seats WHERE match_id = $1 AND source IS NOT NULL";
        let seats: Vec<(String, i64)> = connection.fetch(sql, &[Text(match_id)]).await?;
        if let Some((_, record)) = bookings::take(connection, match_id).await? {
            let now_ms = self.0.clock.catch_up(connection).await?;
            count(connection, &record, now_ms).await?;
            for (player, source) in seats {
                if has_forfeited(&record.result, player.parse().map_err(StoreError::unreadable)?) {
                    penalise(connection, source, now_ms).await?;
                }
            }
        }
        connection.commit().await
    }

    pub async fn leaderboard(&self, mode: &str, limit: u32) -> Result<Vec<LeaderboardRow>, StoreError> {
        let connection = &mut self.0.reader().await?;
        let sql =
            "SELECT player, name, rating, uncertainty, matches, provisional FROM ratings WHERE mode = $1
                   ORDER BY provisional, rating DESC, player LIMIT $2";
        let rows: Vec<(String, String, i64, i64, i64, bool)> =
            connection.fetch(sql, &[Text(mode), Int(limit.into())]).await?;
        let rows =
            (1..).zip(rows).map(|(rank, (player, name, rating, uncertainty, matches, provisional))| {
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

    pub async fn changes_in(&self, id: &str) -> Result<MatchRatings, StoreError> {
        let connection = &mut self.0.reader().await?;
        // In this order, a match that is counted between the two is not taken for an unrated one.
        let sql = "SELECT 1 FROM bookings WHERE match_id = $1 AND contest = 'ranked'";
        let is_booked = !connection.fetch::<()>(sql, &[Text(id)]).await?.is_empty();
        let sql =
            "SELECT player, old_rating, new_rating, uncertainty, provisional, is_repeat FROM rating_changes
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
}

async fn penalise(connection: &mut Connection, source: i64, now_ms: i64) -> Result<(), StoreError> {
    let sql = "SELECT until_ms FROM queue_penalties WHERE source = $1";
    let (until_ms,): (i64,) = connection.fetch(sql, &[Int(source)]).await?.pop().unwrap_or_default();
    let sql = "INSERT INTO queue_penalties (source, until_ms) VALUES ($1, $2)
               ON CONFLICT (source) DO UPDATE SET until_ms = excluded.until_ms";
    connection.execute(sql, &[Int(source), Int(penalty_after_forfeit(until_ms, now_ms))]).await
}

async fn count(connection: &mut Connection, record: &MatchRecord, now_ms: i64) -> Result<(), StoreError> {
    let contenders = contenders(&record.result);
    if contenders.is_empty() {
        return Ok(());
    }
    let players: Vec<String> = contenders.iter().map(|contender| contender.player.to_string()).collect();
    let old = ratings(connection, &players, &record.mode).await?;
    let leads = leads(connection, &players, record).await?;
    let people: Vec<_> =
        old.iter().zip(&contenders).map(|(&old, contender)| (old, contender.finish)).collect();
    let lead = |own: usize, other: usize| leads.get(&(players[own].clone(), players[other].clone())).copied();
    let changes = rate(&people, |own, other| lead(own, other).unwrap_or(0)).into_iter().enumerate().map(
        |(index, new)| Change {
            record,
            player: &players[index],
            contender: &contenders[index],
            old: old[index],
            new,
        },
    );
    connection.execute_together(&statements(&Vec::from_iter(changes), now_ms)).await?;
    bookings::keep(connection, &[&record.result.id], Tier::Ranked).await
}

/// One for each of `players`.
async fn ratings(
    connection: &mut Connection,
    players: &[String],
    mode: &str,
) -> Result<Vec<Rating>, StoreError> {
    let asked = Bulk::over(players.iter().map(|player| (player, mode))).text(|(player, _)| player).text(|(_, mode)| mode).sql(
        "WITH asked (who, in_mode) AS ({rows})
         SELECT player, rating, uncertainty, matches FROM asked JOIN ratings ON player = who AND mode = in_mode",
    );
    let rows: Vec<(String, i64, i64, i64)> = connection.fetch_bulk(&asked).await?;
    let of_player = |player| {
        let row = rows.iter().find(|(other, ..)| other == player);
        row.map(|&(_, rating, uncertainty, matches)| rating_of(rating, uncertainty, matches))
            .unwrap_or_default()
    };
    Ok(players.iter().map(of_player).collect())
}

/// For each of `players` and each opponent whom they met shortly before this match: their wins less their losses.
async fn leads(
    connection: &mut Connection,
    players: &[String],
    record: &MatchRecord,
) -> Result<HashMap<(String, String), i64>, StoreError> {
    let asked = Bulk::over(players.iter().map(|player| (player, &record.mode)))
        .text(|(player, _)| player)
        .text(|(_, mode)| mode)
        .int(|_| record.ended_at_ms as i64 - REPEAT_WINDOW_MS)
        .sql(
            "WITH asked (who, in_mode, since_ms) AS ({rows})
             SELECT own.player, other.player,
                    count(*) FILTER (WHERE own.place < other.place) - count(*) FILTER (WHERE own.place > other.place)
             FROM asked JOIN rating_changes AS own ON own.player = who AND own.mode = in_mode AND own.ended_at_ms > since_ms
                        JOIN rating_changes AS other ON other.match_id = own.match_id
             GROUP BY own.player, other.player",
        );
    let rows: Vec<(String, String, i64)> = connection.fetch_bulk(&asked).await?;
    Ok(rows.into_iter().map(|(own, other, lead)| ((own, other), lead)).collect())
}

fn statements(changes: &[Change], now_ms: i64) -> [Bulk<'static>; 2] {
    let common = || {
        Bulk::over(changes)
            .text(|change| change.player)
            .text(|change| &change.record.mode)
            .int(|change| thousandths(change.new.rating.value))
            .int(|change| thousandths(change.new.rating.uncertainty))
            .bool(|change| change.new.rating.is_provisional())
    };
    [
        common().text(|change| change.contender.name).int(|change| i64::from(change.new.rating.matches)).sql(
            "INSERT INTO ratings (player, mode, rating, uncertainty, provisional, name, matches) {rows}
             ON CONFLICT (player, mode) DO UPDATE SET rating = excluded.rating, uncertainty = excluded.uncertainty,
                 provisional = excluded.provisional, name = excluded.name, matches = excluded.matches",
        ),
        common()
            .text(|change| &change.record.result.id)
            .int(|change| change.record.ended_at_ms as i64)
            .int(|change| i64::from(change.contender.finish.order()))
            .int(|change| thousandths(change.old.value))
            .bool(|change| change.new.is_repeat)
            .int(|_| now_ms)
            .sql(
                "INSERT INTO rating_changes (player, mode, new_rating, uncertainty, provisional,
                                             match_id, ended_at_ms, place, old_rating, is_repeat, counted_ms) {rows}",
            ),
    ]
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

pub(super) fn rating_of(rating: i64, uncertainty: i64, matches: i64) -> Rating {
    Rating { value: rating as f64 / SCALE, uncertainty: uncertainty as f64 / SCALE, matches: matches as u32 }
}

/// A column's value, as it is shown.
fn whole(thousandths: i64) -> i32 {
    (thousandths as f64 / SCALE).round() as i32
}

fn thousandths(value: f64) -> i64 {
    (value * SCALE).round() as i64
}
