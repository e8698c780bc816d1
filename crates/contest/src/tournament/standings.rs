//! Points and tie-breaks. They are worked out from the results each time, so no result can count twice.

use super::knockout;
use super::state::{Format, Phase, Status, Table, Tournament};
use crate::finish::Finish;
use std::cmp::Reverse;

/// Points are counted in quarters, which a tie at a short table needs.
const POINT: u32 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub entrant: usize,
    pub quarter_points: u32,
    /// In a Swiss: the quarter points of every opponent, once for each meeting.
    pub buchholz: u32,
    pub score: i64,
    pub played: u32,
    pub wins: u32,
    pub byes: u32,
    /// Set for someone who is out of a knockout: the order of their last finish.
    pub went_out: Option<u8>,
}

/// What one player of a finished table gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Award {
    pub quarter_points: u32,
    pub advances: bool,
}

impl Tournament {
    /// Best first. Before the start, in the order of entry.
    pub fn standings(&self) -> Vec<Standing> {
        let all = self.totals();
        let mut standings: Vec<_> = self.listed().into_iter().map(|entrant| all[entrant]).collect();
        if self.phase != Phase::Entry {
            standings.sort_by_key(|row| {
                let entrant = self.entrants[row.entrant];
                let tie_breaks = (row.went_out, Reverse(row.buchholz), Reverse(row.score), entrant.lot);
                (entrant.status == Status::Removed, Reverse(row.quarter_points), tie_breaks)
            });
        }
        standings
    }

    /// By round, table and player. A table that is not finished has none.
    pub fn awards(&self) -> Vec<Vec<Vec<Award>>> {
        if self.rules.format == Format::Swiss {
            let awards = |table| swiss_awards(table, self.rules.table_size);
            return self.rounds.iter().map(|round| round.tables.iter().map(awards).collect()).collect();
        }
        let rounds = self.rounds.iter().zip(knockout::advancers(self));
        rounds
            .map(|(round, going_on)| round.tables.iter().zip(going_on).map(knockout_awards).collect())
            .collect()
    }

    /// By entrant.
    fn totals(&self) -> Vec<Standing> {
        let is_swiss = self.rules.format == Format::Swiss;
        let mut all: Vec<_> =
            (0..self.entrants.len()).map(|entrant| Standing { entrant, ..Standing::default() }).collect();
        for (round, awards) in self.rounds.iter().zip(self.awards()) {
            for &entrant in &round.byes {
                all[entrant].byes += 1;
                all[entrant].quarter_points +=
                    if is_swiss { POINT * (self.rules.table_size as u32 - 1) } else { POINT };
            }
            for (table, awards) in round.tables.iter().zip(awards) {
                for ((entrant, finish), award) in table.results().zip(awards) {
                    let row = &mut all[entrant];
                    row.quarter_points += award.quarter_points;
                    row.score += i64::from(finish.score);
                    row.played += u32::from(finish.place.is_some());
                    row.wins += u32::from(finish.place == Some(1));
                    row.went_out = (!is_swiss && !award.advances).then_some(finish.order());
                }
            }
        }
        if is_swiss {
            self.add_buchholz(&mut all);
        } else {
            self.mark_drop_outs(&mut all);
        }
        all
    }

    fn add_buchholz(&self, all: &mut [Standing]) {
        for table in self.rounds.iter().flat_map(|round| &round.tables).filter(|table| table.is_finished()) {
            let sum: u32 = table.players.iter().map(|&entrant| all[entrant].quarter_points).sum();
            table
                .players
                .iter()
                .for_each(|&entrant| all[entrant].buchholz += sum - all[entrant].quarter_points);
        }
    }

    /// Whoever is left out of a knockout's round is out, as if they had forfeited it.
    fn mark_drop_outs(&self, all: &mut [Standing]) {
        let Some(newest) = self.rounds.last() else { return };
        let mut is_in = vec![false; all.len()];
        newest.entrants().for_each(|entrant| is_in[entrant] = self.is_active(entrant));
        for row in all.iter_mut().filter(|row| !is_in[row.entrant]) {
            row.went_out.get_or_insert(u8::MAX);
        }
    }
}

/// A point for each person beaten and a half for each tie, scaled so that winning a short table is worth as much as
/// winning a full one. A forfeit gets nothing.
fn swiss_awards(table: &Table, table_size: usize) -> Vec<Award> {
    let award = |(entrant, finish): (usize, Finish)| {
        let others = table.results().filter(|&(other, _)| other != entrant && finish.place.is_some());
        let halves: usize =
            others.map(|(_, other)| (1 + other.order().cmp(&finish.order()) as i8) as usize).sum();
        let quarter_points = halves * 2 * (table_size - 1) / (table.players.len() - 1);
        Award { quarter_points: quarter_points as u32, advances: false }
    };
    table.results().map(award).collect()
}

fn knockout_awards((table, going_on): (&Table, Vec<usize>)) -> Vec<Award> {
    let award = |advances| Award { quarter_points: POINT * u32::from(advances), advances };
    table.results().map(|(entrant, _)| award(going_on.contains(&entrant))).collect()
}
