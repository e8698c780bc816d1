//! What an attempt at the daily board scores.

use brickpong_protocol::{GameOver, PlayerId};

/// An attempt that started. Only a player's first of a day gets into the table.
pub struct Attempt<'a> {
    pub player: PlayerId,
    pub name: &'a str,
    pub score: i32,
}

/// `None` if no tick was played, and for a bot. Someone who leaves has the points that they left with, so leaving is no rehearsal.
pub fn attempt(result: &GameOver) -> Option<Attempt<'_>> {
    let stay = result.participants.first().filter(|stay| stay.to > stay.from && !stay.program)?;
    Some(Attempt { player: stay.player?, name: &stay.name, score: stay.grant.saturating_add(stay.points) })
}
