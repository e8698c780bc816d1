//! What both formats share in making a round: tables as even as they can be, and the short ones shared out.

use super::state::{Round, Table, Tournament};

/// People to be seated at tables of one size.
pub(super) struct Group {
    pub(super) people: Vec<usize>,
    pub(super) table_size: usize,
}

impl Group {
    pub(super) fn tables(&self) -> Vec<Vec<usize>> {
        self.people.chunks(self.table_size).map(<[usize]>::to_vec).collect()
    }
}

/// Splits `order` into those at the larger tables and those at tables with one fewer, each still in order. The short
/// tables go by [`turns_for_short_tables`], and among equals to the last in `order`.
pub(super) fn split(tournament: &Tournament, order: &[usize], tables: usize) -> [Group; 2] {
    let larger = order.len().div_ceil(tables);
    let short_seats = (larger * tables - order.len()) * (larger - 1);
    let (turns, mut by_turn) =
        (turns_for_short_tables(tournament), Vec::from_iter(order.iter().rev().copied()));
    by_turn.sort_by_key(|&entrant| turns[entrant]);
    let (short, full) = order.iter().partition(|entrant| by_turn[..short_seats].contains(entrant));
    [Group { people: full, table_size: larger }, Group { people: short, table_size: (larger - 1).max(1) }]
}

/// A sort key for each entrant, where the lowest gets the next bye or short table. That is whoever has had the fewest.
/// Latecomers come after everyone else, so that their first round is not a free point, and no-shows come last of all.
pub(super) fn turns_for_short_tables(tournament: &Tournament) -> Vec<(bool, bool, u32)> {
    let histories =
        tournament.entrants.iter().zip(tournament.ever_paired()).zip(short_tables_had(tournament));
    histories.map(|((entrant, was_paired), had)| (entrant.missed > 0, !was_paired, had)).collect()
}

/// Someone who is alone at their table has a bye.
pub(super) fn round_of(tables: &[Vec<usize>]) -> Round {
    let byes = tables.iter().filter(|people| people.len() == 1).map(|people| people[0]).collect();
    let tables = tables.iter().filter(|people| people.len() > 1);
    let tables = tables.map(|people| Table { players: people.clone(), ..Table::default() }).collect();
    Round { tables, byes, slots: Vec::new() }
}

/// For each entrant: their byes, and their tables that were smaller than another of the same round.
fn short_tables_had(tournament: &Tournament) -> Vec<u32> {
    let mut had = vec![0; tournament.entrants.len()];
    for round in &tournament.rounds {
        let largest = round.tables.iter().map(|table| table.players.len()).max().unwrap_or(0);
        let short = round.tables.iter().filter(|table| table.players.len() < largest);
        short.flat_map(|table| &table.players).chain(&round.byes).for_each(|&entrant| had[entrant] += 1);
    }
    had
}
