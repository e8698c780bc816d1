//! Taking forgotten players and reset names out of a replay. No name bears on the simulation, so it still verifies.

use super::header::{HeaderV1, ReplayError, roster};
use crate::{Entry, Journal};
use brickpong_protocol::admin::imposed_name;
use brickpong_protocol::{GameOver, Participant, SEATS, Tick};
use brickpong_sim::Command;
use serde_json::json;

/// A stay is a forgotten player's if the header gives it a player and `result` does not. It gets `result`'s name
/// throughout, as does one whose name was reset.
pub(super) fn anonymize(
    header: &mut HeaderV1,
    journal: &mut Journal,
    result: &GameOver,
) -> Result<(), ReplayError> {
    let before = header.game_over()?.participants;
    let forgotten: Vec<(&Participant, &str)> = (before.iter().zip(&result.participants))
        .filter(|(before, now)| {
            before.player.is_some() && now.player.is_none() || now.name == imposed_name(now.player)
        })
        .map(|(before, now)| (before, now.name.as_str()))
        .collect();
    if forgotten.is_empty() {
        return Ok(());
    }
    let start = header.start;
    let mut rewritten = Journal::new(start);
    // For each seat that is taken: the name that replaces its occupant's, if any does.
    let mut seats: [Option<Option<&str>>; SEATS] = Default::default();
    for (tick, mut entry) in journal.entries() {
        match &mut entry {
            Entry::Command(Command::Leave { seat }) => seats[seat.index()] = None,
            Entry::Name { seat, name, bot: None } => {
                let theirs = || {
                    forgotten.iter().find(|(stay, _)| stay.seat == *seat && begins(stay, start, tick, name))
                };
                let replacement = *seats[seat.index()].get_or_insert_with(|| theirs().map(|(_, name)| *name));
                *name = replacement.unwrap_or(name);
            }
            _ => {}
        }
        rewritten.record(tick, &entry);
    }
    (header.result, header.roster) = (json!(result), roster(&rewritten));
    *journal = rewritten;
    Ok(())
}

/// Whether a seat's first name since it was last left is this stay's. A journal may begin in the middle of a stay,
/// and at the tick on which one stay ends the next may begin.
fn begins(stay: &Participant, start: Tick, tick: Tick, name: &str) -> bool {
    let (played, from, to) = (tick - start, i64::from(stay.from), i64::from(stay.to));
    (from..to).contains(&played) || (played == to && name == stay.name)
}
