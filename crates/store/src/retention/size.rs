//! Keeps the whole database within a size. Nothing is deleted here until it is past that size.
//!
//! Matches and players' records are what grows. Whoever holds more than their share of either loses their own first.
//! The other tables are bounded by counts: they take up room, and are not cut.

use crate::credit::Tier;
use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection, Lock, Pools, REQUEST_TIMEOUT, Value, postgres_tables};
use crate::error::StoreError;
use std::cmp::Reverse;
use std::time::Duration;

const DEFAULT_LIMIT: i64 = 4 << 30;
/// A share is one part in this many. Players' records together also have one share of the limit.
const SHARES: i64 = 10;
/// A row of totals, stars, ratings or daily scores, with its indexes.
const RECORD_BYTES: i64 = 250;
/// While other matches can go, this many of the newest are spared, so that those who have just played can open them.
const SPARED: i64 = 100;
/// These keep a transaction short, since on SQLite the writer waits for it.
const MATCHES_AT_ONCE: i64 = 200;
const BYTES_AT_ONCE: i64 = 16 << 20;
const PLAYERS_AT_ONCE: usize = 500;
const PLAYERS_IN_A_PASS: i64 = 50_000;
const PASS_TIMEOUT: Duration = Duration::from_secs(120);
const STEP_TIMEOUT: Duration = Duration::from_secs(20);

/// PostgreSQL's files do not shrink when rows go, so these tables are measured by their rows.
const MEASURED_BY_ROWS: [&str; 9] = [
    "matches",
    "replay_jobs",
    "player_matches",
    "totals",
    "stars",
    "ratings",
    "rating_changes",
    "meetings",
    "daily_scores",
];

/// Puts the size of a row of `matches` between two parts of a query. 1,500 stands for its index entries and its rows
/// in other tables. No replay is read to measure it.
macro_rules! with_bytes {
    ($before:literal, $after:literal) => {
        concat!(
            $before,
            "CAST(1500 + octet_length(record) + length(replay)
                  + coalesce((SELECT length(job.source) FROM replay_jobs AS job WHERE job.match_id = id), 0) AS BIGINT)",
            $after
        )
    };
}

/// Which matches a step takes. Within one, the lowest tier goes first, and then the oldest.
enum Step {
    Address(i64),
    Player(String),
    Tier(Tier),
    /// By age alone.
    Oldest,
}

struct Usage {
    whole: i64,
    matches: i64,
    records: i64,
}

pub(crate) async fn limit(pools: &Pools, given: Option<u64>) -> Result<i64, StoreError> {
    if let Some(given) = given {
        return Ok(given.try_into().unwrap_or(i64::MAX));
    }
    let mut connection = pools.readers.connect(2 * REQUEST_TIMEOUT).await?;
    Ok(DEFAULT_LIMIT + number(&mut connection, "SELECT bytes FROM inherited_size", &[]).await?)
}

/// One pass, which frees up to a twentieth of the limit. Returns whether it deleted anything.
pub(crate) async fn shrink(pools: &Pools, limit: i64) -> Result<bool, StoreError> {
    // Measuring reads every match's row, so it stays off the connection that SQLite writes through.
    let mut reader = pools.readers.connect(PASS_TIMEOUT).await?;
    let Some(usage) = usage_if_past(&mut reader, limit).await? else { return Ok(false) };
    // A fiftieth more than it must, so that it need not measure again at once.
    let excess = (usage.whole - limit + limit / 50).min(limit / 20);
    let of_records = excess.min(usage.records - limit / SHARES);
    let records = retire_players(&mut reader, pools, of_records / RECORD_BYTES, limit / SHARES).await?;
    // No match goes while records are past their share. And should the other tables fill the database, deleting
    // the whole history would not help.
    let of_matches = if records > 0 { 0 } else { excess.min(usage.matches - limit / 4) };
    let matches = retire_matches(&mut reader, pools, of_matches, limit / SHARES).await?;
    if records + matches == 0 {
        tracing::warn!(
            bytes = usage.whole,
            limit,
            "the database is past --max-database-bytes, and nothing more can go"
        );
    } else {
        tracing::info!(
            bytes = usage.whole,
            limit,
            matches,
            records,
            "retired to stay within --max-database-bytes"
        );
    }
    Ok(records + matches > 0)
}

/// On PostgreSQL it leaves a transaction open, whose lock keeps other nodes from retiring for the same excess.
async fn usage_if_past(reader: &mut Connection, limit: i64) -> Result<Option<Usage>, StoreError> {
    let files = if reader.is_postgres() {
        size_of_tables(reader, postgres_tables()).await?
    } else {
        let sql = "SELECT (page_count - freelist_count) * page_size
                   FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        number(reader, sql, &[]).await?
    };
    if files <= limit {
        return Ok(None);
    }
    if reader.is_postgres() {
        reader.begin().await?;
        reader.prolong(PASS_TIMEOUT).await?;
        reader.lock(Lock::Size).await?;
    }
    let sql = with_bytes!("SELECT CAST(coalesce(sum(", "), 0) AS BIGINT) FROM matches");
    let matches = number(reader, sql, &[]).await?;
    let sql = "SELECT (SELECT count(*) FROM totals) + (SELECT count(*) FROM ratings) + (SELECT count(*) FROM meetings)
                      + (SELECT count(*) FROM rating_changes) + (SELECT count(*) FROM daily_scores)
                      + (SELECT count(*) FROM stars)";
    let records = number(reader, sql, &[]).await? * RECORD_BYTES;
    let whole = if reader.is_postgres() {
        let others = postgres_tables().into_iter().filter(|table| !MEASURED_BY_ROWS.contains(table));
        matches + records + size_of_tables(reader, others.collect()).await?
    } else {
        files
    };
    Ok((whole > limit).then_some(Usage { whole, matches, records }))
}

async fn size_of_tables(reader: &mut Connection, tables: Vec<&str>) -> Result<i64, StoreError> {
    let sql = "SELECT sum(pg_total_relation_size(to_regclass(name)))::bigint
               FROM unnest(string_to_array($1, ' ')) AS name";
    number(reader, sql, &[Text(&tables.join(" "))]).await
}

/// Frees about this many bytes, and returns how many matches went. One whose result is yet to be counted is spared.
async fn retire_matches(
    reader: &mut Connection,
    pools: &Pools,
    mut bytes: i64,
    share: i64,
) -> Result<i64, StoreError> {
    if bytes <= 0 {
        return Ok(0);
    }
    let mut retired = 0;
    let owner = largest_owner_past(reader, share).await?;
    // An owner's matches may count against another too, so the next pass measures again before any other step.
    let owners_turn = owner.is_some();
    let rest =
        [Step::Tier(Tier::Abandoned), Step::Tier(Tier::Guests), Step::Oldest].map(|step| (step, i64::MAX));
    for (step, mut most) in owner.into_iter().chain(rest) {
        while most.min(bytes) > 0 {
            let wanted = most.min(bytes).min(BYTES_AT_ONCE);
            let (doomed, freed) = enough(next_matches(reader, &step).await?, wanted);
            if doomed.is_empty() {
                break;
            }
            let sql = "DELETE FROM matches WHERE id IN ({rows})";
            delete(pools, &[Bulk::over(&doomed).text(|id| id).sql(sql)]).await?;
            (retired, most, bytes) = (retired + doomed.len() as i64, most - freed, bytes - freed);
        }
        if owners_turn && retired > 0 {
            break;
        }
    }
    Ok(retired)
}

/// With how far past the share it is.
async fn largest_owner_past(reader: &mut Connection, share: i64) -> Result<Option<(Step, i64)>, StoreError> {
    let sql = with_bytes!(
        "SELECT source, CAST(sum(",
        ") AS BIGINT) FROM matches WHERE source IS NOT NULL GROUP BY source ORDER BY 2 DESC LIMIT 1"
    );
    let address = reader.fetch(sql, &[]).await?.pop().map(|(hash, held)| (Step::Address(hash), held));
    let sql = with_bytes!(
        "SELECT player, CAST(sum(",
        ") AS BIGINT) FROM player_matches JOIN matches ON id = match_id GROUP BY player ORDER BY 2 DESC LIMIT 1"
    );
    let player = reader.fetch(sql, &[]).await?.pop().map(|(id, held)| (Step::Player(id), held));
    let largest: Option<(Step, i64)> =
        address.into_iter().chain(player).min_by_key(|(_, held)| Reverse(*held));
    Ok(largest.filter(|(_, held)| *held > share).map(|(owner, held)| (owner, held - share)))
}

/// Their ids and sizes, in the order in which they go.
async fn next_matches(reader: &mut Connection, step: &Step) -> Result<Vec<(String, i64)>, StoreError> {
    let most = Int(MATCHES_AT_ONCE);
    match step {
        Step::Address(hash) => {
            let sql = with_bytes!(
                "SELECT id, ",
                " FROM matches WHERE source = $2 AND id NOT IN (SELECT match_id FROM bookings)
                  ORDER BY tier, ended_at_ms LIMIT $1"
            );
            reader.fetch(sql, &[most, Int(*hash)]).await
        }
        Step::Player(id) => {
            let sql = with_bytes!(
                "SELECT id, ",
                " FROM player_matches AS own JOIN matches ON id = own.match_id
                  WHERE player = $2 AND id NOT IN (SELECT match_id FROM bookings)
                  ORDER BY own.tier, own.ended_at_ms LIMIT $1"
            );
            reader.fetch(sql, &[most, Text(id)]).await
        }
        Step::Tier(tier) => {
            let sql = with_bytes!(
                "SELECT id, ",
                " FROM matches WHERE tier = $2 AND id NOT IN (SELECT match_id FROM bookings)
                      AND ended_at_ms <= (SELECT ended_at_ms FROM matches ORDER BY ended_at_ms DESC LIMIT 1 OFFSET $3)
                  ORDER BY ended_at_ms, id LIMIT $1"
            );
            reader.fetch(sql, &[most, Int(*tier as i64), Int(SPARED)]).await
        }
        Step::Oldest => {
            let sql = with_bytes!(
                "SELECT id, ",
                " FROM matches WHERE id NOT IN (SELECT match_id FROM bookings) ORDER BY ended_at_ms, id LIMIT $1"
            );
            reader.fetch(sql, &[most]).await
        }
    }
}

/// Deletes about this many rows of players' records, and returns how many. A player's rows all go together.
///
/// Keys of an address that has more than its share go first. Then come those with the fewest matches, as a
/// throw-away key has, and among them whoever has been away longest.
async fn retire_players(
    reader: &mut Connection,
    pools: &Pools,
    rows: i64,
    allowance: i64,
) -> Result<i64, StoreError> {
    if rows <= 0 {
        return Ok(0);
    }
    let sql = "SELECT source, count(*) - $1 FROM
                   (SELECT source FROM totals
                    UNION ALL SELECT (SELECT max(source) FROM totals WHERE totals.player = stars.player) FROM stars) AS records
               WHERE source IS NOT NULL GROUP BY source HAVING count(*) > $1 ORDER BY 2 DESC LIMIT 1";
    let flood: Option<(i64, i64)> = reader.fetch(sql, &[Int(allowance / SHARES / RECORD_BYTES)]).await?.pop();
    let rows = flood.map_or(rows, |(_, past)| rows.min(past));
    // Someone who only ever forfeits has ratings and no totals.
    let sql = "SELECT player, count(*) FROM
                   (SELECT player, source, matches, ended_at_ms FROM totals
                    UNION ALL SELECT player, NULL, 0, 0 FROM stars
                    UNION ALL SELECT player, NULL, 0, 0 FROM ratings
                    UNION ALL SELECT player, NULL, 0, 0 FROM rating_changes
                    UNION ALL SELECT player, NULL, 0, 0 FROM meetings
                    UNION ALL SELECT player, NULL, 0, 0 FROM daily_scores) AS records
               GROUP BY player HAVING $2 IS NULL OR count(*) FILTER (WHERE source = $2) > 0
               ORDER BY sum(matches), max(ended_at_ms) LIMIT $1";
    let values = [Int(rows.min(PLAYERS_IN_A_PASS)), Value::MaybeInt(flood.map(|(source, _)| source))];
    let (players, retired) = enough(reader.fetch(sql, &values).await?, rows);
    for some in players.chunks(PLAYERS_AT_ONCE) {
        let statements = [
            "DELETE FROM totals WHERE player IN ({rows})",
            "DELETE FROM stars WHERE player IN ({rows})",
            "DELETE FROM ratings WHERE player IN ({rows})",
            "DELETE FROM rating_changes WHERE player IN ({rows})",
            "DELETE FROM meetings WHERE player IN ({rows})",
            "DELETE FROM daily_scores WHERE player IN ({rows})",
        ];
        delete(pools, &statements.map(|sql| Bulk::over(some).text(|player| player).sql(sql))).await?;
    }
    Ok(retired)
}

/// The first of these ids whose sizes come to `wanted`, and their sum.
fn enough(candidates: Vec<(String, i64)>, wanted: i64) -> (Vec<String>, i64) {
    let (mut ids, mut sum) = (Vec::new(), 0);
    for (id, size) in candidates {
        if sum >= wanted {
            break;
        }
        ids.push(id);
        sum += size;
    }
    (ids, sum)
}

async fn delete(pools: &Pools, statements: &[Bulk<'_>]) -> Result<(), StoreError> {
    let mut editor = pools.editors.connect(STEP_TIMEOUT).await?;
    editor.begin().await?;
    editor.lock(Lock::History).await?;
    editor.execute_together(statements).await?;
    editor.commit().await
}

async fn number(
    connection: &mut Connection,
    sql: &'static str,
    values: &[Value<'_>],
) -> Result<i64, StoreError> {
    Ok(connection.fetch(sql, values).await?.pop().map_or(0, |(number,)| number))
}
