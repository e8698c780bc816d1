//! The link's format, in postcard. Two versions speak it during an upgrade, so a change needs a new [`PROTOCOL`].

use serde::{Deserialize, Serialize};
use std::net::IpAddr;

/// The `Upgrade` header that asks for a link.
pub(crate) const PROTOCOL: &str = "brickpong-link/1";

/// Chosen by the edge, and never used again on that link.
pub(crate) type StreamId = u64;
pub(crate) type LaneNumber = u16;

/// Each follows its length, as four bytes with the highest first. A join or a refusal is its JSON.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Packet<'a> {
    /// First, from the node that dialled: the address that it advertises.
    Hello {
        address: &'a str,
    },
    /// Shows that the sender is running.
    Beat,
    Open {
        stream: StreamId,
        client: IpAddr,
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
    /// From the console of one node to the other, as JSON.
    Question {
        number: u64,
        json: &'a [u8],
    },
    Answer {
        number: u64,
        json: &'a [u8],
    },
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
    /// The answer to a [`ToEdge::Probe`].
    RoundTrip {
        stream: StreamId,
        ms: u16,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToEdge<'a> {
    /// The start of the messages that follow it in this packet. So a room's frame crosses once.
    Body {
        is_binary: bool,
        bytes: &'a [u8],
    },
    /// A message: the newest body, and then this.
    Send {
        stream: StreamId,
        tail: &'a [u8],
    },
    Close {
        stream: StreamId,
        refusal: Option<&'a [u8]>,
    },
    /// Asks for the client's newest round trip, and has it pinged for the next.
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
    fn version_1_keeps_its_bytes() {
        let (stream, lane, bytes) = (300, 2, &b"ab"[..]);
        let packets = [
            Packet::Hello { address: "h:1" },
            Packet::Beat,
            Packet::Open {
                stream,
                client: [10, 0, 0, 7].into(),
                join: bytes,
                privilege: Privilege::Operator,
            },
            Packet::Accepted { stream, lane },
            Packet::Refused { stream, refusal: bytes },
            Packet::ToOwner { lane, records: bytes },
            Packet::ToEdge { lane, records: bytes },
            Packet::Question { number: 1, json: bytes },
            Packet::Answer { number: 1, json: bytes },
        ];
        holds(&packets, b"\0\x03h:1\x01\x02\xac\x02\0\x0a\0\0\x07\x02ab\x02\x03\xac\x02\x02\x04\xac\x02\x02ab\x05\x02\x02ab\x06\x02\x02ab\x07\x01\x02ab\x08\x01\x02ab");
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
