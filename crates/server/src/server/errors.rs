//! Why a server could not start, or stop cleanly.

use brickpong_store::{OpenError, StoreError};

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StartError(pub(super) Cause);

/// An `io::Error` is kept as its text, since it would take `UnwindSafe` away from [`StartError`].
#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Database(OpenError),
    #[error(
        "io_uring cannot be used here: {0}. It needs Linux 6.1, and containers often forbid it. Give --io auto or --io portable"
    )]
    NoUring(String),
    #[error("the workers cannot be started: {0}. Give fewer --workers, or --io portable")]
    NoWorkers(String),
    #[error("https cannot be served: {0}")]
    NoHttps(String),
    #[error("--about cannot show {0}")]
    BadAbout(String),
    #[error("the bans cannot be read. {0}")]
    NoBans(String),
}

/// Why the next start will not find the rooms as they were when the server stopped.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StopError(String);

impl From<StoreError> for StopError {
    fn from(cause: StoreError) -> StopError {
        StopError(match cause {
            StoreError::Rescued { .. } => cause.to_string(),
            _ => format!("the rooms were not saved, and will resume from their last checkpoints: {cause}"),
        })
    }
}

impl StartError {
    /// Whether another running server has the same SQLite file.
    pub fn is_database_in_use(&self) -> bool {
        matches!(self.0, Cause::Database(OpenError::InUse { .. }))
    }
}
