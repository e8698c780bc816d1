//! A finished match that waits to be written.

use crate::finished_match::FinishedMatch;
use crate::room::Lease;
use crate::stored::RecordV1;

/// Stands for a record's size, so that matches with tiny journals are bounded too.
const RECORD_BYTES: usize = 2048;

#[derive(Clone)]
pub(crate) struct QueuedMatch {
    pub(crate) lease: Lease,
    pub(crate) record: RecordV1,
    pub(crate) public: bool,
    pub(crate) source: Option<u16>,
    pub(crate) replay_source: Vec<u8>,
}

impl QueuedMatch {
    pub(crate) fn new(lease: Lease, finished: FinishedMatch) -> QueuedMatch {
        let FinishedMatch { record, public, source, replay_source } = finished;
        QueuedMatch { lease, record: RecordV1::of(&record), public, source, replay_source }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.replay_source.len() + RECORD_BYTES
    }
}
