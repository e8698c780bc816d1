//! Why a connection is over.

use brickpong_protocol::ErrorCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CloseReason {
    /// The client asked to leave.
    Left,
    /// The client sent a close frame: a normal one, or one such as a page sends when it unloads.
    Closed {
        normally: bool,
    },
    Lost,
    Refused(ErrorCode),
}

impl CloseReason {
    /// Its `cause` in the metrics.
    pub(super) fn label(self) -> String {
        match self {
            CloseReason::Left => "left".to_owned(),
            CloseReason::Closed { .. } => "closed".to_owned(),
            CloseReason::Lost => "lost".to_owned(),
            CloseReason::Refused(code) => code.to_string(),
        }
    }
}
