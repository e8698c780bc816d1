//! Balls, paddles, cells and power-ups. Physics reports what happened, and decides no score.

mod balls;
mod cells;
mod context;
mod event;
mod flight;
mod loops;
mod pickups;
mod players;
mod power_ups;
mod serves;
mod smash;
mod state;
mod walls;

pub(crate) use context::Physics;
pub(crate) use event::PhysicsEvent;
pub(crate) use state::{BallState, BotState, IdleTicks, MOST_PICKUPS, PhysicsState, PlayerState};
