//! From a socket to its room.

use crate::game::RoomConnection;
use crate::socket::{CloseReason, Socket};
use brickpong_protocol::{ClientMessage, ErrorCode, Refusal};
use serde::de::DeserializeOwned;

/// Hands the room each message, until the connection ends.
pub(crate) async fn forward(
    socket: &mut Socket,
    room: RoomConnection,
    decode: fn(&[u8]) -> Result<ClientMessage, Refusal>,
) -> CloseReason {
    loop {
        match socket.next().await.map(|message| decode(&message)) {
            Ok(Ok(message)) => room.send(message),
            Ok(Err(refusal)) => socket.outbox.warn(refusal),
            Err(reason) => {
                room.end(reason == CloseReason::Closed { normally: true });
                return reason;
            }
        }
    }
}

pub(crate) fn decode<T: DeserializeOwned>(message: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(message).map_err(|cause| {
        Refusal::new(ErrorCode::BadMessage, format!("That message cannot be read: {cause}."))
    })
}
