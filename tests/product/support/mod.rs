//! Starting servers, and waiting for things to happen.

pub(crate) mod continuity;
mod raw;
mod server;
mod waiting;

pub(crate) use raw::RawConnection;
pub(crate) use server::{Server, brickpong};
pub(crate) use waiting::{Expect, eventually, patiently, until};

use brickpong_client::{Client, Error};
use brickpong_protocol::api::NewRoom;
use brickpong_protocol::{ClientMessage, ErrorCode, Join, Phase, RoomCode};
use futures_util::future::join_all;
use std::fmt::Debug;

/// A `join` for this room.
pub(crate) fn join(code: RoomCode, name: &str) -> Join {
    let mut join = Join::new(name);
    join.room = Some(code.to_string());
    join
}

pub(crate) fn spectate(code: RoomCode) -> Join {
    let mut join = join(code, "");
    join.spectate = true;
    join
}

pub(crate) fn new_room(mode: &str, public: bool) -> NewRoom {
    NewRoom { mode: Some(mode.to_owned()), public: Some(public), ..NewRoom::default() }
}

/// The code with which the server refused.
pub(crate) fn refusal<T: Debug>(outcome: Result<T, Error>) -> ErrorCode {
    let error = outcome.unwrap_err();
    error.refusal().unwrap_or_else(|| panic!("not a refusal: {error}")).code
}

/// Readies them all, and waits until each has heard that the match is running.
pub(crate) async fn start_match(players: &mut [Client]) {
    for player in &mut *players {
        player.send(&ClientMessage::Ready).await.unwrap();
    }
    join_all(players.iter_mut().map(|player| player.phase(Phase::Playing))).await;
}
