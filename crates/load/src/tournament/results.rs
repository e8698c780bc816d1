//! What one match gives each person at its table.

use brickpong_protocol::{EndCause, GameOver, PlayerId, Seat};

/// How one person did in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Placing {
    pub(super) player: PlayerId,
    /// Among the people at the table. `None` for a forfeit.
    pub(super) place: Option<u8>,
    pub(super) score: i32,
}

/// In the order of `players`.
pub(super) fn placings(players: &[PlayerId], played: &GameOver) -> Vec<Placing> {
    let finishes: Vec<_> = players.iter().map(|player| finish(*player, played)).collect();
    let ahead_of = |rank| finishes.iter().flatten().filter(|(other, _)| *other < rank).count() as u8;
    let placing = |(&player, finish): (&PlayerId, &Option<(u8, i32)>)| Placing {
        player,
        place: finish.map(|(rank, _)| 1 + ahead_of(rank)),
        score: finish.map_or(0, |(_, score)| score),
    };
    players.iter().zip(&finishes).map(placing).collect()
}

/// The people of each side, if the mode names any.
pub(super) fn sides(played: &GameOver) -> Vec<Vec<PlayerId>> {
    let people = |seats: &Vec<Seat>| {
        let stays = played.participants.iter().filter(|stay| seats.contains(&stay.seat) && !stay.left);
        stays.filter_map(|stay| stay.player).collect()
    };
    played.outcome.sides.iter().map(people).collect()
}

/// The rank and score of someone who was there at the end, and steered for at least half of the match, or for any
/// of one that ended by forfeit.
fn finish(player: PlayerId, played: &GameOver) -> Option<(u8, i32)> {
    let stay = played.participants.iter().find(|stay| stay.player == Some(player) && !stay.left)?;
    let (seat, outcome) = (stay.seat.index(), &played.outcome);
    let was_cut_short = outcome.cause == EndCause::Forfeit && stay.minded < outcome.ticks;
    (was_cut_short || stay.minded <= outcome.ticks / 2)
        .then_some((outcome.stats[seat]?.rank, outcome.scores[seat]))
}

/// A point for each person beaten and half for a tie, scaled up at a short table.
pub(super) fn swiss_points(own: &Placing, table: &[Placing], table_size: u8) -> f64 {
    let Some(place) = own.place else { return 0.0 };
    let against = |other: &Placing| match other.place {
        Some(theirs) if theirs < place => 0.0,
        Some(theirs) if theirs == place => 0.5,
        _ => 1.0,
    };
    let won: f64 = table.iter().filter(|other| other.player != own.player).map(against).sum();
    won * (f64::from(table_size) - 1.0) / (table.len() as f64 - 1.0)
}
