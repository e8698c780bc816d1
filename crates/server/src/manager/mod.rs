//! The room manager: the one task that knows every room on this server. No tick or input passes through it.

mod directory;
mod factory;
mod handle;
mod operating;
mod room_codes;
mod task;

pub(crate) use factory::RoomFactory;
pub(crate) use handle::{Destination, RoomSearch, Rooms};
pub(crate) use room_codes::random_code;
pub(crate) use task::Manager;
