//! How a client gets into a room on this node, in our protocol or in PonGo's.

mod join;
pub(crate) mod pongo;

pub(crate) use join::{JoinReader, JoinRequest, error_frame};
