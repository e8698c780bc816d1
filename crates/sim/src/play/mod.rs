//! A match in motion: the table, and every way to change it that also tells the clients.

mod balls;
mod cells;
mod flight;
mod power_ups;
mod seats;

use crate::board::Board;
use crate::side::Side;
use crate::table::Table;
use crate::{BallId, Event, Mode, Motion, PowerUp, Seat, Update};
use std::collections::VecDeque;

/// What physics reports to the rules, in the order in which it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Happening {
    /// A paddle has turned away a ball that was coming at its wall.
    Save {
        seat: Seat,
    },
    /// A ball has struck a guarded wall, neither phasing nor met by a shield. `owner` is from before that.
    Miss {
        seat: Seat,
        owner: Option<Seat>,
    },
    /// A ball has taken a brick's last life. The cell is empty by now, and was of this kind.
    BrickBroken {
        cell: u16,
        kind: u8,
        ball: BallId,
        owner: Option<Seat>,
    },
    PowerUp {
        kind: PowerUp,
        cell: u16,
        owner: Option<Seat>,
    },
    ExitReached {
        cell: u16,
        kind: u8,
        owner: Option<Seat>,
    },
}

pub(crate) struct Play<'a> {
    pub mode: &'a Mode,
    pub motion: Motion,
    pub table: &'a mut Table,
    pub updates: &'a mut Vec<Update>,
    /// What has happened on this tick and is yet to be reported to the rules.
    pub happenings: &'a mut VecDeque<Happening>,
}

impl Play<'_> {
    pub(crate) fn emit(&mut self, event: Event) {
        self.updates.push(Update { tick: self.table.tick(), event });
    }

    pub(crate) fn board(&self) -> Board<'_> {
        Board { mode: self.mode, grid: &self.table.grid }
    }

    pub(crate) fn side(&self, seat: Seat) -> Side {
        Side { seat, size: self.mode.arena.size }
    }
}
