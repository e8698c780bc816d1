//! What has happened to one room since it was last written.

use super::journal::Piece;
use crate::stored::ListingV1;

#[derive(Clone, Default)]
pub(crate) struct Change {
    /// The database does not have the room yet.
    pub(crate) opens: bool,
    pub(crate) setup: Option<Vec<u8>>,
    pub(crate) state: Option<Vec<u8>>,
    pub(crate) journal: Option<Piece>,
    /// The inner `None` is a private room's.
    pub(crate) listing: Option<Option<ListingV1>>,
    pub(crate) closes: bool,
}

impl Change {
    /// The one change that does what this and then `later` would.
    pub(super) fn then(self, later: Change) -> Change {
        if later.closes {
            return later;
        }
        Change {
            opens: self.opens,
            setup: later.setup.or(self.setup),
            state: later.state.or(self.state),
            journal: match (self.journal, later.journal) {
                (Some(earlier), Some(later)) => Some(earlier.then(later)),
                (earlier, later) => later.or(earlier),
            },
            listing: later.listing.or(self.listing),
            closes: false,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let journal = self.journal.as_ref().map(|piece| &piece.bytes);
        [self.setup.as_ref(), self.state.as_ref(), journal].into_iter().flatten().map(Vec::len).sum()
    }
}
