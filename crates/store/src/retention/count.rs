//! Retiring the matches past a limit, the least valued first. One whose result is yet to be counted is spared.

use crate::credit::Tier;
use crate::credit::Tier::{Abandoned, Guests, Players, Ranked, Tournament};
use crate::database::Value::{Int, Text};
use crate::database::{Connection, Lock, Value};
use crate::error::StoreError;
use std::cmp::Reverse;
use std::ops::RangeInclusive;

/// Keeps a transaction short, since on SQLite the writer waits for it.
const RETIRED_AT_ONCE: i64 = 500;
/// An owner's share is the limit divided by this.
const SHARES: i64 = 10;
/// An owner who is past their share, but has no more than this many matches, loses none before the lower tiers do.
const LEAST_FLOOD: i64 = 100;
/// To find who is pushing others' matches out, look at the commonest owners of this many of the newest.
const SAMPLE: i64 = 1000;

/// Whom a match counts against.
enum Owner {
    Address(i64),
    Player(String),
}

/// One rule of the order in which matches go. Within a rule, the oldest go first.
enum Rule {
    /// The matches of this tier whose owner has more than this many in all.
    Past(i64, Tier),
    Any(Tier),
}

fn rules(share: i64) -> [Rule; 12] {
    let flood = share.max(LEAST_FLOOD);
    [
        Rule::Past(share, Abandoned),
        Rule::Any(Abandoned),
        Rule::Past(flood, Guests),
        Rule::Past(flood, Players),
        Rule::Past(share, Guests),
        Rule::Any(Guests),
        Rule::Past(share, Players),
        Rule::Any(Players),
        Rule::Past(share, Ranked),
        Rule::Any(Ranked),
        Rule::Past(share, Tournament),
        Rule::Any(Tournament),
    ]
}

/// One transaction of the work, on the tiers that share this limit. Returns whether more may be left.
pub(super) async fn retire_some(
    connection: &mut Connection,
    tiers: &RangeInclusive<Tier>,
    keep: u32,
) -> Result<bool, StoreError> {
    let (keep, bounds) = (i64::from(keep), [*tiers.start(), *tiers.end()].map(|tier| Int(tier as i64)));
    connection.begin().await?;
    connection.lock(Lock::Count).await?;
    // The newest hundredth is spared, so that those who have just played can open any match.
    let sql = "SELECT (SELECT count(*) FROM matches WHERE tier BETWEEN $1 AND $2)
                      - (SELECT count(*) FROM bookings JOIN matches ON id = match_id WHERE tier BETWEEN $1 AND $2),
                      (SELECT ended_at_ms FROM matches ORDER BY ended_at_ms DESC LIMIT 1 OFFSET $3)";
    let (stored, until_ms): (i64, Option<i64>) =
        connection.fetch(sql, &[bounds[0], bounds[1], Int(keep / 100)]).await?.pop().unwrap_or_default();
    let excess = (stored - keep).clamp(0, RETIRED_AT_ONCE);
    let mut left = excess;
    if let Some(until_ms) = until_ms.filter(|_| excess > 0) {
        let mut owners = largest_owners(connection, bounds).await?;
        // Only now, since counting a million matches takes half a second, and ratings and forgetting wait for this.
        connection.lock(Lock::History).await?;
        for rule in rules((keep / SHARES).max(1)) {
            match rule {
                Rule::Any(tier) | Rule::Past(_, tier) if !tiers.contains(&tier) => {}
                Rule::Any(tier) => left -= retire(connection, None, tier, until_ms, left).await?,
                Rule::Past(allowed, tier) => {
                    for (owner, held) in &mut owners {
                        let retired =
                            retire(connection, Some(owner), tier, until_ms, left.min(*held - allowed))
                                .await?;
                        (left, *held) = (left - retired, *held - retired);
                    }
                }
            }
        }
    }
    connection.commit().await?;
    Ok(excess == RETIRED_AT_ONCE && left == 0)
}

/// The owners with the most matches between these two tiers, each with its count, largest first.
async fn largest_owners(
    connection: &mut Connection,
    [low, high]: [Value<'_>; 2],
) -> Result<Vec<(Owner, i64)>, StoreError> {
    let values = [Int(SAMPLE), Int(SHARES), low, high];
    let sql = "SELECT source, (SELECT count(*) FROM matches WHERE source = commonest.source AND tier BETWEEN $3 AND $4)
               FROM (SELECT source FROM (SELECT source FROM matches ORDER BY ended_at_ms DESC LIMIT $1) AS newest
                     WHERE source IS NOT NULL GROUP BY source ORDER BY count(*) DESC LIMIT $2) AS commonest";
    let addresses: Vec<(i64, i64)> = connection.fetch(sql, &values).await?;
    let sql = "SELECT player,
                      (SELECT count(*) FROM player_matches WHERE player = commonest.player AND tier BETWEEN $3 AND $4)
               FROM (SELECT player FROM player_matches
                     WHERE match_id IN (SELECT id FROM matches ORDER BY ended_at_ms DESC LIMIT $1)
                     GROUP BY player ORDER BY count(*) DESC LIMIT $2) AS commonest";
    let players: Vec<(String, i64)> = connection.fetch(sql, &values).await?;
    let addresses = addresses.into_iter().map(|(hash, held)| (Owner::Address(hash), held));
    let mut owners: Vec<_> =
        addresses.chain(players.into_iter().map(|(id, held)| (Owner::Player(id), held))).collect();
    owners.sort_by_key(|(_, held)| Reverse(*held));
    Ok(owners)
}

/// Returns how many it deleted.
async fn retire(
    connection: &mut Connection,
    owner: Option<&Owner>,
    tier: Tier,
    until_ms: i64,
    most: i64,
) -> Result<i64, StoreError> {
    if most <= 0 {
        return Ok(0);
    }
    let mut values = vec![Int(tier as i64), Int(until_ms), Int(most)];
    let sql = match owner {
        None => {
            "DELETE FROM matches WHERE id IN (SELECT id FROM matches
             WHERE tier = $1 AND ended_at_ms <= $2 AND id NOT IN (SELECT match_id FROM bookings)
             ORDER BY ended_at_ms, id LIMIT $3) RETURNING id"
        }
        Some(Owner::Address(hash)) => {
            values.push(Int(*hash));
            "DELETE FROM matches WHERE id IN (SELECT id FROM matches
             WHERE tier = $1 AND ended_at_ms <= $2 AND source = $4 AND id NOT IN (SELECT match_id FROM bookings)
             ORDER BY ended_at_ms LIMIT $3) RETURNING id"
        }
        Some(Owner::Player(id)) => {
            values.push(Text(id));
            "DELETE FROM matches WHERE id IN (SELECT match_id FROM player_matches
             WHERE tier = $1 AND ended_at_ms <= $2 AND player = $4 AND match_id NOT IN (SELECT match_id FROM bookings)
             ORDER BY ended_at_ms LIMIT $3) RETURNING id"
        }
    };
    Ok(connection.fetch::<()>(sql, &values).await?.len() as i64)
}
