//! Forming matches from those who wait, and keeping apart those whose address keeps forfeiting.

use crate::finish::finishes;
use brickpong_protocol::{GameOver, PlayerId};
use std::cmp::Reverse;
use std::collections::BTreeSet;

const FIRST_RANGE: u32 = 100;
const RANGE_PER_SECOND: u32 = 25;
/// After this wait, a table with seats to spare is better than none.
const SETTLE_FOR_FEWER_MS: u32 = 15_000;
/// Long enough for whoever was let down to search again, and find someone else.
const PENALTY_MS: i64 = 30_000;
const LONGEST_PENALTY_MS: i64 = 10 * 60_000;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub rating: i32,
    pub waited_ms: u32,
}

/// How far from their rating someone's opponents may be. It has no upper bound, so any two who wait meet in the end.
pub fn search_range(waited_ms: u32) -> u32 {
    FIRST_RANGE + waited_ms / 1000 * RANGE_PER_SECOND
}

/// Gives each match as indexes into `queue`. Whoever has waited longest picks first, and takes the nearest in range.
pub fn form_matches(queue: &[Candidate], table_size: usize) -> Vec<Vec<usize>> {
    let key = |index: usize| (queue[index].rating, index);
    let mut free: BTreeSet<_> = (0..queue.len()).map(key).collect();
    let mut turns: Vec<usize> = (0..queue.len()).collect();
    turns.sort_by_key(|&index| Reverse(queue[index].waited_ms));
    let mut matches = Vec::new();
    for picker in turns {
        if !free.contains(&key(picker)) {
            continue;
        }
        let Candidate { rating, waited_ms } = queue[picker];
        let around = free
            .range(key(picker)..)
            .take(table_size)
            .chain(free.range(..key(picker)).rev().take(table_size));
        let mut table: Vec<usize> = around.map(|&(_, index)| index).collect();
        let distance = |index: usize| queue[index].rating.abs_diff(rating);
        table.retain(|&index| distance(index) <= search_range(waited_ms));
        table.sort_by_key(|&index| distance(index));
        table.truncate(table_size);
        if table.len() >= if waited_ms < SETTLE_FOR_FEWER_MS { table_size.max(2) } else { 2 } {
            table.iter().for_each(|&index| _ = free.remove(&key(index)));
            matches.push(table);
        }
    }
    matches
}

/// Whether a booked player did not come, left, or let a bot play for them.
pub fn has_forfeited(result: &GameOver, player: PlayerId) -> bool {
    finishes(result, &[player])[0].place.is_none()
}

/// When an address's penalty ends after one more forfeit, if it would have ended at `until_ms`. During a penalty its
/// players meet only each other. Keys are free, so a penalty on the key would cost nothing.
pub fn penalty_after_forfeit(until_ms: i64, now_ms: i64) -> i64 {
    (until_ms.max(now_ms) + PENALTY_MS).min(now_ms + LONGEST_PENALTY_MS)
}
