//! Why a client's message was not carried out.

use brickpong_protocol::{ErrorCode, Refusal, ServerMessage};

pub(super) enum Objection {
    /// Answered by an `error`. Clients of version 0.1 take every code as fatal but `bad_message`, `not_host` and
    /// `not_seated`, so no other may be given here.
    Refused(Refusal),
    /// The message is sound, but cannot be carried out now.
    Ignored(String),
    /// The same, but version 0.1 answered it with `bad_message`, and its clients still get that.
    Conflict(&'static str),
}

impl Objection {
    pub(super) fn into_message(self, can_queue: bool) -> ServerMessage {
        match self {
            Objection::Refused(refusal) => ServerMessage::Error(refusal),
            Objection::Ignored(reason) => ServerMessage::Ignored { reason },
            Objection::Conflict(reason) if can_queue => ServerMessage::Ignored { reason: reason.to_owned() },
            Objection::Conflict(cause) => ServerMessage::Error(Refusal::new(ErrorCode::BadMessage, cause)),
        }
    }

    pub(super) fn bad(cause: &str) -> Objection {
        Objection::Refused(Refusal::new(ErrorCode::BadMessage, cause))
    }

    pub(super) fn ignored(reason: &str) -> Objection {
        Objection::Ignored(reason.to_owned())
    }
}

impl From<Refusal> for Objection {
    fn from(refusal: Refusal) -> Objection {
        Objection::Refused(refusal)
    }
}
