//! Reading a client's JSON.

use brickpong_protocol::{ClientMessage, ErrorCode, Refusal};
use serde::de::DeserializeOwned;

pub(crate) fn decode<T: DeserializeOwned>(message: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(message).map_err(|cause| {
        Refusal::new(ErrorCode::BadMessage, format!("That message cannot be read: {cause}."))
    })
}

/// Nearly all messages are inputs. To find a message's type, serde would first copy all its fields to the heap.
pub(crate) fn decode_client_message(message: &[u8]) -> Result<ClientMessage, Refusal> {
    if message.starts_with(br#"{"type":"input","#)
        && let Ok(input) = serde_json::from_slice(message)
    {
        return Ok(ClientMessage::Input(input));
    }
    decode(message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_way_gives_what_the_long_way_does() {
        for rest in
            [r#""seq":7,"target":12.5,"tick":9}"#, r#""direction":-1,"later":[1]}"#, r#""seq":-1}"#, "}"]
        {
            let message = format!(r#"{{"type":"input",{rest}"#);
            assert_eq!(decode_client_message(message.as_bytes()), decode(message.as_bytes()), "{message}");
        }
    }
}
