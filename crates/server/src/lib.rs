//! The brickpong game server. `docs/architecture.md` shows its layers, and each imports only those below it.

#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

// What the layers are built from.
mod admission;
mod decode;
mod journey;
mod limits;
mod link;
mod metrics;
mod modes;
mod rate_limiter;
mod refusals;
mod secret;
mod settings;
mod site;
mod socket;
mod tls;

// The modes that players check, try and share.
mod sharing;

// A room's state machine.
mod room;

// What becomes of a finished match.
mod archive;

// The game loop.
mod game;

// WebTransport sessions on the UDP port.
mod datagrams;

// The threads that run game tasks and their clients' sockets.
mod worker;

// The room manager.
mod manager;

// How a client gets into a room.
mod session;

// Tournaments, ranked play and the daily board.
mod contest;

// Routing between nodes.
mod cluster;

// The operator's console.
mod console;

// HTTP.
mod http;

// The wiring.
mod server;

#[cfg(any(test, fuzzing))]
pub mod fuzz;

pub use console::{AdminToken, BadAdminToken};
#[doc(hidden)]
pub use modes::Modes;
pub use server::{Server, StartError, StopError};
pub use settings::Settings;
pub use tls::HttpsSettings;
