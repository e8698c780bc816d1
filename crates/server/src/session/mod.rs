//! How a client gets into a room on this node, in our protocol or in PonGo's.

mod join;
pub(crate) mod pongo;

pub(crate) use join::{JoinReader, JoinRequest, check_protocol, error_frame, player_of};
