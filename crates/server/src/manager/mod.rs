//! The room manager: the one task that knows every room on this server. No tick or input passes through it.

mod directory;
mod factory;
mod handle;
mod task;

pub(crate) use factory::{RoomFactory, random_code};
pub(crate) use handle::{Destination, RoomSearch, Rooms};
pub(crate) use task::Manager;
