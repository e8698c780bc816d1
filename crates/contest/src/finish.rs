//! How the people in a booked match finished.

use brickpong_protocol::{EndCause, GameOver, PlayerId};
use serde::{Deserialize, Serialize};

/// One person's result. The default is a no-show's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finish {
    /// Among the people; 1 is first, and ties share a place. `None` for a forfeit.
    pub place: Option<u8>,
    pub score: i32,
    /// They took their seat, if only to leave it.
    pub came: bool,
    /// The match was decided before its first tick.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub walkover: bool,
    /// The number of the seat that they took.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<u8>,
    /// The number of that seat's side, if the mode names any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<u8>,
}

impl Finish {
    /// Sorts better finishes first, and a forfeit last.
    pub fn order(&self) -> u8 {
        self.place.unwrap_or(u8::MAX)
    }

    /// Whether the two earned their place together.
    pub(crate) fn is_partner_of(self, other: Finish) -> bool {
        self.side.is_some() && self.place.is_some() && (self.side, self.place) == (other.side, other.place)
    }
}

/// Gives a finish for each of `players`. Bots take no place. A person forfeits if they did not have the seat at the
/// end, or if a bot steered for them for more than half of the match. If a forfeit cut the match short, it is enough to
/// have steered at all, because half of such a match may be less than a reload takes.
pub fn finishes(result: &GameOver, players: &[PlayerId]) -> Vec<Finish> {
    let walkover = result.outcome.ticks == 0;
    let finish = |&player: &PlayerId| {
        let Some(stay) = result.participants.iter().rfind(|stay| stay.player == Some(player)) else {
            return Finish { walkover, ..Finish::default() };
        };
        let (cause, ticks) = (result.outcome.cause, result.outcome.ticks);
        let most_minded = if cause == EndCause::Forfeit { ticks.saturating_sub(1) } else { ticks / 2 };
        let has_played = !stay.left && stay.minded <= most_minded;
        let place = result.outcome.stats[stay.seat.index()].filter(|_| has_played).map(|stats| stats.rank);
        Finish {
            place,
            score: place.map_or(0, |_| result.outcome.scores[stay.seat.index()]),
            came: true,
            walkover,
            seat: Some(stay.seat.index() as u8),
            side: result
                .outcome
                .sides
                .iter()
                .position(|side| side.contains(&stay.seat))
                .map(|side| side as u8),
        }
    };
    renumbered(players.iter().map(finish).collect())
}

/// The same order, with each place one more than the number of people ahead.
pub(crate) fn renumbered(finishes: Vec<Finish>) -> Vec<Finish> {
    let ahead = |place| finishes.iter().filter(|other| other.order() < place).count() as u8;
    finishes
        .iter()
        .map(|&finish| Finish { place: finish.place.map(|place| 1 + ahead(place)), ..finish })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// A bot won, ahead of seats 1, 2 and 3. Player N had seat N, as `(left, minded)` says.
    fn places(cause: &str, stays: [(bool, u32); 3]) -> Vec<Option<u8>> {
        let players: Vec<PlayerId> = (1..=4).map(|number| [number; 12].into()).collect();
        let stays = (1..).zip(stays).zip(&players).map(|((seat, (left, minded)), player)| {
            json!({ "player": player, "name": "", "seat": seat, "bot": false, "points": 0, "left": left, "minded": minded })
        });
        let stats = [1, 2, 3, 3]
            .map(|rank| json!({ "rank": rank, "saves": 0, "goals": 0, "misses": 0, "bricks": 0 }));
        let result = json!({
            "id": "", "names": [null, null, null, null], "participants": Vec::from_iter(stays), "reason": "",
            "cause": cause, "scores": [9, 8, 7, 7], "winners": [0], "stats": stats, "ticks": 100,
        });
        finishes(&serde_json::from_value(result).unwrap(), &players)
            .iter()
            .map(|finish| finish.place)
            .collect()
    }

    #[test]
    fn a_bot_takes_no_place_and_a_no_show_has_none() {
        assert_eq!(places("time_up", [(false, 0); 3]), [Some(1), Some(2), Some(2), None]);
    }

    #[test]
    fn leaving_forfeits_and_so_does_letting_a_bot_play_most_of_the_match() {
        assert_eq!(places("time_up", [(true, 0), (false, 51), (false, 50)]), [None, None, Some(1), None]);
    }

    #[test]
    fn a_reload_does_not_forfeit_a_match_that_someone_else_cuts_short() {
        assert_eq!(places("forfeit", [(true, 0), (false, 100), (false, 99)]), [None, None, Some(1), None]);
    }
}
