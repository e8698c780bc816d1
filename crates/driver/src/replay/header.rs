//! The first part of a replay, as `docs/reference/wire-formats.md` gives it, and why a replay cannot be
//! read or verified.

use crate::{DamagedJournal, Entry, Journal, RecordedMatch};
use brickpong_protocol::{GameOver, Seat, Strength, Tick};
use brickpong_sim::{Mode, PHYSICS_HZ, SIM_VERSION, SIM_VERSIONS, Setup};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;

/// No field is ever removed or changed, and a new one has a default. What is copied from the protocol's messages
/// stays the JSON that it was, so a header is read and rewritten whole whatever those messages have gained since.
#[derive(Serialize, Deserialize)]
pub(super) struct HeaderV1 {
    physics_hz: u16,
    arena: Value,
    rules: Value,
    pub(super) result: Value,
    pub(super) roster: Vec<RosterEntry>,
    pub(super) sim_version: u32,
    mode: String,
    /// Text, because JavaScript's numbers cannot hold every seed.
    pub(super) seed: String,
    pub(super) start: Tick,
    pub(super) hash: String,
}

/// The types of its fields are closed ones.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct RosterEntry {
    pub(super) tick: Tick,
    pub(super) seat: Seat,
    pub(super) name: String,
    pub(super) bot: Option<Strength>,
}

impl HeaderV1 {
    pub(super) fn of(recorded: &RecordedMatch) -> HeaderV1 {
        let Setup { mode, physics_hz, seed, start, sim_version, .. } = &recorded.setup;
        HeaderV1 {
            physics_hz: *physics_hz,
            arena: json!(mode.arena()),
            rules: json!(mode.rules_sheet(*physics_hz)),
            result: json!(recorded.result),
            roster: roster(&recorded.journal),
            sim_version: *sim_version,
            mode: mode.contents().to_owned(),
            seed: seed.to_string(),
            start: *start,
            hash: format!("{:016x}", recorded.hash),
        }
    }

    /// What the match was played with.
    pub(super) fn setup(&self) -> Result<Setup, ReplayError> {
        if !SIM_VERSIONS.contains(&self.sim_version) {
            return Err(ReplayError::OtherSimulation(self.sim_version));
        }
        if !PHYSICS_HZ.contains(&self.physics_hz) {
            return Err(ReplayError::damaged("its tick rate is out of range"));
        }
        let mode = Arc::new(Mode::from_contents(&self.mode).map_err(ReplayError::damaged)?);
        let seed = self.seed.parse().map_err(|_| ReplayError::damaged("its seed is not a number"))?;
        let mut setup = Setup::new(mode, self.physics_hz, seed, self.start);
        setup.sim_version = self.sim_version;
        Ok(setup)
    }

    pub(super) fn game_over(&self) -> Result<GameOver, ReplayError> {
        GameOver::deserialize(&self.result).map_err(ReplayError::damaged)
    }
}

pub(super) fn roster(journal: &Journal) -> Vec<RosterEntry> {
    let entries = journal.entries().filter_map(|(tick, entry)| match entry {
        Entry::Name { seat, name, bot } => {
            Some(RosterEntry { tick, seat, name: name.to_owned(), bot: bot.map(Strength::nearest_name) })
        }
        Entry::Command(_) | Entry::State(_) => None,
    });
    entries.collect()
}

/// Why a replay does not verify.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    #[error("it is not a brickpong replay")]
    NotAReplay,
    #[error("it has format {0}, from a newer version of brickpong")]
    NewerFormat(u8),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error(
        "simulation version {0} made it, and this brickpong has versions 1 to {SIM_VERSION}. It still plays in the \
         browser, but only a later brickpong can verify it"
    )]
    OtherSimulation(u32),
    #[error("played again, the match does not give the recorded {0}")]
    Mismatch(&'static str),
}

impl ReplayError {
    pub(super) fn damaged(cause: impl ToString) -> ReplayError {
        ReplayError::Damaged(cause.to_string())
    }
}

impl From<DamagedJournal> for ReplayError {
    fn from(cause: DamagedJournal) -> ReplayError {
        ReplayError::damaged(cause)
    }
}
