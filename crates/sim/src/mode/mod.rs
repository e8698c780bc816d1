//! Game modes: what a mode file says, checked and turned into integers.
//!
//! `load` has `read` turn text into the types in `file`, and `build` turn those into a [`Mode`].

mod build;
mod definition;
mod document;
mod edit;
mod fault;
mod file;
mod journey;
mod levels;
mod load;
mod read;
mod run;
mod settings;
mod stage;

pub use definition::Mode;
pub use document::Document;
pub use fault::{MapCell, ModeFault, ModeFaults};
pub(crate) use file::{Boss, Decimal, Finale, MOST_LEVELS, OnExpire};
pub(crate) use levels::{BrickFilter, Goal, IndexSet, Kind, Level, Target};
pub use load::{ModeReview, ModeText};
pub(crate) use run::{BOSS_KIND, Run};
pub(crate) use settings::{
    BallSettings, GameClock, Millis, PaddleSettings, PickupSettings, PowerUpSettings, Reward, ServeSettings,
    SmashSettings, Speed,
};
