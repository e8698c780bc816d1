//! What entrants and the organiser can change. Rounds and tables are given by index. A refused change alters nothing.

use super::state::{Entrant, Format, Phase, Status, Table, Tournament};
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
        self.obey_bans();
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
            next.obey_bans();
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

pub const MAX_ENTRANTS: usize = 256;
/// The limit on everyone who has ever entered. Those who went before they were paired stay on record, so that someone
/// who was removed cannot enter again.
const MAX_EVER_ENTERED: usize = 1024;

impl Tournament {
    /// Gives the new entrant's index. A latecomer to a Swiss starts with no points, in the next round.
    pub fn enter(&mut self, lot: u32) -> Result<usize, TournamentError> {
        self.check_open()?;
        if self.entrants.len() >= MAX_EVER_ENTERED {
            return Err(TournamentError::Full(MAX_EVER_ENTERED));
        }
        self.entrants.push(Entrant {
            chosen: Status::Active,
            lot,
            missed: 0,
            is_banned: false,
            has_ban_changed: false,
        });
        Ok(self.entrants.len() - 1)
    }

    /// They are paired again from the next round, unless they are out of a knockout.
    pub fn come_back(&mut self, entrant: usize) -> Result<(), TournamentError> {
        match self.entrants[entrant].status() {
            Status::Removed => return Err(TournamentError::Removed),
            Status::Active | Status::Banned => return Ok(()),
            Status::Withdrawn if !self.ever_paired()[entrant] => self.check_open()?,
            Status::Withdrawn if self.phase == Phase::Finished => return Ok(()),
            Status::Withdrawn => {}
        }
        (self.entrants[entrant].chosen, self.entrants[entrant].missed) = (Status::Active, 0);
        Ok(())
    }

    /// They keep their points, and are not paired again. A match that is booked for them goes ahead.
    pub fn withdraw(&mut self, entrant: usize) {
        if self.entrants[entrant].chosen == Status::Active && self.phase != Phase::Finished {
            self.entrants[entrant].chosen = Status::Withdrawn;
        }
    }

    /// They go to the foot of the standings for good.
    pub fn remove(&mut self, entrant: usize) {
        self.entrants[entrant].chosen = Status::Removed;
        self.decide_uncontested_tables();
    }

    /// A ban removes them until it ends. Then they have their points again, and are paired from the next round.
    /// Neither changes a tournament that has finished, unless it is reopened.
    pub fn set_banned(&mut self, entrant: usize, is_banned: bool) {
        let has_changed = self.entrants[entrant].is_banned != is_banned;
        self.entrants[entrant].has_ban_changed = has_changed;
        if has_changed && self.phase != Phase::Finished {
            self.obey_bans();
        }
    }

    pub(super) fn obey_bans(&mut self) {
        for entrant in 0..self.entrants.len() {
            if std::mem::take(&mut self.entrants[entrant].has_ban_changed) {
                let was_banned = self.entrants[entrant].is_banned;
                if was_banned && !self.ever_paired()[entrant] && self.check_open().is_err() {
                    self.withdraw(entrant);
                }
                self.entrants[entrant].is_banned = !was_banned;
            }
        }
        self.decide_uncontested_tables();
    }

    /// Gives a table to the last person who is left at it.
    fn decide_uncontested_tables(&mut self) {
        let stays: Vec<bool> = self.entrants.iter().map(|entrant| !entrant.is_excluded()).collect();
        let is_running = self.phase == Phase::Running;
        for table in self.newest_tables().filter(|table| is_running && !table.is_finished()) {
            if table.players.iter().filter(|&&player| stays[player]).count() < 2 {
                let finish =
                    |&player: &usize| Finish { place: stays[player].then_some(1), ..Finish::default() };
                (table.finishes, table.match_id) = (table.players.iter().map(finish).collect(), None);
            }
        }
    }

    fn check_open(&self) -> Result<(), TournamentError> {
        match (self.phase, self.rules.format) {
            (Phase::Finished, _) => Err(TournamentError::Finished),
            (Phase::Running, Format::Knockout) => Err(TournamentError::KnockoutStarted),
            (Phase::Running, Format::Swiss) if Some(self.rounds.len()) >= self.rules.rounds => {
                Err(TournamentError::LastRoundStarted)
            }
            _ if self.listed().len() >= MAX_ENTRANTS => Err(TournamentError::Full(MAX_ENTRANTS)),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TournamentError {
    #[error("This tournament has its limit of {0} entrants.")]
    Full(usize),
    #[error("This knockout has started, so nobody else can enter. You can still watch.")]
    KnockoutStarted,
    #[error("This tournament's last round has started, so nobody else can enter. You can still watch.")]
    LastRoundStarted,
    #[error("This tournament is over.")]
    Finished,
    #[error("The organiser has removed you from this tournament.")]
    Removed,
    #[error("A tournament needs two entrants to start.")]
    TooFewEntrants,
    #[error("That round has no such table.")]
    NoSuchTable,
    #[error("Give a place from 1 to {0}, or null for a forfeit, for each player of that table.")]
    BadPlaces(usize),
    #[error("Only a match of the newest round can be played again. An earlier one can be corrected.")]
    NotNewestRound,
    #[error("That table has had its limit of {0} matches. Its result can still be corrected.")]
    TooManyAttempts(u8),
    #[error("That would change who goes on, and the bracket has moved on too far for that.")]
    BracketMovedOn,
}
