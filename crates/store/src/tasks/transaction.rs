//! What one of the writer's transactions is to do, and what it brings back.

use super::claims::Claim;
use crate::queue::{Batch, Lane};
use crate::room::{Lease, SavedRoom};
use std::collections::HashSet;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Job {
    /// A batch of this lane. With a new one, the node also claims and adopts rooms.
    Write(Lane),
    /// A batch of this lane, and if that is all that waits, the node gives up its rooms.
    Drain(Lane),
    /// The node gives up its rooms, and writes nothing.
    Leave,
}

/// A transaction's contents and its results, which count only once it has committed.
#[derive(Default)]
pub(super) struct Transaction {
    pub(super) batch: Batch,
    pub(super) claims: Vec<Claim>,
    pub(super) leaves: bool,
    /// It got as far as its batch, which may therefore be the cause of a failure.
    pub(super) was_tried: bool,
    pub(super) granted: HashSet<Lease>,
    pub(super) adopted: Vec<SavedRoom>,
    pub(super) again_in: Option<Duration>,
}
