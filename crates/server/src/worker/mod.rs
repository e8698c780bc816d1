//! Workers: one thread for each core, which runs its share of the game tasks and drives their clients' sockets.
//!
//! A worker owns all that a tick touches. Other threads reach it only through its inbox. A `RoomCommand` for one
//! game task travels there inside a `WorkerCommand`, and the task answers the manager with `Report`s.

mod arrival;
mod clients;
mod command;
mod inbox;
mod pool;
mod recorder;
mod scheduler;
mod spawner;
mod task;
mod thread;

pub(crate) use arrival::{Arrival, Dialect, RemoteClient, Route, Translator};
pub(crate) use command::{Closing, Connecting, Kicking, Reply, Report, Reserving, RoomCommand, RoomId};
pub(crate) use pool::Workers;
pub(crate) use recorder::Recorder;
pub(crate) use spawner::{GameSpawner, Mailbox, RoomOrigin};
pub(crate) use thread::POLL_HZ;
