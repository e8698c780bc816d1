//! A client's conversation with a room on this node, in our protocol or in PonGo's.

mod forward;
mod join;
mod link;
pub(crate) mod pongo;

pub(crate) use forward::{decode, forward};
pub(crate) use join::{JoinReader, JoinRequest};
pub(crate) use link::error_frame;
