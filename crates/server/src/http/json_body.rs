//! A request's body, as JSON.

use super::failure::Failure;
use brickpong_protocol::ErrorCode;
use serde::de::DeserializeOwned;

/// The content type is not checked, and no body at all counts as `{}`, so that plain `curl` works.
pub(super) fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    let unreadable =
        |cause: String| Failure::new(ErrorCode::BadMessage, format!("The body cannot be read: {cause}."));
    let json: &[u8] = match body.trim_ascii() {
        [] => b"{}",
        // serde would take an array for a struct's fields in order.
        [b'[', ..] => return Err(unreadable("it must be an object".into())),
        json => json,
    };
    serde_json::from_slice(json).map_err(|cause| unreadable(cause.to_string()))
}
