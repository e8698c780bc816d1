//! The version byte.

use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u8 = 2;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum RestoreError {
    #[error("it has format {0}, from a newer version of brickpong")]
    Newer(u8),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

pub(super) fn encode(newest: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(1536);
    bytes.push(VERSION);
    postcard::to_extend(newest, bytes).expect("a saved room is plain data")
}

pub(super) fn decode<V1: DeserializeOwned, V2: DeserializeOwned>(
    bytes: &[u8],
    upgrade: impl FnOnce(V1) -> V2,
) -> Result<V2, RestoreError> {
    match bytes {
        [1, body @ ..] => postcard::from_bytes(body).map(upgrade).map_err(damaged),
        [VERSION, body @ ..] => postcard::from_bytes(body).map_err(damaged),
        [version, ..] if *version > VERSION => Err(RestoreError::Newer(*version)),
        _ => Err(damaged("it has no version")),
    }
}

pub(super) fn damaged(cause: impl ToString) -> RestoreError {
    RestoreError::Damaged(cause.to_string())
}
