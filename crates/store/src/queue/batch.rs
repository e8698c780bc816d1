//! The writes of one transaction.

use super::change::Change;
use super::queued_match::QueuedMatch;
use crate::room::Lease;
use std::sync::Arc;

/// It shares its contents with the queue, which keeps them until they are written.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) rooms: Vec<(Lease, Arc<Change>)>,
    pub(crate) matches: Vec<Arc<QueuedMatch>>,
}

impl Batch {
    pub(crate) fn len(&self) -> usize {
        self.rooms.len() + self.matches.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Keeps only the writes of the rooms whose lease passes.
    pub(crate) fn retain(&mut self, passes: impl Fn(&Lease) -> bool) {
        self.rooms.retain(|(lease, _)| passes(lease));
        self.matches.retain(|queued| passes(&queued.lease));
    }
}
