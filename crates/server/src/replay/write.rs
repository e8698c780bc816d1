//! Making a replay.

use super::anonymize::anonymize;
use super::error::ReplayError;
use super::file::{self, Writer};
use super::header::HeaderV1;
use super::rerun::rerun;
use brickpong_driver::RecordedMatch;
use brickpong_protocol::{GameOver, binary};

/// All that [`make`] needs of a match. It is quick to get.
pub(crate) fn source(recorded: &RecordedMatch) -> Vec<u8> {
    file::write_source(&HeaderV1::of(recorded), &recorded.journal)
}

/// A replay file that names only the players whom `result` names. `input` is the match's [`source`], or an earlier
/// replay of it. It takes from milliseconds to seconds.
pub(crate) fn make(input: &[u8], result: &GameOver) -> Result<Vec<u8>, ReplayError> {
    let is_source = file::is_source(input);
    let (mut header, mut journal, mut batches) =
        if is_source { file::open_source(input) } else { file::open(input) }?;
    anonymize(&mut header, &mut journal, result)?;
    let mut writer = Writer::new(&header, &journal);
    if is_source {
        let mut frame = Vec::new();
        rerun(&header.setup()?, &journal, |batch| {
            frame.clear();
            binary::encode(batch, &mut frame);
            writer.part(&frame);
        })?;
    }
    while let Some(batch) = batches.next_part()? {
        writer.part(batch);
    }
    Ok(writer.finish())
}

#[cfg(test)]
pub(crate) fn write(recorded: &RecordedMatch) -> Result<Vec<u8>, ReplayError> {
    make(&source(recorded), &recorded.result)
}
