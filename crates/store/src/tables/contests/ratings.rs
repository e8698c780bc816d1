//! Counting a ranked match.

use super::bookings;
use crate::credit::Tier;
use crate::database::Value::Int;
use crate::database::{Bulk, Connection, Lock};
use crate::error::StoreError;
use brickpong_contest::ranked::{self, REPEAT_WINDOW_MS, Rated, Rating};
use brickpong_contest::{Finish, finishes};
use brickpong_protocol::api::MatchRecord;
use std::collections::{BTreeMap, HashMap};

/// Columns hold thousandths.
const SCALE: f64 = 1000.0;
const HISTORY_MS: i64 = 365 * 24 * 60 * 60 * 1000;

/// One person's part in the match.
struct Change<'a> {
    record: &'a MatchRecord,
    player: &'a str,
    name: &'a str,
    finish: Finish,
    old: Rating,
    new: Rated,
}

/// One transaction. It changes nothing if the match has been counted already.
pub(crate) async fn settle(connection: &mut Connection, id: &str) -> Result<(), StoreError> {
    connection.begin().await?;
    connection.lock(Lock::History).await?;
    if let Some((_, record)) = bookings::take(connection, id).await? {
        rate(connection, &record).await?;
    }
    connection.commit().await
}

async fn rate(connection: &mut Connection, record: &MatchRecord) -> Result<(), StoreError> {
    let names: BTreeMap<_, _> =
        record.result.participants.iter().filter_map(|stay| Some((stay.player?, &*stay.name))).collect();
    if names.len() < 2 {
        return Ok(());
    }
    let finishes = finishes(&record.result, &Vec::from_iter(names.keys().copied()));
    let players: Vec<String> = names.keys().map(ToString::to_string).collect();
    let asked = |sql| {
        let since_ms = record.ended_at_ms as i64 - REPEAT_WINDOW_MS;
        let rows = players.iter().map(|player| (player, &record.mode));
        Bulk::over(rows).text(|(player, _)| player).text(|(_, mode)| mode).int(|_| since_ms).sql(sql)
    };
    let old = asked(
        "WITH asked (who, in_mode, since_ms) AS ({rows})
         SELECT player, rating, uncertainty, matches FROM asked JOIN ratings ON player = who AND mode = in_mode",
    );
    let old: Vec<(String, i64, i64, i64)> = connection.fetch_bulk(&old).await?;
    let old = players.iter().map(|player| {
        let row = old.iter().find(|(other, ..)| other == player);
        row.map(|&(_, rating, uncertainty, matches)| from_columns(rating, uncertainty, matches))
            .unwrap_or_default()
    });
    let people: Vec<_> = old.zip(finishes).collect();
    let leads = asked(
        "WITH asked (who, in_mode, since_ms) AS ({rows})
         SELECT own.player, other.player,
                count(*) FILTER (WHERE own.place < other.place) - count(*) FILTER (WHERE own.place > other.place)
         FROM asked JOIN rating_changes AS own ON own.player = who AND own.mode = in_mode AND own.ended_at_ms > since_ms
                    JOIN rating_changes AS other ON other.match_id = own.match_id
         GROUP BY own.player, other.player",
    );
    let leads: Vec<(String, String, i64)> = connection.fetch_bulk(&leads).await?;
    let leads: HashMap<_, _> = leads.iter().map(|(own, other, lead)| ((own, other), *lead)).collect();
    let rated = ranked::rate(&people, |own, other| {
        leads.get(&(&players[own], &players[other])).copied().unwrap_or(0)
    });
    let changes = players.iter().zip(names.into_values()).zip(people).zip(rated);
    let changes = changes.map(|(((player, name), (old, finish)), new)| Change {
        record,
        player,
        name,
        finish,
        old,
        new,
    });
    connection.execute_together(&statements(&Vec::from_iter(changes))).await?;
    bookings::keep(connection, &[&record.result.id], Tier::Ranked, None).await
}

fn statements(changes: &[Change]) -> [Bulk<'static>; 2] {
    let common = || {
        Bulk::over(changes)
            .text(|change| change.player)
            .text(|change| &change.record.mode)
            .int(|change| thousandths(change.new.rating.value))
            .int(|change| thousandths(change.new.rating.uncertainty))
            .bool(|change| change.new.rating.is_provisional())
    };
    [
        common().text(|change| change.name).int(|change| i64::from(change.new.rating.matches)).sql(
            "INSERT INTO ratings (player, mode, rating, uncertainty, provisional, name, matches) {rows}
             ON CONFLICT (player, mode) DO UPDATE SET rating = excluded.rating, uncertainty = excluded.uncertainty,
                 provisional = excluded.provisional, name = excluded.name, matches = excluded.matches",
        ),
        common()
            .text(|change| &change.record.result.id)
            .int(|change| change.record.ended_at_ms as i64)
            .int(|change| i64::from(change.finish.order()))
            .int(|change| thousandths(change.old.value))
            .bool(|change| change.new.is_repeat)
            .sql(
                "INSERT INTO rating_changes
                 (player, mode, new_rating, uncertainty, provisional, match_id, ended_at_ms, place, old_rating, is_repeat) {rows}",
            ),
    ]
}

pub(crate) async fn retire(connection: &mut Connection, now_ms: i64) -> Result<(), StoreError> {
    connection.execute("DELETE FROM rating_changes WHERE ended_at_ms < $1", &[Int(now_ms - HISTORY_MS)]).await
}

pub(super) fn from_columns(rating: i64, uncertainty: i64, matches: i64) -> Rating {
    Rating { value: rating as f64 / SCALE, uncertainty: uncertainty as f64 / SCALE, matches: matches as u32 }
}

/// A column's value, as it is shown.
pub(super) fn whole(thousandths: i64) -> i32 {
    (thousandths as f64 / SCALE).round() as i32
}

fn thousandths(value: f64) -> i64 {
    (value * SCALE).round() as i64
}
