//! The statements that keep, list and retire finished matches.

use crate::database::Connection;
use crate::database::Value::{Bool, Bytes, Int, Text};
use crate::{FinishedMatch, StoreError};
use brickpong_protocol::SEATS;
use brickpong_protocol::api::{BestScore, MatchPage, MatchRecord};

const MOST_PER_PAGE: u32 = 1000;
const RETIRED_AT_ONCE: usize = 200;

/// A place in the list of matches. It tells nothing of the private ones between its neighbours.
pub(crate) struct Cursor<'a> {
    ended_at_ms: i64,
    id: &'a str,
}

impl<'a> Cursor<'a> {
    pub(crate) fn parse(before: Option<&'a str>) -> Result<Cursor<'a>, StoreError> {
        let Some(before) = before else { return Ok(Cursor { ended_at_ms: i64::MAX, id: "" }) };
        let (time, id) = before.split_once('.').ok_or(StoreError::BadCursor)?;
        Ok(Cursor { ended_at_ms: time.parse().map_err(|_| StoreError::BadCursor)?, id })
    }

    fn after(record: &MatchRecord) -> String {
        format!("{}.{}", record.ended_at_ms, record.result.id)
    }
}

/// Stores the match, unless one with its id is there already.
pub(crate) async fn add(connection: &mut Connection, finished: &FinishedMatch) -> Result<(), StoreError> {
    let record = &finished.record;
    let json = serde_json::to_string(record).expect("a record is plain data");
    let (id, mode, ended) = (Text(&record.result.id), Text(&record.mode), Int(record.ended_at_ms as i64));
    let sql =
        "INSERT INTO matches (id, mode, public, ended_at_ms, record, replay) VALUES ($1, $2, $3, $4, $5, $6)
               ON CONFLICT DO NOTHING RETURNING id";
    let values = [id, mode, Bool(finished.public), ended, Text(&json), Bytes(&finished.replay)];
    let added: Vec<()> = connection.fetch(sql, &values).await?;
    if added.is_empty() || !finished.public {
        return Ok(());
    }
    let scores: Vec<_> = (0..SEATS)
        .filter(|&seat| !record.bots[seat])
        .filter_map(|seat| {
            let name = Text(record.result.names[seat].as_ref()?);
            Some([id, Int(seat as i64), mode, name, Int(record.result.outcome.scores[seat].into()), ended])
        })
        .collect();
    connection
        .execute_rows("INSERT INTO scores (match_id, seat, mode, name, score, ended_at_ms) {rows}", &scores)
        .await
}

/// Deletes some of the matches past the newest `keep`. Returns whether more may be left.
pub(crate) async fn retire(connection: &mut Connection, keep: u32) -> Result<bool, StoreError> {
    let sql = "DELETE FROM matches WHERE id IN
               (SELECT id FROM matches ORDER BY ended_at_ms DESC, id DESC LIMIT $1 OFFSET $2) RETURNING id";
    let retired: Vec<()> = connection.fetch(sql, &[Int(RETIRED_AT_ONCE as i64), Int(keep.into())]).await?;
    Ok(retired.len() == RETIRED_AT_ONCE)
}

pub(crate) async fn page(
    connection: &mut Connection,
    mode: Option<&str>,
    before: Cursor<'_>,
    limit: u32,
) -> Result<MatchPage, StoreError> {
    let limit = limit.clamp(1, MOST_PER_PAGE) as usize;
    let mut values = vec![Int(before.ended_at_ms), Text(before.id), Int(limit as i64 + 1)];
    values.extend(mode.map(Text));
    let sql = if mode.is_some() {
        "SELECT record FROM matches WHERE public AND (ended_at_ms, id) < ($1, $2) AND mode = $4
         ORDER BY ended_at_ms DESC, id DESC LIMIT $3"
    } else {
        "SELECT record FROM matches WHERE public AND (ended_at_ms, id) < ($1, $2)
         ORDER BY ended_at_ms DESC, id DESC LIMIT $3"
    };
    let mut matches = parse(connection.fetch(sql, &values).await?)?;
    let next = (matches.len() > limit).then(|| Cursor::after(&matches[limit - 1]));
    matches.truncate(limit);
    Ok(MatchPage::builder().matches(matches).maybe_next(next).build())
}

pub(crate) async fn record(connection: &mut Connection, id: &str) -> Result<Option<MatchRecord>, StoreError> {
    Ok(parse(connection.fetch("SELECT record FROM matches WHERE id = $1", &[Text(id)]).await?)?.pop())
}

pub(crate) async fn replay(connection: &mut Connection, id: &str) -> Result<Option<Vec<u8>>, StoreError> {
    let mut rows = connection.fetch("SELECT replay FROM matches WHERE id = $1", &[Text(id)]).await?;
    Ok(rows.pop().map(|(replay,)| replay))
}

pub(crate) async fn best_scores(
    connection: &mut Connection,
    mode: &str,
    limit: u32,
) -> Result<Vec<BestScore>, StoreError> {
    let sql = "SELECT name, score, match_id, ended_at_ms FROM scores WHERE mode = $1
               ORDER BY score DESC, ended_at_ms, match_id, seat LIMIT $2";
    let rows: Vec<(String, i64, String, i64)> =
        connection.fetch(sql, &[Text(mode), Int(limit.min(MOST_PER_PAGE).into())]).await?;
    let scores = rows.into_iter().map(|(name, score, id, ended)| {
        BestScore::builder().name(name).score(score as i32).id(id).ended_at_ms(ended as u64).build()
    });
    Ok(scores.collect())
}

fn parse(rows: Vec<(String,)>) -> Result<Vec<MatchRecord>, StoreError> {
    rows.iter().map(|(json,)| serde_json::from_str(json).map_err(StoreError::unreadable)).collect()
}
