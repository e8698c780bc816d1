//! A team's pool of lives, and who is out.

use crate::physics::{Physics, PhysicsState};
use crate::{EndCause, Mode, SEATS, Seat};

/// A player's own lives are in that player's standing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lives {
    pub team: Option<u32>,
    /// The ticks played when each seat went out. It stays out, whoever sits there.
    pub out_since: [Option<u32>; SEATS],
    /// Two or more sides have been in at once, so there can be a last one in.
    pub contested: bool,
}

impl Lives {
    pub(crate) fn of_team(&self) -> Option<u32> {
        self.team
    }

    pub(crate) fn was_contested(&self) -> bool {
        self.contested
    }

    /// Higher for a seat that stayed in for longer.
    pub(crate) fn endurance(&self, seat: Seat) -> u32 {
        self.out_since[seat.index()].unwrap_or(u32::MAX)
    }

    /// No more than any rival who is still in, so that nothing is gained by leaving and coming back.
    pub(crate) fn for_newcomer(&self, mode: &Mode, state: &PhysicsState, seat: Seat) -> Option<u16> {
        let settings = mode.lives.filter(|_| !mode.is_team())?;
        let fewest = Seat::ALL.into_iter().filter_map(|rival| state.active(rival)?.standing.lives).min();
        let is_out = self.out_since[seat.index()].is_some();
        Some(if is_out { 0 } else { fewest.unwrap_or(settings.count.with(1) as u16) })
    }

    pub(crate) fn ending(&mut self, physics: &Physics) -> Option<EndCause> {
        physics.mode.lives?;
        if physics.mode.is_team() {
            return (self.team == Some(0)).then_some(EndCause::OutOfLives);
        }
        let (state, sides) = (&*physics.state, physics.mode.sides().iter());
        let still_in =
            sides.clone().filter(|side| side.iter().any(|&seat| state.active(seat).is_some())).count();
        self.contested |=
            sides.filter(|side| side.iter().any(|&seat| state.player(seat).is_some())).count() > 1;
        match still_in {
            0 => Some(EndCause::OutOfLives),
            1 if self.contested => Some(EndCause::LastStanding),
            _ => None,
        }
    }
}
