//! Forming matches from those who wait.

use std::cmp::Reverse;
use std::collections::BTreeSet;

const FIRST_RANGE: u32 = 100;
const RANGE_PER_SECOND: u32 = 25;
/// After this wait, a table with seats to spare is better than none.
const SETTLE_FOR_FEWER_MS: u32 = 15_000;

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
