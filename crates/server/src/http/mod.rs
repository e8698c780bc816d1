//! The HTTP side. Each group of routes is handed just what it uses.

mod accept;
mod api_limits;
mod api_thread;
mod assets;
mod bearer;
mod caller;
mod connection;
mod console;
pub(crate) mod daily;
mod failure;
mod handshake;
pub(crate) mod history;
mod json_body;
pub(crate) mod link;
mod lookup;
mod middleware;
pub(crate) mod moderation;
mod old_assets;
mod paging;
pub(crate) mod peers;
mod phased_stream;
pub(crate) mod players;
pub(crate) mod probes;
pub(crate) mod qr;
pub(crate) mod ratings;
pub(crate) mod rooms;
pub(crate) mod sockets;
mod standings_csv;
pub(crate) mod tournaments;
mod upgrade;

pub(crate) use accept::Acceptor;
pub(crate) use api_limits::ApiLimits;
pub(crate) use connection::Timeouts;
pub(crate) use console::ConsoleRoutes;
pub(crate) use middleware::{finish, finish_console};
pub(crate) use upgrade::Upgrader;
