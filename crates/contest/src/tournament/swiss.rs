//! Swiss pairing: first as few repeats as can be found, now and in the rounds to come, and then equal points together.

use super::lookahead;
use super::pairing::{self, Group};
use super::standings::Standing;
use super::state::{Round, Tournament};

/// More than any difference in points can cost.
const REPEAT_COST: i64 = 1 << 24;
/// Bounds the search for a round with no repeat, which is exponential when there is none.
const SEARCH_STEPS: u32 = 20_000;
/// The opponent of whoever has the bye.
const NOBODY: usize = usize::MAX;

/// Enough rounds for one entrant alone to have won them all, and at least three.
pub(super) fn usual_rounds(entrants: usize, table_size: usize) -> usize {
    (entrants.saturating_sub(1).max(1).ilog(table_size) as usize + 1).max(3)
}

/// `standings` has the two or more entrants to pair, best first.
pub(super) fn pair(tournament: &Tournament, standings: &[Standing]) -> Round {
    let order: Vec<usize> = standings.iter().map(|standing| standing.entrant).collect();
    let costs = Costs::new(tournament, standings);
    let mut groups = pairing::split(tournament, &order, order.len().div_ceil(tournament.rules.table_size));
    for group in &mut groups {
        costs.seat_without_repeats(group, 0, &mut { SEARCH_STEPS });
        while costs.swap_where_better(group) {}
    }
    let tables = groups.map(|group| group.tables()).concat();
    pairing::round_of(&with_later_rounds_in_mind(tournament, &costs, &tables).unwrap_or(tables))
}

/// Finds the pairing nearest to `tables` that has no repeat, and forces none on later rounds. It works only for a small
/// field, of duels or of full tables. It may move the bye, but only to someone with an equal claim to it.
fn with_later_rounds_in_mind(
    tournament: &Tournament,
    costs: &Costs,
    tables: &[Vec<usize>],
) -> Option<Vec<Vec<usize>>> {
    let (table_size, mut order) = (tournament.rules.table_size, tables.concat());
    let turns = pairing::turns_for_short_tables(tournament);
    let turn_for_the_bye = turns[*order.last()?];
    if table_size == 2 && !order.len().is_multiple_of(2) {
        order.push(NOBODY);
    }
    if order.len() > lookahead::MOST_PEOPLE || !order.len().is_multiple_of(table_size) {
        return None;
    }
    let have_met = |one: usize, other: usize| match (one, other) {
        (NOBODY, entrant) | (entrant, NOBODY) => turns[entrant] > turn_for_the_bye,
        _ => costs.meetings[one][other] > 0,
    };
    let later = tournament.rules.rounds?.saturating_sub(tournament.rounds.len() + 1);
    let order = lookahead::reseat(&order, table_size, later, have_met)?;
    let people = |table: &[usize]| table.iter().copied().filter(|&entrant| entrant != NOBODY).collect();
    Some(order.chunks(table_size).map(people).collect())
}

/// What it costs to put two entrants at one table.
struct Costs {
    meetings: Vec<Vec<u8>>,
    quarter_points: Vec<i64>,
}

impl Costs {
    fn new(tournament: &Tournament, standings: &[Standing]) -> Costs {
        let count = tournament.entrants.len();
        let mut costs = Costs { meetings: vec![vec![0; count]; count], quarter_points: vec![0; count] };
        for table in tournament.rounds.iter().flat_map(|round| &round.tables) {
            for &one in &table.players {
                table.players.iter().for_each(|&other| costs.meetings[one][other] += 1);
            }
        }
        for standing in standings {
            costs.quarter_points[standing.entrant] = standing.quarter_points.into();
        }
        costs
    }

    /// The cost of `entrant` taking the place of `table[seat]`.
    fn in_seat(&self, entrant: usize, table: &[usize], seat: usize) -> i64 {
        let with = |other: usize| {
            let gap = self.quarter_points[entrant] - self.quarter_points[other];
            REPEAT_COST * i64::from(self.meetings[entrant][other]).pow(2) + gap.pow(2)
        };
        table.iter().enumerate().filter(|&(index, _)| index != seat).map(|(_, &other)| with(other)).sum()
    }

    /// Fills each seat from `seat` on with the best entrant who has met nobody at that table, and backtracks.
    /// If it fails, the order is as it was.
    fn seat_without_repeats(&self, group: &mut Group, seat: usize, steps: &mut u32) -> bool {
        if seat == group.people.len() {
            return true;
        }
        let first = seat - seat % group.table_size;
        let last_choice = if seat == first { seat } else { group.people.len() - 1 };
        for choice in seat..=last_choice {
            let Some(left) = steps.checked_sub(1) else { break };
            *steps = left;
            let met = &self.meetings[group.people[choice]];
            if group.people[first..seat].iter().all(|&other| met[other] == 0) {
                group.people[seat..=choice].rotate_right(1);
                if self.seat_without_repeats(group, seat + 1, steps) {
                    return true;
                }
                group.people[seat..=choice].rotate_left(1);
            }
        }
        false
    }

    /// One pass over the exchanges of two seats. Returns whether any lowered the cost.
    fn swap_where_better(&self, Group { people, table_size }: &mut Group) -> bool {
        let size = *table_size;
        let cost = |people: &[usize], from: usize, to: usize| {
            self.in_seat(people[from], &people[to - to % size..][..size], to % size)
        };
        let mut has_swapped = false;
        for one in 0..people.len() {
            if cost(people, one, one) == 0 {
                continue;
            }
            for other in (0..people.len()).filter(|other| other / size != one / size) {
                if cost(people, one, other) + cost(people, other, one)
                    < cost(people, one, one) + cost(people, other, other)
                {
                    people.swap(one, other);
                    has_swapped = true;
                }
            }
        }
        has_swapped
    }
}
