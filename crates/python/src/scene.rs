//! What a client is told of a match. Observations and pictures are made from this alone, so a policy meets the same
//! ones in training as in a live room.

use brickpong_protocol::{Arena, CellRole, Extras, Grid, RulesSheet, Seat, Snapshot, Tick};

/// What a `welcome` says of the mode.
#[derive(Clone)]
pub(crate) struct Court {
    pub arena: Arena,
    pub rules: RulesSheet,
    pub physics_hz: u16,
}

impl Court {
    /// Whether these seats share a score. A seat is on its own side.
    pub(crate) fn on_one_side(&self, one: Seat, other: Seat) -> bool {
        let has_both = |side: &Vec<Seat>| side.contains(&one) && side.contains(&other);
        one == other || self.rules.team || self.rules.sides.iter().any(has_both)
    }

    pub(crate) fn role(&self, kind: u8) -> CellRole {
        self.rules.kinds.get(usize::from(kind)).map_or(CellRole::Unknown, |kind| kind.role)
    }
}

/// The match at the end of one tick.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub tick: Tick,
    pub snapshot: &'a Snapshot,
    pub extras: &'a Extras,
    pub grid: &'a Grid,
}

/// A point as this seat sees it: x from its left, and y from its own wall. With a `size` of 0 it turns a velocity.
pub(crate) fn turn(seat: Seat, x: i32, y: i32, size: i32) -> (i32, i32) {
    let (from_right, from_bottom) = (size.wrapping_sub(x), size.wrapping_sub(y));
    match seat {
        Seat::RIGHT => (from_bottom, from_right),
        Seat::TOP => (from_right, y),
        Seat::LEFT => (y, x),
        _ => (x, from_bottom),
    }
}
