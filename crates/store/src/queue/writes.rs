//! What waits to be written: changes to rooms and finished matches, and a batch of both.

use crate::room::Lease;
use crate::stored::{ListingV1, RecordV1};
use brickpong_contest::adapting::Form;
use brickpong_protocol::SEATS;
use brickpong_protocol::api::MatchRecord;
use std::sync::Arc;
use std::time::Duration;

/// A journal is stored as pieces, so that a checkpoint writes only what is new. Each replaces everything from `start` on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(crate) start: u32,
    pub(crate) bytes: Vec<u8>,
    /// Stored pieces may lie past `start`, and must go.
    pub(crate) cuts: bool,
}

impl Piece {
    /// The one piece that does what this and then `later` would.
    pub(crate) fn then(mut self, later: Piece) -> Piece {
        let cuts = self.cuts || later.cuts;
        if later.start <= self.start {
            return Piece { cuts, ..later };
        }
        apply_piece(&mut self.bytes, (later.start - self.start) as usize, &later.bytes);
        Piece { cuts, ..self }
    }

    pub(crate) fn changes_nothing(&self) -> bool {
        self.bytes.is_empty() && !self.cuts
    }
}

pub(crate) fn apply_piece(journal: &mut Vec<u8>, start: usize, bytes: &[u8]) {
    journal.truncate(start);
    journal.extend_from_slice(bytes);
}

/// What has happened to one room since it was last written.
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

#[derive(Clone, Debug)]
pub struct FinishedMatch {
    pub record: MatchRecord,
    /// Whether the match is listed and counts for best scores.
    pub public: bool,
    /// A hash of the address whose share of the history the match counts against.
    pub source: Option<u16>,
    /// The same of whoever had each seat at the end, for their best score.
    pub seat_sources: [Option<u16>; SEATS],
    /// How long a lone player kept it paused, which says how long ago it may have begun.
    pub paused_alone: Duration,
    /// Letters and digits that stand for the mode's rules. Only scores of the same rules share a table.
    pub rules: String,
    /// It could be rehearsed, so it gives no best score.
    pub has_chosen_seed: bool,
    /// Of whoever had each seat at the end, where the bots adapt.
    pub forms: [Option<Form>; SEATS],
    /// What the replay is made from. It comes back in a [`ReplayJob`](crate::ReplayJob).
    pub replay_source: Vec<u8>,
}

/// Stands for a record's size, so that matches with tiny journals are bounded too.
const RECORD_BYTES: usize = 2048;

#[derive(Clone)]
pub(crate) struct QueuedMatch {
    pub(crate) lease: Lease,
    pub(crate) record: RecordV1,
    pub(crate) public: bool,
    pub(crate) source: Option<u16>,
    pub(crate) seat_sources: [Option<u16>; SEATS],
    pub(crate) replay_source: Vec<u8>,
}

impl QueuedMatch {
    pub(crate) fn new(lease: Lease, finished: FinishedMatch) -> QueuedMatch {
        let FinishedMatch {
            record,
            public,
            source,
            seat_sources,
            paused_alone,
            replay_source,
            rules,
            has_chosen_seed,
            forms,
        } = finished;
        let mut record = RecordV1::of(&record);
        (record.rules, record.has_chosen_seed) = (Some(rules), has_chosen_seed);
        for stay in record.participants.iter_mut().filter(|stay| !stay.left) {
            stay.form = forms[usize::from(stay.seat)];
        }
        record.paused_alone_ms = Some(paused_alone.as_millis() as i64).filter(|&ms| ms > 0);
        QueuedMatch { lease, record, public, source, seat_sources, replay_source }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.replay_source.len() + RECORD_BYTES
    }
}

/// The writes of one transaction. It shares them with the queue, which keeps them until they are written.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn piece(start: u32, bytes: &str, cuts: bool) -> Piece {
        Piece { start, bytes: bytes.into(), cuts }
    }

    #[test]
    fn pieces_that_follow_each_other_are_joined() {
        assert_eq!(piece(3, "de", false).then(piece(5, "fg", false)), piece(3, "defg", false));
    }

    #[test]
    fn a_later_piece_replaces_what_it_overlaps() {
        assert_eq!(piece(3, "def", false).then(piece(4, "X", true)), piece(3, "dX", true));
        assert_eq!(piece(3, "def", false).then(piece(0, "X", true)), piece(0, "X", true));
    }

    #[test]
    fn a_cut_is_not_forgotten() {
        assert_eq!(piece(0, "", true).then(piece(0, "a", false)), piece(0, "a", true));
    }
}
