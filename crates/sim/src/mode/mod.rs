//! Game modes: what a mode file says, checked and turned into integers.
//!
//! `load` has `read` turn text into the types in `file`, and `build` turn those into a [`Mode`].

mod build;
mod definition;
mod fault;
mod file;
mod level;
mod load;
mod reach;
mod read;
mod settings;
mod target;

pub use definition::Mode;
pub use fault::{ModeFault, ModeFaults};
pub(crate) use file::{Finale, MOST_LEVELS, OnExpire};
pub(crate) use level::{IndexSet, Kind, Level};
pub(crate) use settings::{
    BallSettings, BoardSettings, GameClock, Millis, PaddleSettings, PickupSettings, PowerUpSettings, Reward,
    ServeSettings, SmashSettings, Speed,
};
pub(crate) use target::{BrickFilter, Goal, Target};
