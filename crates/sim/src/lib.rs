//! The deterministic simulation behind brickpong: physics, modes and bots.
//!
//! Integers only, a seeded generator inside the state, time in ticks. No clock, no async, no IO.

mod command;
mod event;
mod mode;
mod outcome;
mod rules_sheet;
mod snapshot;
mod units;

pub use command::{Command, Steering, Strength};
pub use event::{Event, PowerUp, ScoreCause, Surface, Update};
pub use mode::{Mode, ModeFault, ModeFaults};
pub use outcome::{EndCause, Outcome, Stats};
pub use rules_sheet::{Arena, CellKind, CellRole, Motion, RulesSheet};
pub use snapshot::{Ball, BallTraits, Course, Grid, Meters, Paddle, Player, Progress, Snapshot, Standing};
pub use units::{BallId, SEATS, Seat, Tick, UNIT};
