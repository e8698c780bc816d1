//! What the decoder reports.

/// Why some bytes are not a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a binary batch: {0}")]
pub struct DecodeError(pub(crate) &'static str);
