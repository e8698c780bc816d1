//! The envelope of a saved match: a format number, the state in postcard form, and a checksum of both.

use super::v1;
use super::validate::validate;
use crate::{Mode, World};
use std::sync::Arc;

const FORMAT: u8 = 1;

/// Why saved bytes cannot be resumed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    #[error("the match was saved in format {0}, and this version reads format {FORMAT}")]
    Format(u8),
    #[error("the saved match is damaged or cut short")]
    Damaged,
    #[error("the saved match does not fit its mode, in {0}")]
    Invalid(&'static str),
}

impl World {
    /// All of the state but the mode, which the caller keeps.
    pub fn save(&self) -> Vec<u8> {
        let mut bytes = self.encode();
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Equal for equal states, on every machine.
    pub fn hash(&self) -> u64 {
        checksum(&self.encode())
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let buffer = Vec::with_capacity(4 * self.state.grid.life.len() + 512);
        postcard::to_extend(&(FORMAT, v1::save(&self.state, &self.rules)), buffer)
            .expect("plain data can be encoded")
    }

    /// Resumes a saved match at its exact tick. Whatever the bytes, a world that this returns can be played.
    pub fn restore(mode: Arc<Mode>, bytes: &[u8]) -> Result<World, RestoreError> {
        let (body, sum) = bytes.split_last_chunk().ok_or(RestoreError::Damaged)?;
        let saved = match body.split_first() {
            Some((&FORMAT, saved)) if checksum(body) == u64::from_le_bytes(*sum) => saved,
            Some((&FORMAT, _)) | None => return Err(RestoreError::Damaged),
            Some((&format, _)) => return Err(RestoreError::Format(format)),
        };
        let Ok((saved, [])) = postcard::take_from_bytes(saved) else { return Err(RestoreError::Damaged) };
        let (state, rules) = v1::restore(saved);
        validate(&mode, &state)
            .and_then(|()| rules.validate(&mode, &state))
            .map_err(RestoreError::Invalid)?;
        Ok(World::assemble(mode, state, rules))
    }
}

/// FNV-1a.
pub(super) fn checksum(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |sum, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
