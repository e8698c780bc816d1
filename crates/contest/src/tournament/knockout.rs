//! The knockout: who goes on from each table, and whom they meet.

use super::pairing;
use super::state::{Round, Tournament};
use std::cmp::Reverse;

/// For each round and table, who goes on from it, best first: the better half, or of the final one. A tie is broken
/// by the scores of all their matches so far, and then by lot. Nobody goes on by forfeiting.
pub(super) fn advancers(tournament: &Tournament) -> Vec<Vec<Vec<usize>>> {
    let mut scores = vec![0; tournament.entrants.len()];
    let of_round = |round: &Round| {
        let is_final = round.tables.len() == 1 && round.byes.is_empty();
        let mut by_table = Vec::new();
        for table in &round.tables {
            table.results().for_each(|(entrant, finish)| scores[entrant] += i64::from(finish.score));
            let mut placed: Vec<_> = table.results().filter(|(_, finish)| finish.place.is_some()).collect();
            placed.sort_by_key(|&(entrant, finish)| {
                (finish.place, Reverse(scores[entrant]), tournament.entrants[entrant].lot, entrant)
            });
            placed.truncate(if is_final { 1 } else { table.players.len().div_ceil(2) });
            by_table.push(placed.into_iter().map(|(entrant, _)| entrant).collect());
        }
        by_table
    };
    tournament.rounds.iter().map(of_round).collect()
}

/// Who plays the next round, in the order of the bracket. Byes alternate with winners, and a runner-up crosses to
/// the other half, so that two from one table do not meet again at once.
pub(super) fn survivors(tournament: &Tournament) -> Vec<usize> {
    let mut order = Vec::new();
    if let Some((round, tables)) = tournament.rounds.last().zip(advancers(tournament).pop()) {
        for index in 0..tables.len().max(round.byes.len()) {
            order.extend(round.byes.get(index));
            if let Some(table) = tables.get(index) {
                order.extend(table.first());
                order.extend(tables[(index + tables.len() / 2) % tables.len()].get(1));
            }
        }
    } else {
        order.extend(0..tournament.entrants.len());
        order.sort_by_key(|&entrant| tournament.entrants[entrant].lot);
    }
    order.retain(|&entrant| tournament.is_active(entrant));
    order
}

/// `survivors` are two or more.
pub(super) fn pair(tournament: &Tournament, survivors: &[usize]) -> Round {
    let tables = table_count(survivors.len(), tournament.rules.table_size);
    pairing::round_of(&pairing::split(tournament, survivors, tables))
}

/// The rounds that these people need, if all of them play.
pub(super) fn rounds_needed(people: usize, table_size: usize) -> usize {
    match table_count(people, table_size) {
        _ if people < 2 => 0,
        1 => 1,
        tables => {
            let going_on = (0..tables).map(|table| ((people + table) / tables).div_ceil(2)).sum();
            1 + rounds_needed(going_on, table_size)
        }
    }
}

/// Byes count as tables. Duels have all of theirs in the first round, which leaves a power of two.
fn table_count(people: usize, table_size: usize) -> usize {
    if table_size == 2 { people.next_power_of_two() / 2 } else { people.div_ceil(table_size) }
}
