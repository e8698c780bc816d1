//! The envelope of a saved match: a format number, a body in postcard form, and a checksum of both.
//!
//! | format | body |
//! |---|---|
//! | 1 | The state, as `v1` lays it out. The match is of simulation version 1. |
//! | 2 | The simulation version, and then the same. |
//! | 3 | The simulation version, the same, and then what `v3` adds. |
//!
//! A hash covers these bytes and replays record it, so a state is always saved in the oldest format that holds it.

use super::v1;
use super::v3::Additions;
use super::validate::validate;
use crate::version::Version;
use crate::{Mode, SIM_VERSION, World};
use std::sync::Arc;

const NEWEST_FORMAT: u8 = 3;

/// Why saved bytes cannot be resumed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RestoreError {
    #[error("the match was saved in format {0}, and this version reads formats 1 to {NEWEST_FORMAT}")]
    Format(u8),
    #[error("the saved match is damaged or cut short")]
    Damaged,
    #[error("the saved match does not fit its mode, in {0}")]
    Invalid(&'static str),
    #[error("the match needs simulation version {0}, and the newest here is {SIM_VERSION}")]
    Simulation(u32),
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
        let saved = v1::save(&self.state, &self.rules);
        let additions = Additions::of(&self.state, &self.rules);
        let encoded = match self.state.version {
            _ if additions != Additions::default() => {
                postcard::to_extend(&(3u8, self.sim_version(), saved, additions), buffer)
            }
            Version::V1 => postcard::to_extend(&(1u8, saved), buffer),
            Version::V2 => postcard::to_extend(&(2u8, self.sim_version(), saved), buffer),
        };
        encoded.expect("plain data can be encoded")
    }

    /// Resumes a saved match at its exact tick, by the simulation version that it began with.
    /// Whatever the bytes, a world that this returns can be played.
    pub fn restore(mode: Arc<Mode>, bytes: &[u8]) -> Result<World, RestoreError> {
        let (format, version, body) = open(bytes)?;
        let (saved, rest) = postcard::take_from_bytes(body).map_err(|_| RestoreError::Damaged)?;
        let additions =
            if format < 3 { Ok((Additions::default(), rest)) } else { postcard::take_from_bytes(rest) };
        let Ok((additions, [])) = additions else { return Err(RestoreError::Damaged) };
        let (mut state, mut rules) = v1::restore(saved, version);
        additions.restore(&mut state, &mut rules).ok_or(RestoreError::Damaged)?;
        validate(&mode, &state)
            .and_then(|()| rules.validate(&mode, &state))
            .map_err(RestoreError::Invalid)?;
        Ok(World::assemble(mode, state, rules))
    }
}

/// Checks the envelope, and gives its format, the match's version and its encoded state.
fn open(bytes: &[u8]) -> Result<(u8, Version, &[u8]), RestoreError> {
    let (contents, sum) = bytes.split_last_chunk().ok_or(RestoreError::Damaged)?;
    let (&format, body) = contents.split_first().ok_or(RestoreError::Damaged)?;
    let (number, state) = match format {
        1..=NEWEST_FORMAT if checksum(contents) != u64::from_le_bytes(*sum) => {
            return Err(RestoreError::Damaged);
        }
        1 => (1, body),
        2 | 3 => postcard::take_from_bytes(body).map_err(|_| RestoreError::Damaged)?,
        _ => return Err(RestoreError::Format(format)),
    };
    Ok((format, Version::numbered(number).ok_or(RestoreError::Simulation(number))?, state))
}

/// FNV-1a.
pub(super) fn checksum(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |sum, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
