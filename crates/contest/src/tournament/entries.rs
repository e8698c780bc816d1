//! Entering, leaving, being taken out, and coming back.

use super::error::TournamentError;
use super::state::{Entrant, Format, Phase, Status, Tournament};
use crate::finish::Finish;

pub const MAX_ENTRANTS: usize = 256;
/// With those who went before they were paired, who are kept so that a removal lasts.
const MAX_EVER_ENTERED: usize = 1024;

impl Tournament {
    /// Gives the new entrant's index. A latecomer to a Swiss starts with no points, in the next round.
    pub fn enter(&mut self, lot: u32) -> Result<usize, TournamentError> {
        self.check_open()?;
        if self.entrants.len() >= MAX_EVER_ENTERED {
            return Err(TournamentError::Full(MAX_EVER_ENTERED));
        }
        self.entrants.push(Entrant { chosen: Status::Active, lot, missed: 0, is_banned: false });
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
    /// Neither changes a tournament that has finished.
    pub fn set_banned(&mut self, entrant: usize, is_banned: bool) {
        if self.phase == Phase::Finished || self.entrants[entrant].is_banned == is_banned {
            return;
        }
        if !is_banned && !self.ever_paired()[entrant] && self.check_open().is_err() {
            self.withdraw(entrant);
        }
        self.entrants[entrant].is_banned = is_banned;
        self.decide_uncontested_tables();
    }

    /// A table at which one person is left is theirs at once.
    pub(super) fn decide_uncontested_tables(&mut self) {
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
