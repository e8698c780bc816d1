//! The links between this node and the others: making them, securing them, and carrying their packets.

mod flow;
mod handshake;
mod link;
mod registry;
mod tls;

pub(crate) use handshake::LINK_PATH;
pub(super) use link::Link;
pub(crate) use registry::Links;
