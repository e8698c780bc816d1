//! The version byte.

use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u8 = 3;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum RestoreError {
    #[error("it has format {0}, from a newer version of brickpong")]
    Newer(u8),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

pub(super) fn encode(form: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2048);
    bytes.push(VERSION);
    ciborium::into_writer(form, &mut bytes).expect("a saved room is plain data");
    bytes
}

pub(super) fn decode<V1: DeserializeOwned, V2: DeserializeOwned, Form: DeserializeOwned>(
    bytes: &[u8],
    from_v1: impl FnOnce(V1) -> V2,
    from_v2: impl FnOnce(V2) -> Result<Form, RestoreError>,
) -> Result<Form, RestoreError> {
    match bytes {
        [1, body @ ..] => from_v2(from_v1(postcard::from_bytes(body).map_err(damaged)?)),
        [2, body @ ..] => from_v2(postcard::from_bytes(body).map_err(damaged)?),
        [VERSION, body @ ..] => ciborium::from_reader(body).map_err(damaged),
        [version, ..] if *version > VERSION => Err(RestoreError::Newer(*version)),
        _ => Err(damaged("it has no version")),
    }
}

pub(super) fn damaged(cause: impl ToString) -> RestoreError {
    RestoreError::Damaged(cause.to_string())
}
