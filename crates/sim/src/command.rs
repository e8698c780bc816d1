//! Everything that reaches a match from outside. With the setup, these reproduce it exactly.

use crate::{Seat, Strength};
use serde::{Deserialize, Serialize};

/// Replays store commands by variant number, so a new variant goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    /// A person, or a bot of this strength, takes an empty seat and brings a ball.
    Join {
        seat: Seat,
        bot: Option<Strength>,
    },
    Leave {
        seat: Seat,
    },
    /// A bot minds a person's paddle, or with `None` gives it back. The score stays with the seat.
    Mind {
        seat: Seat,
        bot: Option<Strength>,
    },
    Steer {
        seat: Seat,
        steering: Steering,
    },
    /// The action: the seat's player swings, if the mode has a smash and the last swing is over.
    Act {
        seat: Seat,
    },
    /// Ends the match at once. Those who are seated are ranked as usual.
    Forfeit,
    /// In a run: answers the seat's offer with the option at this place, from 0.
    Choose {
        seat: Seat,
        option: u8,
    },
}

/// What a paddle is asked to do, until it is asked something else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Steering {
    #[default]
    Stop,
    /// Towards lower x or y.
    Lower,
    /// Towards higher x or y.
    Raise,
    /// To this position of the paddle's centre along its wall, or as near as the side walls allow.
    Target(i32),
}
