//! Playing on, where a match would end level.

use super::state::{Rules, SuddenDeath};
use crate::physics::Physics;
use crate::{EndCause, Event};

/// One more ball comes this often, so that even players who seldom miss are parted.
const SECONDS_A_BALL: u32 = 10;

impl Rules {
    /// Gives the ending back, unless the mode has sudden death and first place is shared.
    pub(super) fn unless_level(&mut self, physics: &mut Physics, cause: EndCause) -> Option<EndCause> {
        if !physics.mode.sudden_death || self.leaders(physics.mode, physics.state).count() < 2 {
            return Some(cause);
        }
        let elapsed = physics.state.elapsed;
        let Some(SuddenDeath { since, .. }) = self.sudden_death else {
            self.sudden_death = Some(SuddenDeath { cause, since: elapsed });
            physics.emit(Event::SuddenDeath);
            return None;
        };
        if (elapsed - since).is_multiple_of(SECONDS_A_BALL * u32::from(physics.state.physics_hz)) {
            physics.serve_one_more();
        }
        None
    }
}
