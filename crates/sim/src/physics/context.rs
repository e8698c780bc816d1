//! The handle through which the physical state is changed.

use super::event::PhysicsEvent;
use super::state::PhysicsState;
use crate::board::Board;
use crate::mode::Millis;
use crate::seat_space::SeatSpace;
use crate::{Event, Mode, Motion, Seat, Smash, Tick, Update};
use std::collections::VecDeque;

/// A match's physical state, borrowed for one step or command. A method that changes what clients see also
/// appends the update that tells them, so change `state` directly only where they see nothing.
pub(crate) struct Physics<'a> {
    pub mode: &'a Mode,
    pub motion: Motion,
    pub smash: Option<Smash>,
    pub state: &'a mut PhysicsState,
    pub updates: &'a mut Vec<Update>,
    /// This tick's events that the rules have not yet handled, oldest first.
    pub pending: &'a mut VecDeque<PhysicsEvent>,
}

impl Physics<'_> {
    pub(crate) fn emit(&mut self, event: Event) {
        self.updates.push(Update { tick: self.state.tick(), event });
    }

    pub(super) fn after(&self, time: Millis) -> Tick {
        self.state.tick() + time.ticks(self.state.physics_hz)
    }

    pub(crate) fn board(&self) -> Board<'_> {
        Board { mode: self.mode, grid: &self.state.grid }
    }

    pub(crate) fn seat_space(&self, seat: Seat) -> SeatSpace {
        SeatSpace { seat, size: self.mode.arena.size }
    }
}
