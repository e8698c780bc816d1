//! The HTTP side. Each group of routes is handed just what it uses.

mod api_limits;
mod assets;
mod caller;
mod connection;
mod console;
pub(crate) mod daily;
mod failure;
pub(crate) mod history;
pub(crate) mod journeys;
pub(crate) mod key_cookie;
pub(crate) mod link;
mod lookup;
pub(crate) mod mode_checks;
pub(crate) mod moderation;
pub(crate) mod modes;
mod paging;
mod phased_stream;
pub(crate) mod players;
pub(crate) mod probes;
pub(crate) mod qr;
pub(crate) mod ratings;
pub(crate) mod redirect;
pub(crate) mod rooms;
mod side_thread;
pub(crate) mod sockets;
mod tls_handshakes;
mod tls_stream;
pub(crate) mod tournaments;
mod upgrade;

pub(crate) use api_limits::{ApiLimits, finish, finish_console, finish_plain, insist_on_https};
pub(crate) use connection::{Acceptor, Served, Timeouts};
pub(crate) use console::ConsoleRoutes;
pub(crate) use tls_handshakes::TlsHandshakes;
pub(crate) use upgrade::Upgrader;
