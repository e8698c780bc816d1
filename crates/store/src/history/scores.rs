//! The tables of best scores: one row to a player and table, and one to each stay of a guest.
//!
//! The column `mode` names the [table](table_id), and `of_mode` the mode. A row without `of_mode` is from before a mode
//! had several, and its `mode` is both.

use super::reading::History;
use crate::clock::now_ms;
use crate::credit::earned_score;
use crate::database::Value::{Int, MaybeText, Text};
use crate::database::{Bulk, Connection, without_nul};
use crate::error::StoreError;
use crate::stored::{OpponentsV1, ParticipantV1, RecordV1, table_id};
use crate::tables::{Table, Viewer, not_banned, table};
use brickpong_contest::tables::{OWN_SHARE, SHARE};
use brickpong_protocol::SEATS;
use brickpong_protocol::admin::SeatScore;
use brickpong_protocol::api::{BestScore, BestScoreTable};
use std::cmp::Reverse;

/// How many places of each table: twice the longest list, since some may be banned or removed.
const KEPT: i64 = 200;
/// More than are shown, since some may be banned or removed.
const KEPT_OF_AN_ADDRESS: u32 = 2 * OWN_SHARE;

/// A mode has about a hundred line-ups, and an operator may change its rules any number of times.
const LISTED_TABLES: usize = 200;

const ALL_OF_A_MODE: Table = table!(
    SELECT "name, score, match_id, ended_at_ms, player, against, seat, source" FROM "scores" BY "coalesce(of_mode, mode)"
    ORDER BY "score DESC, ended_at_ms, match_id, seat"
);
const ONE_TABLE: Table = table!(
    SELECT "name, score, match_id, ended_at_ms, player, against, seat, source" FROM "scores" BY "mode"
    ORDER BY "score DESC, ended_at_ms, match_id, seat"
);

struct Score<'a> {
    record: &'a RecordV1,
    stay: &'a ParticipantV1,
    /// For the column `mode`.
    table: String,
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
            let id = table_id::id_for(record, stay.seat);
            Some(Score {
                table: id.map_or_else(|| record.mode.clone(), |id| table_id::column(&record.mode, &id)),
                record,
                stay,
                score,
                against: OpponentsV1::of(stay.seat, &record.participants).to_json(),
                source: *sources.get(usize::from(stay.seat))?,
            })
        })
    });
    let (of_guests, mut of_players): (Vec<_>, Vec<_>) = scores.partition(|score| score.stay.player.is_none());
    of_players.sort_by_cached_key(|new| {
        (&new.stay.player, new.table.clone(), Reverse(new.score), new.record.ended_at_ms)
    });
    of_players.dedup_by_key(|new| (&new.stay.player, new.table.clone()));
    [
        insert(
            of_guests,
            "INSERT INTO scores (match_id, seat, mode, of_mode, name, score, ended_at_ms, player, against, source) {rows}
             ON CONFLICT DO NOTHING",
        ),
        insert(
            of_players,
            "INSERT INTO scores (match_id, seat, mode, of_mode, name, score, ended_at_ms, player, against, source) {rows}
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
        .text(|new| &new.table)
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
/// address's. Nothing is added to those from before `of_mode` existed, so they stay.
pub(crate) async fn trim(connection: &mut Connection) -> Result<(), StoreError> {
    let sql = "DELETE FROM scores WHERE (match_id, seat) IN (SELECT match_id, seat FROM
                   (SELECT match_id, seat, nth, count(*) FILTER (WHERE nth <= $2)
                               OVER (PARTITION BY mode ORDER BY score DESC, ended_at_ms, match_id, seat) AS place
                    FROM (SELECT match_id, seat, mode, score, ended_at_ms,
                                 CASE WHEN source IS NULL THEN 1 ELSE row_number()
                                     OVER (PARTITION BY mode, source ORDER BY score DESC, ended_at_ms, match_id, seat)
                                 END AS nth
                          FROM scores WHERE of_mode IS NOT NULL) AS shared) AS ranked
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
    /// A mode's tables. Those of its `current` rules come first. Among them the first is where the viewer last set a best
    /// score, and then come those with the most addresses.
    pub async fn score_tables(
        &self,
        mode: &str,
        current: Option<&str>,
        viewer: Viewer,
    ) -> Result<Vec<BestScoreTable>, StoreError> {
        let (connection, player) =
            (&mut self.reader_after_writes().await?, viewer.player.map(|id| id.to_string()));
        let sql = concat!(
            "SELECT mode, count(*), max(CASE WHEN player = $3 THEN ended_at_ms ELSE 0 END) FROM scores
             WHERE coalesce(of_mode, mode) = $1 AND",
            not_banned!(),
            "GROUP BY mode ORDER BY 3 DESC, count(DISTINCT source) DESC, 2 DESC, 1"
        );
        let values = [Text(mode), Int(now_ms()), MaybeText(player.as_deref())];
        let rows: Vec<(String, i64, i64)> = connection.fetch(sql, &values).await?;
        let mut tables = Vec::from_iter(rows.iter().map(|(column, scores, _)| {
            let id = table_id::from_column(&without_nul(mode), column);
            let (rules, line_up) = table_id::parts_of(id);
            BestScoreTable {
                id: id.to_owned(),
                current: current == Some(rules),
                line_up,
                scores: *scores as u32,
            }
        }));
        tables.sort_by_key(|table| !table.current);
        tables.truncate(LISTED_TABLES);
        Ok(tables)
    }

    /// The scores of one of a mode's tables, highest first.
    pub async fn best_scores(
        &self,
        mode: &str,
        table: &str,
        viewer: Viewer,
        limit: u32,
    ) -> Result<Vec<BestScore>, StoreError> {
        let scores = self.seat_scores(mode, Some(table), viewer, limit).await?;
        Ok(scores.into_iter().map(|score| score.best).collect())
    }

    /// The same for an operator, who without a `table` gets those of all the mode's tables together.
    pub async fn seat_scores(
        &self,
        mode: &str,
        table: Option<&str>,
        viewer: Viewer,
        limit: u32,
    ) -> Result<Vec<SeatScore>, StoreError> {
        let (table, scope) = match table {
            Some(id) => (ONE_TABLE, table_id::column(mode, id)),
            None => (ALL_OF_A_MODE, mode.to_owned()),
        };
        let connection = &mut self.reader_after_writes().await?;
        type Row = (String, i64, String, i64, Option<String>, Option<String>, i64, Option<i64>);
        let rows = table.list(connection, Text(&scope), viewer, limit, |row: &Row| row.7).await?;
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
