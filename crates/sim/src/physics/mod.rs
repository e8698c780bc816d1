//! Balls, paddles, cells and power-ups. Physics reports what happened, and decides no score.

mod balls;
mod boss;
mod cells;
mod effects;
mod flight;
mod players;
mod power_ups;
mod state;

use crate::board::Board;
use crate::geometry::SeatSpace;
use crate::mode::Millis;
use crate::{BallId, Event, Mode, Motion, PowerUp, Seat, Smash, Tick, Trigger, Update};
use std::collections::VecDeque;

pub(crate) use boss::BOLT_SPEED;
pub(crate) use state::{BallState, BotState, IdleTicks, MOST_PICKUPS, PhysicsState, PlayerState, RunState};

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

    fn after(&self, time: Millis) -> Tick {
        self.state.tick() + time.ticks(self.state.physics_hz)
    }

    pub(crate) fn board(&self) -> Board<'_> {
        Board { mode: self.mode, grid: &self.state.grid }
    }

    pub(crate) fn seat_space(&self, seat: Seat) -> SeatSpace {
        SeatSpace { seat, size: self.mode.arena.size }
    }
}

/// Something that the rules may score or act on. Unlike an `Event`, it never reaches a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PhysicsEvent {
    /// A paddle has turned away a ball that was coming at its wall.
    Save {
        seat: Seat,
    },
    /// A ball has scored on this seat. `owner` is from before that.
    Miss {
        seat: Seat,
        ball: BallId,
        owner: Option<Seat>,
    },
    /// A ball, or with none an effect, has taken a brick's last life. The cell is empty by now, and was of this kind.
    BrickBroken {
        cell: u16,
        kind: u8,
        ball: Option<BallId>,
        owner: Option<Seat>,
    },
    PowerUp {
        kind: PowerUp,
        cell: u16,
        owner: Option<Seat>,
    },
    /// A paddle has caught a pickup that is no trap.
    PrizeCaught {
        seat: Seat,
    },
    ExitReached {
        cell: u16,
        kind: u8,
        owner: Option<Seat>,
    },
    Cue(Cue),
    /// A boss's bolt has met a paddle that neither parried it nor had a shield.
    Struck,
}

/// In a run: something that this seat's upgrades may fire on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cue {
    pub trigger: Trigger,
    pub seat: Seat,
    pub ball: Option<BallId>,
    /// Where it happened.
    pub cell: u16,
}
