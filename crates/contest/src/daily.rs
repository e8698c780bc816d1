//! Which attempts at the daily board count.

use brickpong_protocol::{GameOver, PlayerId};

/// A finished attempt. Only a player's first of a day gets into the table.
pub struct Attempt<'a> {
    pub player: PlayerId,
    pub name: &'a str,
    pub score: i32,
}

/// `None` if the player left, or let a bot steer for too long.
pub fn attempt(result: &GameOver) -> Option<Attempt<'_>> {
    let stay = result.participants.first().filter(|stay| stay.played_whole_match(result.outcome.ticks))?;
    Some(Attempt { player: stay.player?, name: &stay.name, score: result.outcome.scores[stay.seat.index()] })
}
