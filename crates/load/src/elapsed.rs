//! How a run tells the time.

/// A point in a run, as the time since it began.
pub(crate) type Elapsed = std::time::Duration;
