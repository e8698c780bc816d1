//! Checking a replay against its own journal.

use super::error::ReplayError;
use super::file;
use super::header::roster;
use super::rerun::rerun;
use brickpong_protocol::{GameOver, binary};

/// Plays a replay file through again from its causes, and gives its result if all that it records follows
/// from them.
pub fn verify_replay(file: &[u8]) -> Result<GameOver, ReplayError> {
    let (header, journal, mut recorded) = file::open(file)?;
    let (setup, result) = (header.setup()?, header.game_over()?);
    let mut same_stream = Ok(true);
    let world = rerun(&setup, &journal, |batch| {
        if same_stream == Ok(true) {
            let is_same = |frame: &[u8]| binary::decode(frame).as_ref() == Ok(batch);
            same_stream = recorded.next_part().map(|frame| frame.is_some_and(is_same));
        }
    })?;
    let checks = [
        ("result", world.outcome().as_ref() == Some(&result.outcome)),
        ("hash", format!("{:016x}", world.hash()) == header.hash),
        ("updates", same_stream? && recorded.next_part()?.is_none()),
        ("roster", roster(&journal) == header.roster),
    ];
    match checks.into_iter().find(|(_, same)| !same) {
        Some((part, _)) => Err(ReplayError::Mismatch(part)),
        None => Ok(result),
    }
}
