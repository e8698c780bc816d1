//! Workers: one thread for each core, which runs its share of the game tasks and drives their clients' sockets.
//!
//! A worker owns all that a tick touches. Other threads reach it only through its inbox.

mod arrival;
mod clients;
mod inbox;
mod mail;
mod order;
mod outputs;
mod pool;
mod scheduler;
mod spawner;
mod task;
mod thread;

pub(crate) use arrival::{Arrival, Dialect, RemoteClient, Route, Translator};
pub(crate) use mail::{Closing, Connecting, Kicking, Mail, Reply, Report, Reserving, RoomId};
pub(crate) use outputs::Outputs;
pub(crate) use pool::Workers;
pub(crate) use spawner::{GameSpawner, Mailbox, RoomOrigin};
