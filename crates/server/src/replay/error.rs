//! Why a replay cannot be read or verified.

use brickpong_driver::DamagedJournal;
use brickpong_sim::SIM_VERSION;

/// Why a replay does not verify.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    #[error("it is not a brickpong replay")]
    NotAReplay,
    #[error("it has format {0}, from a newer version of brickpong")]
    NewerFormat(u8),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error(
        "simulation version {0} made it, and this brickpong has versions 1 to {SIM_VERSION}. It still plays in the \
         browser, but only a later brickpong can verify it"
    )]
    OtherSimulation(u32),
    #[error("played again, the match does not give the recorded {0}")]
    Mismatch(&'static str),
}

impl ReplayError {
    pub(super) fn damaged(cause: impl ToString) -> ReplayError {
        ReplayError::Damaged(cause.to_string())
    }
}

impl From<DamagedJournal> for ReplayError {
    fn from(cause: DamagedJournal) -> ReplayError {
        ReplayError::damaged(cause)
    }
}
