//! Game modes: what a mode file says, checked and turned into integers.
//!
//! `load` has `read` turn text into the types in `file`, and `build` turn those into a [`Mode`].

mod build;
mod cost;
mod definition;
mod edit;
mod fault;
mod file;
mod level;
mod load;
mod reach;
mod read;
mod review;
mod settings;
mod source;
mod target;

pub use definition::Mode;
pub use fault::{MapCell, ModeFault, ModeFaults};
pub(crate) use file::{Finale, MOST_LEVELS, OnExpire};
pub(crate) use level::{IndexSet, Kind, Level};
pub use review::ModeReview;
pub(crate) use settings::{
    BallSettings, BoardSettings, GameClock, Millis, PaddleSettings, PickupSettings, PowerUpSettings, Reward,
    ServeSettings, SmashSettings, Speed,
};
pub use source::ModeText;
pub(crate) use target::{BrickFilter, Goal, Target};
