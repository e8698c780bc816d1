//! The game loop, and the task that drives one for each room.

mod broadcaster;
mod checkpointer;
mod game_loop;
mod link;
mod mailbox;
mod outputs;
mod pacer;
#[cfg(test)]
mod simulation;
mod spawner;
mod task;
mod ticker;

pub(crate) use game_loop::Schedule;
pub(crate) use link::{Link, Outgoing};
pub(crate) use mailbox::{Connecting, Mail, Mailbox, Reply, Report, Reserving, RoomConnection, RoomId};
pub(crate) use outputs::Outputs;
pub(crate) use spawner::{GameSpawner, RoomOrigin};
