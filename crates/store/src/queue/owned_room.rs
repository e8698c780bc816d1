//! What the queue knows of one room.

use super::change::Change;
use super::journal::Piece;
use crate::room::Checkpoint;
use crate::stored::ListingV1;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct OwnedRoom {
    pub(super) epoch: u64,
    pub(super) journal_len: u32,
    /// As last queued. `None` until that is known.
    pub(super) listing: Option<Option<ListingV1>>,
    /// Joins the next checkpoint.
    pub(super) next_setup: Option<Vec<u8>>,
    /// A match has finished since the last checkpoint.
    pub(super) has_new_result: bool,
    /// That match has yet to be passed over once, so that it goes together with the checkpoint that follows it.
    pub(super) defers_result: bool,
    pub(super) closed: bool,
    pub(super) in_flight: Option<Arc<Change>>,
    pub(super) unsaved: Option<Change>,
}

impl OwnedRoom {
    /// What this checkpoint changes, given all those before it.
    pub(super) fn change_for(&mut self, checkpoint: Checkpoint) -> Change {
        let start = checkpoint.journal_offset.min(self.journal_len);
        let piece = Piece { start, cuts: start < self.journal_len, bytes: checkpoint.journal };
        self.journal_len = start.saturating_add(piece.bytes.len() as u32);
        let listing = checkpoint.listing.as_ref().map(ListingV1::of);
        let relisted = self.listing.replace(listing.clone()).as_ref() != Some(&listing);
        Change {
            setup: self.next_setup.take(),
            state: Some(checkpoint.state),
            journal: Some(piece).filter(|piece| !piece.changes_nothing()),
            listing: relisted.then_some(listing),
            ..Change::default()
        }
    }

    pub(super) fn take_new_result(&mut self) -> bool {
        self.defers_result = false;
        std::mem::take(&mut self.has_new_result)
    }
}
