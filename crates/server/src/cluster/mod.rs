//! Routing between nodes: finding the one that has a room, and relaying a client to it.
//!
//! Which node owns a room is the store's business. `docs/scaling.md` describes the whole.

mod cut_off;
mod host;
mod links;
mod relays;
mod router;

pub(crate) use cut_off::watch_for_cut_off;
pub(crate) use host::{Asked, Host};
pub(crate) use links::{LINK_PATH, Links};
pub(crate) use relays::Relays;
pub(crate) use router::{JoinRouter, Via};
