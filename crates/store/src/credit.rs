//! What a match counts for, and for whom. No IO.

use crate::stored::{ParticipantV1, RecordV1};
use brickpong_protocol::contest::ContestKind;
use std::collections::BTreeSet;

/// Matches of a lower tier are retired first. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    Abandoned = 0,
    /// No person with a key finished it.
    Guests = 1,
    Players = 2,
    /// This and the next are given when a result is counted, and each has a limit of its own.
    Ranked = 3,
    Tournament = 4,
}

/// One player's part in one match.
pub(crate) struct Credit<'a> {
    pub(crate) player: &'a str,
    /// The stay that speaks for them.
    pub(crate) stay: &'a ParticipantV1,
    pub(crate) finished: bool,
    pub(crate) won: bool,
    /// Summed over their stays in that stay's seat.
    pub(crate) points: i32,
    pub(crate) saves: u32,
    pub(crate) misses: u32,
    pub(crate) best_score: Option<i32>,
}

pub(crate) fn tier(record: &RecordV1) -> Tier {
    if is_abandoned(record) {
        Tier::Abandoned
    } else if record.participants.iter().any(|stay| stay.player.is_some() && !stay.left) {
        Tier::Players
    } else {
        Tier::Guests
    }
}

/// One for each key. A key that had two seats is credited with the better one.
pub(crate) fn credits(record: &RecordV1) -> impl Iterator<Item = Credit<'_>> {
    record.players().collect::<BTreeSet<_>>().into_iter().filter_map(|player| credit(record, player))
}

pub(crate) fn credit<'a>(record: &'a RecordV1, player: &'a str) -> Option<Credit<'a>> {
    let stays = || record.participants.iter().filter(move |stay| stay.player.as_deref() == Some(player));
    let finished = |stay: &ParticipantV1| match stay.correction {
        Some(correction) => correction.place.is_some(),
        None => !stay.left && !is_abandoned(record),
    };
    let won = |stay: &ParticipantV1| match stay.correction {
        Some(correction) => correction.place == Some(1),
        None => finished(stay) && record.winners.contains(&stay.seat) && !record.is_alone(stay.seat),
    };
    let stay = stays().max_by_key(|stay| (won(stay), finished(stay), stay.points))?;
    let in_seat = || stays().filter(|other| other.seat == stay.seat);
    Some(Credit {
        player,
        stay,
        finished: finished(stay),
        won: won(stay),
        points: in_seat().fold(0, |sum: i32, stay| sum.saturating_add(stay.points)),
        saves: in_seat().map(|stay| stay.saves).sum(),
        misses: in_seat().map(|stay| stay.misses).sum(),
        best_score: stays().filter_map(|stay| earned_score(record, stay)).max(),
    })
}

/// The seat's score, if this stay may have it as a best score. The daily board has a table of its own. A match that was
/// cut short gives none, and nor does a match of sides with no opponent, a board of a journey, or one whose seed
/// was chosen.
pub(crate) fn earned_score(record: &RecordV1, stay: &ParticipantV1) -> Option<i32> {
    // A program could feed points to a person, so nobody in its match has a best score.
    if record.participants.iter().any(|other| other.program) {
        return None;
    }
    let whole = stay.to_live().is_ok_and(|stay| stay.played_whole_match(record.ticks));
    let was_played_out = record.ticks > 0 && !is_abandoned(record) && record.cause != "forfeit";
    let lacked_a_side = record.sides.len() > 1 && record.is_alone(stay.seat);
    let is_comparable = was_played_out && !lacked_a_side && record.contest() != Some(ContestKind::Daily);
    (whole && !stay.forgotten && is_comparable && record.journey.is_none() && !record.has_chosen_seed)
        .then(|| stay.grant.saturating_add(stay.points))
}

/// The board's stars that this player keeps, one bit each. For the win they must have steered for half of the match.
/// The other feats are for those who played all of it, in a team of people.
pub(crate) fn stars(record: &RecordV1, player: &str) -> i64 {
    let own = || record.participants.iter().filter(|stay| stay.player.as_deref() == Some(player));
    let steered: u32 = own().map(|stay| stay.to.saturating_sub(stay.from).saturating_sub(stay.minded)).sum();
    let played_all = own().any(|stay| stay.to_live().is_ok_and(|stay| stay.played_whole_match(record.ticks)));
    let counted = if played_all && !record.participants.iter().any(|stay| stay.bot || stay.program) {
        usize::MAX
    } else {
        usize::from(steered >= record.ticks / 2)
    };
    let stars = record.journey.iter().flat_map(|board| &board.stars).take(counted);
    stars.enumerate().map(|(star, &is_earned)| i64::from(is_earned) << star).sum()
}

fn is_abandoned(record: &RecordV1) -> bool {
    record.cause == "abandoned"
}
