//! What leaves the contests' tables: a player who is forgotten, and whatever has been kept long enough.

use super::clock::ContestClock;
use crate::clock::{DAY_MS, now_ms};
use crate::database::Value::{Int, Text};
use crate::database::{Connection, Lock};
use crate::error::StoreError;
use crate::stored::ANONYMOUS;
use brickpong_contest::ranked::{MEETING_MS, STRIKE_MS};
use brickpong_protocol::PlayerId;

/// A tournament that is not started in this time is deleted.
const ENTRY_MS: i64 = 7 * DAY_MS;
const KEPT_RATING_CHANGES_MS: i64 = 365 * DAY_MS;
const KEPT_DAYS: i64 = 90;
const KEPT_TOURNAMENTS: i64 = 10_000;
/// Past this many finished tournaments, an address's own are the first to go.
const SHARE: i64 = KEPT_TOURNAMENTS / 10;

pub(crate) async fn is_stored(connection: &mut Connection, player: &str) -> Result<bool, StoreError> {
    let sql = "SELECT 1 WHERE EXISTS (SELECT 1 FROM entrants WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM booked_seats WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM tickets WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM ratings WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM rating_changes WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM meetings WHERE opponent = $1)
                   OR EXISTS (SELECT 1 FROM queue_marks WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM daily_scores WHERE player = $1)";
    Ok(!connection.fetch::<()>(sql, &[Text(player)]).await?.is_empty())
}

/// Call it once no match names the player, or one that is counted later would bring them back. A tournament keeps
/// their results, under an id that no key has.
pub(crate) async fn erase(connection: &mut Connection, player: &str) -> Result<(), StoreError> {
    connection.begin().await?;
    // Their rows are locked first, as by every other change to a tournament.
    let sql = "UPDATE tournaments SET revision = revision + 1 WHERE code IN (SELECT tournament FROM entrants WHERE player = $1)";
    connection.execute(sql, &[Text(player)]).await?;
    connection.lock(Lock::History).await?;
    let stand_in = PlayerId::from(rand::random::<[u8; 12]>()).to_string();
    let sql = "UPDATE entrants SET player = $2, name = $3 WHERE player = $1";
    connection.execute(sql, &[Text(player), Text(&stand_in), Text(ANONYMOUS)]).await?;
    // Their seats and others' meetings with them stay, so that being forgotten does not give an address a clean slate.
    for sql in [
        "UPDATE booked_seats SET player = $2 WHERE player = $1",
        "UPDATE meetings SET opponent = $2 WHERE opponent = $1",
    ] {
        connection.execute(sql, &[Text(player), Text(&stand_in)]).await?;
    }
    for sql in [
        "DELETE FROM tickets WHERE player = $1",
        "DELETE FROM queue_marks WHERE player = $1",
        "DELETE FROM meetings WHERE player = $1",
        "DELETE FROM ratings WHERE player = $1",
        "DELETE FROM rating_changes WHERE player = $1",
        "DELETE FROM daily_scores WHERE player = $1",
    ] {
        connection.execute(sql, &[Text(player)]).await?;
    }
    connection.commit().await
}

pub(crate) async fn retire(connection: &mut Connection, clock: &ContestClock) -> Result<(), StoreError> {
    let sql = "DELETE FROM tournaments WHERE phase = 'entry' AND coalesce(opened_ms, created_at_ms) < $1";
    connection.execute(sql, &[Int(clock.now_ms() - ENTRY_MS)]).await?;
    for (sql, kept_ms) in [
        ("DELETE FROM queue_penalties WHERE until_ms < $1", STRIKE_MS),
        // A place at the front lasts as long as the search that took it up.
        ("DELETE FROM queue_marks WHERE until_ms < $1 AND player NOT IN (SELECT player FROM tickets)", 0),
        ("DELETE FROM meetings WHERE at_ms < $1", MEETING_MS),
    ] {
        connection.execute(sql, &[Int(clock.now_ms() - kept_ms)]).await?;
    }
    // Both clocks must find a row old, so that no step of the wall clock deletes one.
    let sql = "DELETE FROM rating_changes WHERE ended_at_ms < $1 AND coalesce(counted_ms, ended_at_ms) < $2";
    connection.execute(sql, &[now_ms(), clock.now_ms()].map(|now| Int(now - KEPT_RATING_CHANGES_MS))).await?;
    let (oldest_day, oldest_ms) =
        (Int(now_ms() / DAY_MS - KEPT_DAYS), Int(clock.now_ms() - KEPT_DAYS * DAY_MS));
    let sql = "DELETE FROM daily_boards WHERE day < $1 AND coalesce(opened_ms, day * $3) < $2";
    connection.execute(sql, &[oldest_day, oldest_ms, Int(DAY_MS)]).await?;
    let sql = "DELETE FROM daily_scores WHERE day < $1 AND day NOT IN (SELECT day FROM daily_boards)";
    connection.execute(sql, &[oldest_day]).await?;
    retire_finished_tournaments(connection).await
}

async fn retire_finished_tournaments(connection: &mut Connection) -> Result<(), StoreError> {
    let sql = "SELECT count(*) FROM tournaments WHERE phase = 'finished'";
    let (finished,): (i64,) = connection.fetch(sql, &[]).await?.pop().unwrap_or_default();
    if finished <= KEPT_TOURNAMENTS {
        return Ok(());
    }
    let sql = "DELETE FROM tournaments WHERE code IN (SELECT code FROM
                   (SELECT code, created_at_ms, source,
                           row_number() OVER (PARTITION BY source % 65536 ORDER BY created_at_ms DESC) AS nth
                    FROM tournaments WHERE phase = 'finished') AS finished
               ORDER BY (source IS NOT NULL AND nth > $1) DESC, created_at_ms LIMIT $2)";
    connection.execute(sql, &[Int(SHARE), Int(finished - KEPT_TOURNAMENTS)]).await
}
