//! The tables of best scores: one row to a player and mode, and one to each stay of a guest.

use super::handle::History;
use crate::credit::earned_score;
use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::stored::{OpponentsV1, ParticipantV1, RecordV1};
use brickpong_protocol::admin::SeatScore;
use brickpong_protocol::api::BestScore;
use std::cmp::Reverse;

/// For each mode. A player's own best is also in their totals.
const KEPT: i64 = 1000;

struct Score<'a> {
    record: &'a RecordV1,
    stay: &'a ParticipantV1,
    score: i32,
    against: String,
}

/// The statements for guests' scores, and for players'.
pub(super) fn add<'a>(records: impl Iterator<Item = &'a RecordV1>) -> [Bulk<'static>; 2] {
    let scores = records.flat_map(|record| {
        record.participants.iter().filter_map(move |stay| {
            let score = earned_score(record, stay)?;
            Some(Score {
                record,
                stay,
                score,
                against: OpponentsV1::of(stay.seat, &record.participants).to_json(),
            })
        })
    });
    let (of_guests, mut of_players): (Vec<_>, Vec<_>) = scores.partition(|score| score.stay.player.is_none());
    of_players
        .sort_by_key(|new| (&new.stay.player, &new.record.mode, Reverse(new.score), new.record.ended_at_ms));
    of_players.dedup_by_key(|new| (&new.stay.player, &new.record.mode));
    [
        insert(
            of_guests,
            "INSERT INTO scores (match_id, seat, mode, name, score, ended_at_ms, player, against) {rows}
             ON CONFLICT DO NOTHING",
        ),
        insert(
            of_players,
            "INSERT INTO scores (match_id, seat, mode, name, score, ended_at_ms, player, against) {rows}
             ON CONFLICT (player, mode) DO UPDATE SET
                 match_id = excluded.match_id, seat = excluded.seat, name = excluded.name, score = excluded.score,
                 ended_at_ms = excluded.ended_at_ms, against = excluded.against
             WHERE excluded.score > scores.score",
        ),
    ]
}

fn insert(scores: Vec<Score>, sql: &'static str) -> Bulk<'static> {
    Bulk::over(scores)
        .text(|new| &new.record.id)
        .int(|new| i64::from(new.stay.seat))
        .text(|new| &new.record.mode)
        .text(|new| &new.stay.name)
        .int(|new| i64::from(new.score))
        .int(|new| new.record.ended_at_ms)
        .maybe_text(|new| new.stay.player.as_deref())
        .text(|new| &new.against)
        .sql(sql)
}

/// Deletes the scores that no list can reach. Those from before `against` existed are few, and stay.
pub(crate) async fn trim(connection: &mut Connection) -> Result<(), StoreError> {
    let sql = "DELETE FROM scores WHERE (match_id, seat) IN (SELECT match_id, seat FROM
                   (SELECT match_id, seat, row_number() OVER (PARTITION BY mode ORDER BY score DESC, ended_at_ms) AS place
                    FROM scores WHERE against IS NOT NULL) AS ranked
               WHERE place > $1)";
    connection.execute(sql, &[Int(KEPT)]).await
}

/// Deletes a player's scores, and takes their name out of what others played against.
pub(super) async fn forget(connection: &mut Connection, player: &str) -> Result<(), StoreError> {
    connection.execute("DELETE FROM scores WHERE player = $1", &[Text(player)]).await?;
    rewrite_opponents(connection, player, |opponents| opponents.without(player)).await
}

/// Changes whom the scores were against, wherever that has this text in it.
pub(super) async fn rewrite_opponents(
    connection: &mut Connection,
    text: &str,
    change: impl Fn(OpponentsV1) -> OpponentsV1,
) -> Result<(), StoreError> {
    let sql = "SELECT match_id, seat, against FROM scores WHERE replace(lower(against), lower($1), '') <> lower(against)";
    let rows: Vec<(String, i64, String)> = connection.fetch(sql, &[Text(text)]).await?;
    let rows =
        rows.into_iter().map(|(id, seat, json)| (id, seat, change(OpponentsV1::read(&json)).to_json()));
    let rewritten =
        Bulk::over(rows).text(|(id, ..)| id).int(|(_, seat, _)| *seat).text(|(.., json)| json).sql(
            "WITH new (id, place, opponents) AS ({rows})
         UPDATE scores SET against = opponents FROM new WHERE match_id = id AND seat = place",
        );
    connection.fetch_bulk::<()>(&rewritten).await.map(drop)
}

impl History {
    /// The best scores of public matches, highest first.
    pub async fn best_scores(&self, mode: &str, limit: u32) -> Result<Vec<BestScore>, StoreError> {
        let scores = self.seat_scores(mode, limit).await?;
        Ok(scores.into_iter().map(|score| score.best).collect())
    }

    pub async fn seat_scores(&self, mode: &str, limit: u32) -> Result<Vec<SeatScore>, StoreError> {
        let connection = &mut self.reader_after_writes().await?;
        type Row = (String, i64, String, i64, Option<String>, Option<String>, i64);
        let sql =
            "SELECT name, score, match_id, ended_at_ms, player, against, seat FROM scores WHERE mode = $1
                   ORDER BY score DESC, ended_at_ms, match_id, seat LIMIT $2";
        let rows: Vec<Row> = connection.fetch(sql, &[Text(mode), Int(KEPT.min(limit.into()))]).await?;
        let scores = rows.into_iter().filter_map(|(name, score, id, ended, player, against, seat)| {
            let against = against.as_deref().map(OpponentsV1::read).unwrap_or_default();
            let best = BestScore {
                name,
                score: score as i32,
                id,
                ended_at_ms: ended as u64,
                player: player.and_then(|id| id.parse().ok()),
                against: against.into_live(),
            };
            Some(SeatScore { best, seat: (seat as u8).try_into().ok()? })
        });
        Ok(scores.collect())
    }
}
