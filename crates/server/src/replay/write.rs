//! Making a replay.

use super::error::ReplayError;
use super::file::{self, Header, RosterEntry};
use super::rerun::rerun;
use crate::room::{Entry, Journal, RecordedMatch};
use brickpong_protocol::binary;
use brickpong_sim::{SIM_VERSION, Setup};

/// The replay file of a match.
pub(crate) fn write(play: &RecordedMatch) -> Result<Vec<u8>, ReplayError> {
    let Setup { mode, physics_hz, seed, start, .. } = &play.setup;
    let header = Header {
        physics_hz: *physics_hz,
        arena: mode.arena(),
        rules: mode.rules_sheet(*physics_hz),
        result: play.result.clone(),
        roster: roster(&play.journal),
        sim_version: SIM_VERSION,
        mode: mode.contents().to_owned(),
        seed: seed.to_string(),
        start: *start,
        hash: format!("{:016x}", play.hash),
    };
    let mut writer = file::Writer::new(&header, play.journal.bytes());
    let mut frame = Vec::new();
    rerun(&play.setup, &play.journal, |batch| {
        frame.clear();
        binary::encode(batch, &mut frame);
        writer.part(&frame);
    })?;
    Ok(writer.finish())
}

pub(super) fn roster(journal: &Journal) -> Vec<RosterEntry> {
    let entries = journal.entries().filter_map(|(tick, cause)| match cause {
        Entry::Name { seat, name, bot } => Some(RosterEntry { tick, seat, name: name.to_owned(), bot }),
        _ => None,
    });
    entries.collect()
}
