//! The tables of best scores: one row to a player and mode, and one to each stay of a guest.

use super::reading::History;
use crate::credit::earned_score;
use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::stored::{OpponentsV1, ParticipantV1, RecordV1};
use crate::tables::{Table, Viewer, table};
use brickpong_contest::tables::{OWN_SHARE, SHARE};
use brickpong_protocol::SEATS;
use brickpong_protocol::admin::SeatScore;
use brickpong_protocol::api::BestScore;
use std::cmp::Reverse;

/// How many places of each mode. A player's own best is also in their totals.
const KEPT: i64 = 1000;
/// More than are shown, since some may be banned or removed.
const KEPT_OF_AN_ADDRESS: u32 = 2 * OWN_SHARE;

const BEST_SCORES: Table = table!(
    SELECT "name, score, match_id, ended_at_ms, player, against, seat, source" FROM "scores" BY "mode"
    ORDER BY "score DESC, ended_at_ms, match_id, seat"
);

struct Score<'a> {
    record: &'a RecordV1,
    stay: &'a ParticipantV1,
    score: i32,
    against: String,
    source: Option<u16>,
}

/// The statements for guests' scores, and for players'. Each match comes with the addresses of its seats.
pub(super) fn add<'a>(
    matches: impl Iterator<Item = (&'a RecordV1, [Option<u16>; SEATS])>,
) -> [Bulk<'static>; 2] {
    let scores = matches.flat_map(|(record, sources)| {
        record.participants.iter().filter_map(move |stay| {
            let score = earned_score(record, stay)?;
            Some(Score {
                record,
                stay,
                score,
                against: OpponentsV1::of(stay.seat, &record.participants).to_json(),
                source: *sources.get(usize::from(stay.seat))?,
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
            "INSERT INTO scores (match_id, seat, mode, name, score, ended_at_ms, player, against, source) {rows}
             ON CONFLICT DO NOTHING",
        ),
        insert(
            of_players,
            "INSERT INTO scores (match_id, seat, mode, name, score, ended_at_ms, player, against, source) {rows}
             ON CONFLICT (player, mode) DO UPDATE SET
                 match_id = excluded.match_id, seat = excluded.seat, name = excluded.name, score = excluded.score,
                 ended_at_ms = excluded.ended_at_ms, against = excluded.against, source = excluded.source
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
        .int(|new| new.source.map(i64::from))
        .sql(sql)
}

/// Deletes the scores that no list can reach. A row past its address's share takes no place, and so pushes out no other
/// address's. Those from before `against` existed are few, and stay.
pub(crate) async fn trim(connection: &mut Connection) -> Result<(), StoreError> {
    let sql = "DELETE FROM scores WHERE (match_id, seat) IN (SELECT match_id, seat FROM
                   (SELECT match_id, seat, nth, count(*) FILTER (WHERE nth <= $2)
                               OVER (PARTITION BY mode ORDER BY score DESC, ended_at_ms, match_id, seat) AS place
                    FROM (SELECT match_id, seat, mode, score, ended_at_ms,
                                 CASE WHEN source IS NULL THEN 1 ELSE row_number()
                                     OVER (PARTITION BY mode, source ORDER BY score DESC, ended_at_ms, match_id, seat)
                                 END AS nth
                          FROM scores WHERE against IS NOT NULL) AS shared) AS ranked
               WHERE place > $1 OR nth > $3)";
    connection.execute(sql, &[Int(KEPT), Int(SHARE.into()), Int(KEPT_OF_AN_ADDRESS.into())]).await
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
    pub async fn best_scores(
        &self,
        mode: &str,
        viewer: Viewer,
        limit: u32,
    ) -> Result<Vec<BestScore>, StoreError> {
        let scores = self.seat_scores(mode, viewer, limit).await?;
        Ok(scores.into_iter().map(|score| score.best).collect())
    }

    pub async fn seat_scores(
        &self,
        mode: &str,
        viewer: Viewer,
        limit: u32,
    ) -> Result<Vec<SeatScore>, StoreError> {
        let connection = &mut self.reader_after_writes().await?;
        type Row = (String, i64, String, i64, Option<String>, Option<String>, i64, Option<i64>);
        let rows = BEST_SCORES.list(connection, Text(mode), viewer, limit, |row: &Row| row.7).await?;
        let scores = rows.into_iter().filter_map(|(name, score, id, ended, player, against, seat, _)| {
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
