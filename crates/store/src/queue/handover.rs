//! A batch as one node sends it to another: a version byte, and then postcard. A new version gets new types.

use super::writes::{Batch, Change, Piece, QueuedMatch};
use crate::room::Lease;
use crate::stored::RecordV1;
use brickpong_protocol::SEATS;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
struct HandoverV1 {
    node: i64,
    rooms: Vec<RoomV1>,
    matches: Vec<MatchV1>,
}

/// A room's code and epoch.
type LeaseV1 = (String, u64);

/// It has no listing: the room's next owner lists it.
#[derive(Serialize, Deserialize)]
struct RoomV1 {
    lease: LeaseV1,
    setup: Option<Vec<u8>>,
    state: Option<Vec<u8>>,
    /// A start, and the bytes that replace everything from there on.
    journal: Option<(u32, Vec<u8>)>,
    closes: bool,
}

#[derive(Serialize, Deserialize)]
struct MatchV1 {
    lease: LeaseV1,
    record_json: String,
    public: bool,
    source: Option<u16>,
    replay_source: Vec<u8>,
}

impl Batch {
    pub(crate) fn encode(&self, node: i64) -> Vec<u8> {
        let lease = |lease: &Lease| (lease.code.to_string(), lease.epoch);
        let rooms = self.rooms.iter().map(|(room, change)| RoomV1 {
            lease: lease(room),
            setup: change.setup.clone(),
            state: change.state.clone(),
            journal: change.journal.as_ref().map(|piece| (piece.start, piece.bytes.clone())),
            closes: change.closes,
        });
        let matches = self.matches.iter().map(|queued| MatchV1 {
            lease: lease(&queued.lease),
            record_json: queued.record.to_json(),
            public: queued.public,
            source: queued.source,
            replay_source: queued.replay_source.clone(),
        });
        let handover = HandoverV1 { node, rooms: rooms.collect(), matches: matches.collect() };
        postcard::to_extend(&handover, vec![VERSION]).expect("a batch is plain data")
    }

    /// Gives the node that sent it too. `None` if the bytes are damaged, or from a later version.
    pub(crate) fn decode(bytes: &[u8]) -> Option<(i64, Batch)> {
        let HandoverV1 { node, rooms, matches } =
            postcard::from_bytes(bytes.strip_prefix(&[VERSION])?).ok()?;
        let read_lease = |(code, epoch): LeaseV1| Some(Lease { code: code.parse().ok()?, epoch });
        let mut batch = Batch::default();
        for RoomV1 { lease, setup, state, journal, closes } in rooms {
            let journal = journal.map(|(start, bytes)| Piece { start, bytes, cuts: true });
            let change = Change { setup, state, journal, closes, ..Change::default() };
            batch.rooms.push((read_lease(lease)?, Arc::new(change)));
        }
        for MatchV1 { lease, record_json, public, source, replay_source } in matches {
            let (lease, record) = (read_lease(lease)?, RecordV1::read(&record_json).ok()?);
            // The format has only one address for a match, so that is used for every seat.
            let seat_sources = [source; SEATS];
            batch.matches.push(Arc::new(QueuedMatch {
                lease,
                record,
                public,
                source,
                seat_sources,
                replay_source,
            }));
        }
        Some((node, batch))
    }
}
