//! The brickpong game server. `docs/architecture.md` maps its parts.

mod archive;
mod cluster;
mod connection;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod game;
mod gate;
mod http;
mod limits;
mod manager;
mod metrics;
mod modes;
mod pongo;
mod replay;
mod room;
mod secret;
mod server;
mod settings;
mod socket;

pub use replay::{ReplayError, verify_replay};
pub use server::{Server, StartError, StopError};
pub use settings::Settings;

/// What every task of one server can reach.
struct Shared {
    settings: Settings,
    modes: modes::Modes,
    gate: gate::Gate,
    rooms: manager::Rooms,
    store: brickpong_store::Store,
    cluster: cluster::Cluster,
    archive: archive::Archive,
    metrics: metrics::Metrics,
    /// The game tasks and the connection tasks.
    tasks: tokio_util::task::TaskTracker,
    stopping: tokio_util::sync::CancellationToken,
    /// Timers are laid on a grid that starts here, so that many share one wake-up.
    epoch: std::time::Instant,
}
