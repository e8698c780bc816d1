//! The deterministic simulation behind brickpong: physics, modes and bots.
//!
//! Integers only, a seeded generator inside the state, time in ticks. No clock, no async, no IO.

mod board;
mod bot;
mod checker;
mod command;
mod contact;
mod event;
mod geometry;
mod mode;
mod outcome;
mod person_model;
mod physics;
mod playtest;
mod preference;
mod random;
mod rules;
mod rules_sheet;
mod save;
#[cfg(test)]
mod scenarios;
mod setup;
mod sides;
mod snapshot;
mod strength;
mod text;
mod units;
mod upgrades;
mod world;

pub use checker::{Checker, Violation};
pub use command::{Command, Steering};
pub use event::{Event, PowerUp, ScoreCause, Surface, Update};
#[doc(hidden)]
pub use mode::{Document, ModeReview, ModeText};
pub use mode::{MapCell, Mode, ModeFault, ModeFaults};
pub use outcome::{BoardResult, EndCause, Outcome, Stats};
#[doc(hidden)]
pub use person_model::{Ability, PersonModel};
#[doc(hidden)]
pub use playtest::{LevelHeat, Playtest};
#[doc(hidden)]
pub use preference::{NoSuchUpgrade, Preference};
pub use rules_sheet::{Arena, BoardSheet, CellKind, CellRole, Motion, RulesSheet, Smash};
pub use save::RestoreError;
pub use setup::{PHYSICS_HZ, SIM_VERSION, SIM_VERSIONS, Setup};
pub use sides::Sides;
pub use snapshot::{
    Ball, BallTraits, Course, Extras, Grid, Meters, Paddle, Pickup, PickupId, PickupKind, Player, Progress,
    Serve, Snapshot, Standing,
};
pub use strength::{BotLevel, NoSuchStrength, Strength};
#[doc(hidden)]
pub use text::{BadText, decode_text, read_text, with_lower_case_flags};
pub use units::{BallId, SEATS, Seat, Tick, UNIT};
pub use upgrades::{
    BossAct, Build, Effect, EffectKind, OPTIONS, Offer, Perks, RunResult, RunSheet, Trigger, Upgrade,
};
pub use world::World;
