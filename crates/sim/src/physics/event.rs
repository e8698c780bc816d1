//! What physics reports to the rules.

use crate::{BallId, PowerUp, Seat};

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
    /// A paddle has caught a pickup that is no trap.
    PrizeCaught {
        seat: Seat,
    },
    ExitReached {
        cell: u16,
        kind: u8,
        owner: Option<Seat>,
    },
}
