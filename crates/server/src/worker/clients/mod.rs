//! A worker's clients, on sockets and on links to other nodes.

mod client;
mod input;
mod lanes;
mod operating;
mod reading;
mod table;
mod writing;

pub(super) use input::{Input, InputKind};
pub(super) use table::Clients;
