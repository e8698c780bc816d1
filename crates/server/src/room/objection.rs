//! Why a client's message was not carried out.

use brickpong_protocol::{ErrorCode, Refusal, ServerMessage};

pub(super) enum Objection {
    /// Answered by an `error`. Clients take every code as fatal but `bad_message`, `not_host` and `not_seated`, so no
    /// other may be given here.
    Refused(Refusal),
    /// The message is sound, but cannot be carried out now.
    Ignored(String),
}

impl Objection {
    pub(super) fn into_message(self) -> ServerMessage {
        match self {
            Objection::Refused(refusal) => ServerMessage::Error(refusal),
            Objection::Ignored(reason) => ServerMessage::Ignored { reason },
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
