//! The HTTP side. Each group of routes is handed just what it uses.

mod accept;
mod assets;
mod caller;
mod failure;
pub(crate) mod history;
mod middleware;
mod old_assets;
pub(crate) mod probes;
pub(crate) mod qr;
pub(crate) mod rooms;
pub(crate) mod sockets;
mod upgrade;

pub(crate) use accept::Acceptor;
pub(crate) use middleware::finish;
pub(crate) use upgrade::Upgrader;
