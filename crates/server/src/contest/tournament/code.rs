//! A tournament's code, which is read as a room's is.

use brickpong_protocol::{ErrorCode, Refusal, RoomCode};

pub(crate) fn parse_code(typed: &str) -> Result<RoomCode, Refusal> {
    typed.parse().map_err(|_| Refusal::new(ErrorCode::NotFound, "A tournament's code is 6 letters."))
}

pub(super) fn no_such_tournament(code: RoomCode) -> Refusal {
    Refusal::new(ErrorCode::NotFound, format!("No tournament has the code {code}."))
}
