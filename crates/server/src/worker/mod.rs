//! Workers: one thread for each core, which runs its share of the game tasks and drives their clients' sockets.
//!
//! A worker owns all that a tick touches. Other threads reach it only through its inbox. A `RoomCommand` for one
//! game task travels there inside a `WorkerCommand`, and the task answers the manager with `Report`s.

mod clients;
mod command;
mod pool;
mod scheduler;
mod spawner;
mod task;
mod thread;

pub(crate) use command::{
    Arrival, Closing, Connecting, Dialect, Kicking, RemoteClient, Reply, Report, Reserving, RoomCommand,
    RoomId, Route, Translator,
};
pub(crate) use pool::Workers;
pub(crate) use spawner::{GameSpawner, Mailbox, RoomOrigin};
pub(crate) use task::Recorder;
pub(crate) use thread::POLL_HZ;
