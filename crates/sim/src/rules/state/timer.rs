//! The clock that runs down. It counts ticks, so it stops whenever the match is paused.

use crate::physics::PhysicsState;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Timer {
    /// The ticks played at which it expires.
    pub deadline: Option<u32>,
}

impl Timer {
    pub(crate) fn ticks_left(&self, state: &PhysicsState) -> Option<u32> {
        self.deadline.map(|deadline| deadline.saturating_sub(state.elapsed))
    }
}
