//! The knockout: who goes on from each table, and whom they meet.
//!
//! A round is drawn from the results alone. Whoever has gone since is then struck out of that draw, so nobody else's
//! place in the bracket changes.

use super::pairing;
use super::state::{Round, Slot, Table, Tournament};
use std::cmp::Reverse;

/// For each round and table, who goes on from it, best first: the better half, or the winners of the final. A tie is
/// broken by the scores of all their matches so far, and then by lot. Nobody goes on by forfeiting.
pub(super) fn advancers(tournament: &Tournament) -> Vec<Vec<Vec<usize>>> {
    let mut scores = vec![0; tournament.entrants.len()];
    let of_round = |round: &Round| {
        let mut by_table = Vec::new();
        for table in &round.tables {
            table.results().for_each(|(entrant, finish)| scores[entrant] += i64::from(finish.score));
            let claim =
                |entrant: usize| (Reverse(scores[entrant]), tournament.entrants[entrant].lot, entrant);
            let mut placed: Vec<_> = table.results().filter(|(_, finish)| finish.place.is_some()).collect();
            // Partners both use the better of their two tie-breaks, so that they go on together.
            placed.sort_by_key(|&(entrant, finish)| {
                let side = table
                    .results()
                    .filter(|&(other, theirs)| other == entrant || finish.is_partner_of(theirs));
                (finish.place, side.map(|(other, _)| claim(other)).min(), claim(entrant))
            });
            let mut going_on: Vec<_> = placed.into_iter().map(|(entrant, _)| entrant).collect();
            match going_on.first() {
                Some(&best) if round.is_final() => {
                    going_on.retain(|&other| other == best || share_a_place(tournament, table, [best, other]))
                }
                _ => going_on.truncate(table.players.len().div_ceil(2)),
            }
            by_table.push(going_on);
        }
        by_table
    };
    tournament.rounds.iter().map(of_round).collect()
}

/// Whether no tie-break parts these two after this final: they were partners, or the organiser made them equal.
pub(super) fn share_a_place(tournament: &Tournament, last: &Table, both: [usize; 2]) -> bool {
    let [Some(one), Some(other)] = both.map(|entrant| last.finish_of(entrant)) else { return false };
    let are_made_equal = last.corrected && one.place.is_some() && one.place == other.place;
    !tournament.has_first_scoring && (one.is_partner_of(other) || are_made_equal)
}

/// `None` if the knockout is decided.
pub(super) fn next_round(tournament: &Tournament) -> Option<Round> {
    if tournament.rounds.last().is_some_and(Round::is_final) {
        return None;
    }
    let mut places = places(tournament);
    loop {
        let mut draw = draw(tournament, &places);
        draw.iter_mut().for_each(|slot| slot.retain(|&entrant| tournament.is_active(entrant)));
        if draw.iter().any(|slot| slot.len() > 1) {
            let slots = draw.iter().map(|slot| match slot.len() {
                0 => Slot::Empty,
                1 => Slot::Bye,
                _ => Slot::Table,
            });
            return Some(Round { slots: slots.collect(), ..pairing::round_of(&draw) });
        }
        if draw.iter().flatten().count() < 2 {
            return None;
        }
        // A round of nothing but byes is passed over.
        places = draw.iter().map(|slot| slot.first().copied()).collect();
    }
}

/// Who has come through to the next round, in the order of the bracket. `None` stands for a table that nobody came
/// through. A runner-up crosses to the other half, so that two from one table do not meet again at once.
fn places(tournament: &Tournament) -> Vec<Option<usize>> {
    let Some((round, tables)) = tournament.rounds.last().zip(advancers(tournament).pop()) else {
        let mut field = tournament.listed();
        field.sort_by_key(|&entrant| tournament.entrants[entrant].lot);
        return field.into_iter().map(Some).collect();
    };
    let (mut byes, mut index, mut places) = (round.byes.iter().copied(), 0, Vec::new());
    for slot in round.bracket() {
        match slot {
            Slot::Empty => places.push(None),
            Slot::Bye => places.push(byes.next()),
            Slot::Table => {
                let across = &tables[(index + tables.len() / 2) % tables.len()];
                places.push(tables[index].first().copied());
                places.extend(across.get(1).copied().map(Some));
                index += 1;
            }
        }
    }
    places
}

/// Who belongs in each slot of the next round. After the first round of duels, each two places make a slot.
fn draw(tournament: &Tournament, places: &[Option<usize>]) -> Vec<Vec<usize>> {
    let table_size = tournament.rules.table_size;
    if table_size == 2 && !tournament.rounds.is_empty() {
        return places.chunks(2).map(|pair| pair.iter().flatten().copied().collect()).collect();
    }
    let people: Vec<usize> = places.iter().flatten().copied().collect();
    if people.len() < 2 {
        return vec![people];
    }
    let groups = pairing::split(tournament, &people, table_count(people.len(), table_size));
    let [full, short] = groups.map(|group| group.tables());
    if table_size == 2 { alternate(short, full) } else { [full, short].concat() }
}

/// Takes from the two lists in turn, so that byes meet winners for as long as there are both.
fn alternate<T: Clone>(first: Vec<T>, second: Vec<T>) -> Vec<T> {
    let pair = |index| first.get(index).into_iter().chain(second.get(index)).cloned();
    (0..first.len().max(second.len())).flat_map(pair).collect()
}

impl Round {
    pub(super) fn is_final(&self) -> bool {
        self.tables.len() == 1 && self.byes.is_empty()
    }

    /// The round's slots, from the top. In a round that was stored without them, byes and tables alternate.
    fn bracket(&self) -> Vec<Slot> {
        if self.slots.is_empty() {
            alternate(vec![Slot::Bye; self.byes.len()], vec![Slot::Table; self.tables.len()])
        } else {
            self.slots.clone()
        }
    }
}

/// The rounds that follow this one, if everyone in it plays.
pub(super) fn rounds_to_follow(round: &Round, table_size: usize) -> usize {
    if round.is_final() {
        return 0;
    }
    let mut rounds = 0;
    if table_size == 2 {
        let mut filled: Vec<bool> = round.bracket().into_iter().map(|slot| slot != Slot::Empty).collect();
        while filled.len() > 1 {
            rounds += usize::from(filled.chunks(2).any(|pair| pair == [true, true]));
            filled = filled.chunks(2).map(|pair| pair.contains(&true)).collect();
        }
        return rounds;
    }
    let mut people =
        round.byes.len() + round.tables.iter().map(|table| table.players.len().div_ceil(2)).sum::<usize>();
    while people > table_size {
        let tables = table_count(people, table_size);
        people = (0..tables).map(|table| ((people + table) / tables).div_ceil(2)).sum();
        rounds += 1;
    }
    rounds + 1
}

/// How many tables these people need, where a bye counts as one. Duels have all their byes in the first round, which
/// leaves a power of two.
fn table_count(people: usize, table_size: usize) -> usize {
    if table_size == 2 { people.next_power_of_two() / 2 } else { people.div_ceil(table_size) }
}
