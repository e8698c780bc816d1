//! Forming matches from those who wait.

use std::cmp::Reverse;
use std::collections::BTreeSet;

const FIRST_RANGE: u32 = 100;
const RANGE_PER_SECOND: u32 = 25;
/// After this wait, a table with seats to spare is better than none.
const SETTLE_FOR_FEWER_MS: u32 = 15_000;
/// Someone who was let down has waited about this long already.
const HEAD_START_MS: u32 = 20_000;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub rating: i32,
    pub waited_ms: u32,
    /// Nobody played against them in their last match.
    pub was_let_down: bool,
}

impl Candidate {
    /// How far from their rating their opponents may be. It has no upper bound, so any two who wait meet in the end.
    pub fn range(self) -> u32 {
        FIRST_RANGE + self.credited_ms() / 1000 * RANGE_PER_SECOND
    }

    fn credited_ms(self) -> u32 {
        self.waited_ms.saturating_add(if self.was_let_down { HEAD_START_MS } else { 0 })
    }
}

/// Gives each match as indexes into `queue`. Those who were let down pick first, and then those who have waited
/// longest. Each takes the nearest in range.
pub fn form_matches(queue: &[Candidate], table_size: usize) -> Vec<Vec<usize>> {
    let key = |index: usize| (queue[index].rating, index);
    let mut free: BTreeSet<_> = (0..queue.len()).map(key).collect();
    let mut turns: Vec<usize> = (0..queue.len()).collect();
    turns.sort_by_key(|&index| Reverse((queue[index].was_let_down, queue[index].waited_ms)));
    let mut matches = Vec::new();
    for picker in turns {
        if !free.contains(&key(picker)) {
            continue;
        }
        let own = queue[picker];
        let around = free
            .range(key(picker)..)
            .take(table_size)
            .chain(free.range(..key(picker)).rev().take(table_size));
        let mut table: Vec<usize> = around.map(|&(_, index)| index).collect();
        let distance = |index: usize| queue[index].rating.abs_diff(own.rating);
        table.retain(|&index| distance(index) <= own.range());
        table.sort_by_key(|&index| distance(index));
        table.truncate(table_size);
        if table.len() >= if own.credited_ms() < SETTLE_FOR_FEWER_MS { table_size.max(2) } else { 2 } {
            table.iter().for_each(|&index| _ = free.remove(&key(index)));
            matches.push(table);
        }
    }
    matches
}
