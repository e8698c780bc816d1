//! What the organiser can do. Rounds and tables are given by index.

use super::error::TournamentError;
use super::state::{Format, Phase, Table, Tournament};
use super::{knockout, swiss};
use crate::finish::{Finish, renumbered};

/// A hold lapses after this long, so that a tournament outlives its organiser's phone.
const LONGEST_HOLD_MS: i64 = 60 * 60 * 1000;
const MOST_ATTEMPTS: u8 = 10;

impl Tournament {
    /// Pairs the first round. Starting again changes nothing.
    pub fn start(&mut self) -> Result<(), TournamentError> {
        match self.phase {
            Phase::Running => {}
            Phase::Finished => return Err(TournamentError::Finished),
            Phase::Entry if self.active_count() < 2 => return Err(TournamentError::TooFewEntrants),
            Phase::Entry => {
                if self.rules.format == Format::Swiss {
                    let usual = swiss::usual_rounds(self.active_count(), self.rules.table_size);
                    self.rules.rounds.get_or_insert(usual);
                }
                self.phase = Phase::Running;
                self.pair();
            }
        }
        Ok(())
    }

    /// Keeps the next round waiting. Releasing it also ends a break.
    pub fn hold(&mut self, held: bool, now_ms: i64) -> Result<(), TournamentError> {
        if self.phase == Phase::Finished {
            return Err(TournamentError::Finished);
        }
        self.held_until_ms = held.then_some(now_ms + LONGEST_HOLD_MS);
        if !held {
            self.break_ends_ms = self.break_ends_ms.map(|_| now_ms);
        }
        Ok(())
    }

    /// Drops a table's match or result, so that it is booked again. It reopens a tournament that has just finished.
    pub fn replay(&mut self, round: usize, table: usize) -> Result<(), TournamentError> {
        let (is_newest, is_cut_short) = (round + 1 == self.rounds.len(), self.is_cut_short);
        let dropped = match self.table_mut(round, table)? {
            _ if is_cut_short => return Err(TournamentError::Finished),
            _ if !is_newest => return Err(TournamentError::NotNewestRound),
            table if table.attempts >= MOST_ATTEMPTS => {
                return Err(TournamentError::TooManyAttempts(MOST_ATTEMPTS));
            }
            table => {
                let afresh =
                    Table { players: table.players.clone(), attempts: table.attempts, ..Table::default() };
                std::mem::replace(table, afresh)
            }
        };
        self.forgive_no_shows(&dropped, |_| true);
        self.phase = Phase::Running;
        self.decide_uncontested_tables();
        Ok(())
    }

    /// Sets a table's places, in the order of its players. A match that is still running there no longer counts.
    pub fn correct(
        &mut self,
        round: usize,
        table: usize,
        places: &[Option<u8>],
    ) -> Result<(), TournamentError> {
        let mut next = self.clone();
        let corrected = next.table_mut(round, table)?;
        let people = corrected.players.len();
        if places.len() != people
            || places.iter().flatten().any(|&place| !(1..=people).contains(&place.into()))
        {
            return Err(TournamentError::BadPlaces(people));
        }
        if !corrected.is_finished() {
            (corrected.match_id, corrected.finishes) = (None, vec![Finish::default(); people]);
        }
        let finishes =
            corrected.finishes.iter().zip(places).map(|(&finish, &place)| Finish { place, ..finish });
        (corrected.finishes, corrected.corrected) = (renumbered(finishes.collect()), true);
        next.forgive_no_shows(&self.rounds[round].tables[table], |seat| places[seat].is_some());
        if self.rules.format == Format::Knockout && round + 1 < self.rounds.len() {
            let [before, after] =
                [&*self, &next].map(|state| knockout::advancers(state).swap_remove(round).swap_remove(table));
            next.exchange_advancers(round + 1, &before, &after)?;
            next.decide_uncontested_tables();
        }
        if next.phase == Phase::Finished && !next.is_cut_short {
            next.phase = Phase::Running;
        }
        *self = next;
        Ok(())
    }

    /// Ends it for good. Tables that have no result never get one.
    pub fn cut_short(&mut self) {
        self.newest_tables().filter(|table| !table.is_finished()).for_each(|table| table.match_id = None);
        (self.phase, self.is_cut_short, self.held_until_ms) = (Phase::Finished, true, None);
    }

    /// A no-show counts towards a withdrawal only while its forfeit stands. `is_undone` is given a place at the table.
    fn forgive_no_shows(&mut self, table: &Table, is_undone: impl Fn(usize) -> bool) {
        for (seat, (entrant, finish)) in table.results().enumerate() {
            if table.match_id.is_some() && !finish.came && finish.place.is_none() && is_undone(seat) {
                self.entrants[entrant].missed = self.entrants[entrant].missed.saturating_sub(1);
            }
        }
    }

    fn table_mut(&mut self, round: usize, table: usize) -> Result<&mut Table, TournamentError> {
        self.rounds
            .get_mut(round)
            .and_then(|round| round.tables.get_mut(table))
            .ok_or(TournamentError::NoSuchTable)
    }

    /// Puts those who now go on in the places of those who no longer do. Their tables start again.
    fn exchange_advancers(
        &mut self,
        round: usize,
        before: &[usize],
        after: &[usize],
    ) -> Result<(), TournamentError> {
        if before.len() != after.len() {
            return Err(TournamentError::BracketMovedOn);
        }
        let is_newest = round + 1 == self.rounds.len();
        let incoming = after.iter().filter(|entrant| !before.contains(entrant));
        for (&old, &new) in before.iter().filter(|entrant| !after.contains(entrant)).zip(incoming) {
            let round = &mut self.rounds[round];
            let seats = match round
                .tables
                .iter_mut()
                .find(|table| !table.is_finished() && table.players.contains(&old))
            {
                Some(table) => {
                    table.match_id = None;
                    &mut table.players
                }
                None => &mut round.byes,
            };
            let seat = seats.iter_mut().find(|seat| is_newest && **seat == old);
            *seat.ok_or(TournamentError::BracketMovedOn)? = new;
        }
        Ok(())
    }
}
