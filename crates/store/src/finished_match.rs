//! Matches and their replays, as the server and the store hand them to each other.

use brickpong_protocol::api::MatchRecord;

#[derive(Clone, Debug)]
pub struct FinishedMatch {
    pub record: MatchRecord,
    /// Whether the match is listed and counts for best scores.
    pub public: bool,
    /// A hash of the address whose share of the history the match counts against.
    pub source: Option<u16>,
    /// What the replay is made from. It comes back in a [`ReplayJob`].
    pub replay_source: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Replay {
    Ready(Vec<u8>),
    Pending(Box<ReplayJob>),
}

/// A replay to be made. It may name only the people whom `record` names.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplayJob {
    pub record: MatchRecord,
    /// The match's `replay_source`, or else the replay as it was before a player was forgotten.
    pub input: Vec<u8>,
    pub(crate) record_json: String,
}

/// The outcome of a [`ReplayJob`]. It is not saved if the match's record has changed since.
#[derive(Debug)]
pub struct MadeReplay {
    pub(crate) id: String,
    pub(crate) record_json: String,
    pub(crate) file: Vec<u8>,
}

impl ReplayJob {
    /// An empty `file` leaves the match without a replay.
    pub fn done(self, file: Vec<u8>) -> MadeReplay {
        MadeReplay { id: self.record.result.id, record_json: self.record_json, file }
    }
}
