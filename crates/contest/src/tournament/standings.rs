//! Points, places and who won. They are worked out from the results each time, so no result can count twice.
//!
//! Every screen and file shows what [`Tournament::standings`] gives, and none decides a place of its own.

use super::knockout;
use super::state::{Format, Phase, Round, Table, Tournament};
use crate::finish::Finish;
use std::cmp::Reverse;

/// Points are counted in quarters, which a tie at a short table needs.
const POINT: u32 = 4;
const PODIUM_STEPS: u32 = 3;
/// Sorts a forfeit behind every place.
const FORFEIT: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub entrant: usize,
    /// One more than the number of people ahead. Only those who share a place in a knockout's final share one.
    pub rank: u32,
    /// Their step on the podium, once the tournament has been won. 1 is the winner's.
    pub podium: Option<u32>,
    pub quarter_points: u32,
    /// In a Swiss: the points of every opponent, once for each meeting. It is in eighths, which a short table needs.
    pub buchholz_eighths: u32,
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
    /// Best first. Before the start, in the order of entry. In the end, whoever never played is behind all who did.
    pub fn standings(&self) -> Vec<Standing> {
        let (all, is_over) = (self.totals(), self.phase == Phase::Finished);
        let mut standings: Vec<_> = self.listed().into_iter().map(|entrant| all[entrant]).collect();
        let class = |row: &Standing| {
            let never_played = is_over && row.played == 0 && !self.has_first_scoring;
            (self.entrants[row.entrant].is_excluded(), never_played, Reverse(row.quarter_points))
        };
        if self.phase != Phase::Entry {
            standings.sort_by_key(|row| {
                let lot = self.entrants[row.entrant].lot;
                (class(row), row.went_out, Reverse(row.buchholz_eighths), Reverse(row.score), lot)
            });
        }
        let last = self.final_table();
        let mut ahead: Option<Standing> = None;
        for (position, row) in (1..).zip(&mut standings) {
            let shared = ahead.zip(last).filter(|(ahead, last)| {
                class(ahead) == class(row)
                    && knockout::share_a_place(self, last, [ahead.entrant, row.entrant])
            });
            row.rank = shared.map_or(position, |(ahead, _)| ahead.rank);
            ahead = Some(*row);
        }
        if is_over {
            self.award_podium(&mut standings);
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

    /// The podium is for those who played and were not taken out. If the best of them left a knockout by a forfeit
    /// or a withdrawal, nobody has won, and there is none.
    fn award_podium(&self, standings: &mut [Standing]) {
        let has_earned_a_place =
            |row: &&mut Standing| row.played > 0 && !self.entrants[row.entrant].is_excluded();
        let mut placed: Vec<_> = standings.iter_mut().filter(has_earned_a_place).collect();
        if placed.first().is_some_and(|best| best.went_out != Some(FORFEIT)) {
            let ranks: Vec<u32> = placed.iter().map(|row| row.rank).collect();
            for row in &mut placed {
                let step = 1 + ranks.partition_point(|&rank| rank < row.rank) as u32;
                row.podium = (step <= PODIUM_STEPS).then_some(step);
            }
        }
    }

    fn final_table(&self) -> Option<&Table> {
        self.rounds
            .last()
            .filter(|round| self.rules.format == Format::Knockout && round.is_final())?
            .tables
            .first()
    }

    /// A round that was ended before any table had a result gives nothing, not even for a bye.
    fn counted_rounds(&self) -> &[Round] {
        match self.rounds.split_last() {
            Some((last, earlier)) if self.is_cut_short && !last.has_results() && !self.has_first_scoring => {
                earlier
            }
            _ => &self.rounds,
        }
    }

    /// Each entrant's totals, by the entrant's index.
    fn totals(&self) -> Vec<Standing> {
        let is_swiss = self.rules.format == Format::Swiss;
        let bye = if is_swiss { POINT * (self.rules.table_size as u32 - 1) } else { POINT };
        let mut all: Vec<_> =
            (0..self.entrants.len()).map(|entrant| Standing { entrant, ..Standing::default() }).collect();
        for (round, awards) in self.counted_rounds().iter().zip(self.awards()) {
            for &entrant in &round.byes {
                all[entrant].byes += 1;
                all[entrant].quarter_points += bye;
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

    /// Each round counts a full table's opponents. Those at a short table are scaled up. Those of a bye are virtual, and
    /// have the entrant's own points, as in FIDE's rules.
    fn add_buchholz(&self, all: &mut [Standing]) {
        let opponents = self.rules.table_size as u32 - 1;
        for row in all.iter_mut().filter(|_| !self.has_first_scoring) {
            row.buchholz_eighths = 2 * row.quarter_points * opponents * row.byes;
        }
        for table in self.rounds.iter().flat_map(|round| &round.tables).filter(|table| table.is_finished()) {
            let sum: u32 = table.players.iter().map(|&entrant| all[entrant].quarter_points).sum();
            let met = table.players.len() as u32 - 1;
            let counted_as = if self.has_first_scoring { met } else { opponents };
            for &entrant in &table.players {
                all[entrant].buchholz_eighths += 2 * (sum - all[entrant].quarter_points) * counted_as / met;
            }
        }
    }

    /// Whoever is left out of a knockout's round, or goes before the next, is out as if they had forfeited it.
    fn mark_drop_outs(&self, all: &mut [Standing]) {
        let Some(newest) = self.rounds.last() else { return };
        let is_final_played = self.final_table().is_some_and(Table::is_finished);
        let mut is_in = vec![false; all.len()];
        newest.entrants().for_each(|entrant| is_in[entrant] = is_final_played || self.is_active(entrant));
        for row in all.iter_mut().filter(|row| !is_in[row.entrant]) {
            row.went_out.get_or_insert(FORFEIT);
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
