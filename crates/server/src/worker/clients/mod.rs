//! A worker's clients, on sockets and on links to other nodes.

mod client;
mod datagrams;
mod lanes;
mod path;
mod reading;
mod table;
mod writing;

pub(super) use reading::{Input, InputKind};
pub(super) use table::Clients;
