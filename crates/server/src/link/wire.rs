//! The link's format, in postcard. Any change to it needs a new [`LINK_VERSION`].

use crate::admission::Address;
use brickpong_protocol::RoomCode;
use brickpong_store::LINK_VERSION;
use serde::{Deserialize, Serialize};

/// The `Upgrade` header that asks for a link is this, and then the version.
pub(crate) const PROTOCOL_PREFIX: &str = "brickpong-link/";

pub(crate) fn protocol() -> String {
    format!("{PROTOCOL_PREFIX}{LINK_VERSION}")
}

/// Chosen by the edge, and never used again on that link.
pub(crate) type StreamId = u64;
pub(crate) type LaneNumber = u16;

/// Each follows its length, as four bytes with the highest first. A join, a refusal or an answer is its JSON.
///
/// What has waited in a stalled link must not be carried out after its sender has given up. So a join or a question
/// has `expires_ms`, on the receiver's own clock: the newest `clock_ms` that the sender has heard, plus its patience.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Packet<'a> {
    /// First, from the node that dialled: the address that it advertises.
    Hello {
        address: &'a str,
    },
    /// Shows that the sender is running, and how many bytes it has read.
    Beat {
        clock_ms: u64,
        received: u64,
    },
    Open {
        stream: StreamId,
        expires_ms: u64,
        client: Address,
        join: &'a [u8],
        privilege: Privilege,
    },
    /// Comes before the stream's first record.
    Accepted {
        stream: StreamId,
        lane: LaneNumber,
    },
    Refused {
        stream: StreamId,
        refusal: &'a [u8],
    },
    /// One tick's [`ToOwner`] records.
    ToOwner {
        lane: LaneNumber,
        records: &'a [u8],
    },
    /// One tick's [`ToEdge`] records.
    ToEdge {
        lane: LaneNumber,
        records: &'a [u8],
    },
    Question {
        number: u64,
        expires_ms: u64,
        question: PeerQuestion,
    },
    /// It is empty if the question had expired, or needs a database that the node has lost.
    Answer {
        number: u64,
        json: &'a [u8],
    },
    /// A piece of a handover, which the receiver keeps for [`PeerQuestion::HandOver`].
    Piece {
        is_first: bool,
        bytes: &'a [u8],
    },
}

/// A question from another node. All but `Console` come from a node that has lost the database.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum PeerQuestion {
    /// A question of the console's, as JSON.
    Console(Vec<u8>),
    /// Gives a `Location`.
    Locate(RoomCode),
    /// Keep this node's lease from running out. Gives a `HandoverAnswer`.
    HoldLease { node: i64 },
    /// Store the pieces that were sent, and end the lease. Gives a `HandoverAnswer`.
    HandOver,
}

impl Packet<'_> {
    /// The packet behind its length, as it is written to a link.
    pub(crate) fn framed(&self) -> Vec<u8> {
        let mut bytes = vec![0; size_of::<u32>()];
        append(self, &mut bytes);
        let length = (bytes.len() - size_of::<u32>()) as u32;
        bytes[..size_of::<u32>()].copy_from_slice(&length.to_be_bytes());
        bytes
    }
}

/// What the edge vouches for, beyond an ordinary join.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Privilege {
    None,
    /// The edge is drained, so quick play may open a room on the owner.
    OpenRoom,
    /// The client has shown the console's token, and watches.
    Operator,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToOwner<'a> {
    Message {
        stream: StreamId,
        bytes: &'a [u8],
    },
    /// The client has fallen behind, or has caught up. The owner skips batches for it meanwhile.
    Behind {
        stream: StreamId,
        is_behind: bool,
    },
    /// `deliberate` if the client closed its connection in good order.
    Closed {
        stream: StreamId,
        deliberate: bool,
    },
    /// The client has answered a ping, such as that of a [`ToEdge::Probe`].
    RoundTrip {
        stream: StreamId,
        ms: u16,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToEdge<'a> {
    /// The shared start of the messages that follow in this packet, so that a room's frame crosses the link only once.
    Body {
        is_binary: bool,
        bytes: &'a [u8],
    },
    /// A message for one client: the newest `Body`, followed by this tail.
    Send {
        stream: StreamId,
        tail: &'a [u8],
    },
    Close {
        stream: StreamId,
        refusal: Option<&'a [u8]>,
    },
    /// Has the client pinged, unless a ping is under way.
    Probe {
        stream: StreamId,
    },
}

pub(crate) fn append(item: &impl Serialize, out: &mut Vec<u8>) {
    postcard::to_io(item, out).expect("it is plain data");
}

/// Ends early at anything that cannot be read.
pub(crate) fn read_all<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || {
        let (item, rest) = postcard::take_from_bytes(bytes).ok()?;
        bytes = rest;
        Some(item)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fmt::Debug;

    fn holds<'a, T: Serialize + Deserialize<'a> + PartialEq + Debug>(items: &[T], bytes: &'a [u8]) {
        let mut written = Vec::new();
        items.iter().for_each(|item| append(item, &mut written));
        assert_eq!(written, bytes);
        assert_eq!(read_all::<T>(bytes).collect::<Vec<_>>(), items);
    }

    #[test]
    fn version_2_keeps_its_bytes() {
        assert_eq!(protocol(), "brickpong-link/2");
        let (stream, lane, bytes, expires_ms) = (300, 2, &b"ab"[..], 9);
        let client = "10.0.0.7".into();
        let relaying = [
            Packet::Hello { address: "h:1" },
            Packet::Beat { clock_ms: 5, received: 6 },
            Packet::Open { stream, expires_ms, client, join: bytes, privilege: Privilege::Operator },
            Packet::Accepted { stream, lane },
            Packet::Refused { stream, refusal: bytes },
            Packet::ToOwner { lane, records: bytes },
            Packet::ToEdge { lane, records: bytes },
        ];
        holds(&relaying, b"\0\x03h:1\x01\x05\x06\x02\xac\x02\x09\x01\0\x0a\0\0\x07\x02ab\x02\x03\xac\x02\x02\x04\xac\x02\x02ab\x05\x02\x02ab\x06\x02\x02ab");
        let asking = [
            Packet::Question { number: 1, expires_ms, question: PeerQuestion::HandOver },
            Packet::Answer { number: 1, json: bytes },
            Packet::Piece { is_first: true, bytes },
        ];
        holds(&asking, b"\x07\x01\x09\x03\x08\x01\x02ab\x09\x01\x02ab");
        let questions = [
            PeerQuestion::Console(bytes.to_vec()),
            PeerQuestion::Locate("BCDFGH".parse().unwrap()),
            PeerQuestion::HoldLease { node: 4 },
        ];
        holds(&questions, b"\0\x02ab\x01\x06BCDFGH\x02\x08");
        let up = [
            ToOwner::Message { stream, bytes },
            ToOwner::Behind { stream, is_behind: true },
            ToOwner::Closed { stream, deliberate: false },
            ToOwner::RoundTrip { stream, ms: 9 },
        ];
        holds(&up, b"\0\xac\x02\x02ab\x01\xac\x02\x01\x02\xac\x02\0\x03\xac\x02\x09");
        let down = [
            ToEdge::Body { is_binary: true, bytes },
            ToEdge::Send { stream, tail: bytes },
            ToEdge::Close { stream, refusal: Some(bytes) },
            ToEdge::Probe { stream },
        ];
        holds(&down, b"\0\x01\x02ab\x01\xac\x02\x02ab\x02\xac\x02\x01\x02ab\x03\xac\x02");
    }
}
