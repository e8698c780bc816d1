//! Stores a player's id as its 12 bytes, which is half the size of its usual text.

use brickpong_protocol::PlayerId;
use serde::{Deserializer, Serializer};

pub fn serialize<S: Serializer>(player: &Option<PlayerId>, to: S) -> Result<S::Ok, S::Error> {
    serde_bytes::serialize(&player.map(<[u8; 12]>::from), to)
}

pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<PlayerId>, D::Error> {
    let bytes: Option<[u8; 12]> = serde_bytes::deserialize(from)?;
    Ok(bytes.map(PlayerId::from))
}
