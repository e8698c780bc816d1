//! Entering, leaving and coming back.

use super::error::TournamentError;
use super::state::{Entrant, Format, Phase, Status, Tournament};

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
        self.entrants.push(Entrant { status: Status::Active, lot, missed: 0 });
        Ok(self.entrants.len() - 1)
    }

    /// They are paired again from the next round, unless they are out of a knockout.
    pub fn come_back(&mut self, entrant: usize) -> Result<(), TournamentError> {
        match self.entrants[entrant].status {
            Status::Removed => return Err(TournamentError::Removed),
            Status::Active => return Ok(()),
            Status::Withdrawn if !self.ever_paired()[entrant] => self.check_open()?,
            Status::Withdrawn if self.phase == Phase::Finished => return Ok(()),
            Status::Withdrawn => {}
        }
        (self.entrants[entrant].status, self.entrants[entrant].missed) = (Status::Active, 0);
        Ok(())
    }

    /// They keep their points, and are not paired again. A match that is booked for them goes ahead.
    pub fn withdraw(&mut self, entrant: usize) {
        if self.is_active(entrant) && self.phase != Phase::Finished {
            self.entrants[entrant].status = Status::Withdrawn;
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
