//! What both formats share in making a round: tables as even as they can be, and the short ones shared out.

use super::state::{Round, Table, Tournament};

/// People to be seated at tables of one size.
pub(super) struct Group {
    pub(super) people: Vec<usize>,
    pub(super) table_size: usize,
}

/// Splits `order` into those at the larger tables and those at tables with one fewer, each still in order.
///
/// The short tables go to whoever has had the fewest, and among those to the last in `order`. A latecomer gets one
/// only if none of those can, so that their first round is not a free point. Whoever did not come to their last match
/// is the last choice of all.
pub(super) fn split(tournament: &Tournament, order: &[usize], tables: usize) -> [Group; 2] {
    let larger = order.len().div_ceil(tables);
    let short_seats = (larger * tables - order.len()) * (larger - 1);
    let (shorts, ever_paired) = (short_tables_had(tournament), tournament.ever_paired());
    let mut turn: Vec<usize> = order.iter().rev().copied().collect();
    turn.sort_by_key(|&entrant| {
        (tournament.entrants[entrant].missed > 0, !ever_paired[entrant], shorts[entrant])
    });
    let (short, full) = order.iter().partition(|entrant| turn[..short_seats].contains(entrant));
    [Group { people: full, table_size: larger }, Group { people: short, table_size: (larger - 1).max(1) }]
}

/// Seats each group in its order. Someone who would be alone has a bye.
pub(super) fn round_of(groups: &[Group]) -> Round {
    let (byes, tables): (Vec<_>, Vec<_>) = groups
        .iter()
        .flat_map(|group| group.people.chunks(group.table_size))
        .partition(|table| table.len() == 1);
    let tables = tables.into_iter().map(|players| Table { players: players.to_vec(), ..Table::default() });
    Round { tables: tables.collect(), byes: byes.concat() }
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
