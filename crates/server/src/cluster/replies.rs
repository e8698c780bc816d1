//! What one node answers another, as JSON. Two versions exchange these during an upgrade, so none ever changes.

use brickpong_store::{HandoverAnswer, Location};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoomReply {
    Nowhere,
    /// On the node that answers.
    Here,
    Node(String),
    Moving,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum HandoverReply {
    Accepted,
    TooSoon,
    TooLate,
}

impl From<Location> for RoomReply {
    fn from(location: Location) -> RoomReply {
        match location {
            Location::Nowhere => RoomReply::Nowhere,
            Location::Here => RoomReply::Here,
            Location::Node(node) => RoomReply::Node(node),
            Location::Moving => RoomReply::Moving,
        }
    }
}

impl RoomReply {
    /// As the node that asked `peer` sees it.
    pub(super) fn seen_from_afar(self, peer: &str) -> Location {
        match self {
            RoomReply::Nowhere => Location::Nowhere,
            RoomReply::Here => Location::Node(peer.to_owned()),
            RoomReply::Node(node) => Location::Node(node),
            RoomReply::Moving => Location::Moving,
        }
    }
}

impl From<HandoverAnswer> for HandoverReply {
    fn from(answer: HandoverAnswer) -> HandoverReply {
        match answer {
            HandoverAnswer::Accepted => HandoverReply::Accepted,
            HandoverAnswer::TooSoon => HandoverReply::TooSoon,
            HandoverAnswer::TooLate => HandoverReply::TooLate,
        }
    }
}

impl From<HandoverReply> for HandoverAnswer {
    fn from(reply: HandoverReply) -> HandoverAnswer {
        match reply {
            HandoverReply::Accepted => HandoverAnswer::Accepted,
            HandoverReply::TooSoon => HandoverAnswer::TooSoon,
            HandoverReply::TooLate => HandoverAnswer::TooLate,
        }
    }
}
