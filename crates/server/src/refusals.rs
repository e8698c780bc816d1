//! Refusals that more than one layer gives.

use brickpong_protocol::{ErrorCode, Refusal, RoomCode};
use brickpong_sim::ModeFaults;
use brickpong_store::StoreError;

pub(crate) const PAUSED_FOR_ONE: &str =
    "This room's one player has paused the match. Try again when it goes on.";

pub(crate) const NAME_IS_LOCKED: &str =
    "An operator has reset your name, and you cannot have that one for now.";

pub(crate) fn restarting() -> Refusal {
    Refusal::new(ErrorCode::Restarting, "The server is restarting. Try again in a moment.")
}

pub(crate) fn drained() -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "This server is drained, and opens no room. Try again.")
}

pub(crate) fn no_such_room(code: RoomCode) -> Refusal {
    Refusal::new(ErrorCode::RoomNotFound, format!("No room has the code {code}. It may have closed."))
}

pub(crate) fn owner_is_silent() -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "The room's server has stopped answering. Join again.")
}

pub(crate) fn no_such_tournament(code: RoomCode) -> Refusal {
    Refusal::new(ErrorCode::NotFound, format!("No tournament has the code {code}."))
}

/// Why the database is away is logged, and not told. Damage is told, since trying again would not help.
pub(crate) fn no_database(cause: StoreError) -> Refusal {
    if let StoreError::Damaged(_) = cause {
        return Refusal::new(ErrorCode::Damaged, format!("{cause}."));
    }
    tracing::debug!(%cause, "a request to the database failed");
    Refusal::new(ErrorCode::Unavailable, "The database is out of reach. Try again in a moment.")
}

pub(crate) fn unreadable_mode(faults: ModeFaults) -> Refusal {
    Refusal::new(ErrorCode::Unavailable, format!("This server cannot read that mode: {faults}"))
}

pub(crate) fn own_fault() -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "The server met a fault of its own.")
}

/// Clients are shown a level only where the bots adapt, so none may be asked for.
pub(crate) const NAMED_STRENGTHS: &str = "A bot's strength is easy, normal or hard.";
