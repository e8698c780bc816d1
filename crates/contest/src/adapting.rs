//! How quick play's bots follow the people's results. Each person has a level that a win raises and a loss lowers, and
//! it settles where the two cancel out.

use brickpong_protocol::{BotLevel, Outcome, SEATS, Seat};
use serde::{Deserialize, Serialize};

/// In tenths of a level, as all that follow.
const FIRST: u16 = 20;
/// A win's rise and a loss's fall together, in a person's first matches and then for good. They start large, so that a
/// good player is bored for only a few matches.
const SWINGS: [i32; 8] = [70, 80, 70, 60, 40, 30, 25, 20];
/// What asking for easier or harder bots does.
const ASKED_STEP: i32 = 20;

/// The share of matches that a person should win, in percent. A quarter of those against three would feel like losing.
const WINS_AGAINST_ONE_SIDE: i32 = 50;
const WINS_AGAINST_MORE: i32 = 35;

/// How one person has lately done against the bots of one mode. Rooms and records store it under these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form {
    /// How many results and requests it has followed. Of two forms of one person, the one with more is the newer.
    #[serde(rename = "c")]
    pub changes: u32,
    /// The level of the bots that suit them.
    #[serde(rename = "t")]
    pub tenths: u16,
}

impl Default for Form {
    fn default() -> Form {
        Form { changes: 0, tenths: FIRST }
    }
}

/// The level for a match between these people: the mean of their own.
pub fn bot_level(forms: impl IntoIterator<Item = Form>) -> BotLevel {
    let (sum, count) = forms.into_iter().fold((0, 0), |(sum, count), form| (sum + form.own(), count + 1));
    let mean = if count == 0 { FIRST.into() } else { sum / count };
    BotLevel::clamped((mean + 5) / 10)
}

impl Form {
    /// After a match that the person played whole in `seat`. `bots` is by seat, and they were of this `level`.
    ///
    /// Only rival bots count, so losing to another person changes nothing. Nor does a result that was to be expected:
    /// beating bots below one's own level, or losing to bots above it.
    pub fn after(self, outcome: &Outcome, seat: Seat, bots: [bool; SEATS], level: BotLevel) -> Form {
        let rank = |seat: Seat| outcome.stats[seat.index()].map(|stats| stats.rank);
        let side =
            |seat: Seat| outcome.sides.iter().find(|side| side.contains(&seat)).map_or(seat, |it| it[0]);
        let rivals =
            Vec::from_iter(Seat::ALL.into_iter().filter(|&it| bots[it.index()] && side(it) != side(seat)));
        let Some(&first) = rivals.first() else { return self };

        let is_one_side = rivals.iter().all(|&rival| side(rival) == side(first));
        let wins = if is_one_side { WINS_AGAINST_ONE_SIDE } else { WINS_AGAINST_MORE };
        let swing = SWINGS[(self.changes as usize).min(SWINGS.len() - 1)];
        let bots_lead = 10 * i32::from(level.number()) - self.own();
        let change = match rivals.iter().all(|&rival| rank(seat) <= rank(rival)) {
            true if bots_lead >= -swing => swing * (100 - wins) / 100,
            false if bots_lead <= swing => -swing * wins / 100,
            _ => 0,
        };
        self.moved(change)
    }

    pub fn easier(self) -> Form {
        self.moved(-ASKED_STEP)
    }

    pub fn harder(self) -> Form {
        self.moved(ASKED_STEP)
    }

    fn own(self) -> i32 {
        self.tenths.into()
    }

    fn moved(self, change: i32) -> Form {
        let [lowest, highest] =
            [BotLevel::LOWEST, BotLevel::HIGHEST].map(|level| 10 * i32::from(level.number()));
        Form {
            tenths: (self.own() + change).clamp(lowest, highest) as u16,
            changes: self.changes.saturating_add(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    const SETTLED: Form = Form { changes: 50, tenths: 100 };
    const THREE_BOTS: [bool; SEATS] = [false, true, true, true];

    /// The change to a settled form in seat 0.
    fn change(ranks: [u8; SEATS], sides: &[[u8; 2]], bots: [bool; SEATS], level: i32) -> i32 {
        let stats =
            ranks.map(|rank| json!({ "rank": rank, "saves": 0, "goals": 0, "misses": 0, "bricks": 0 }));
        let outcome = json!({
            "reason": "", "cause": "time_up", "scores": [0, 0, 0, 0], "winners": [], "stats": stats, "ticks": 1,
            "sides": sides,
        });
        let outcome = serde_json::from_value(outcome).unwrap();
        SETTLED.after(&outcome, Seat::ALL[0], bots, BotLevel::clamped(level)).own() - SETTLED.own()
    }

    #[test]
    fn a_win_counts_for_more_against_three_sides_than_against_one() {
        assert_eq!([[1, 2, 3, 4], [2, 1, 3, 4]].map(|ranks| change(ranks, &[], THREE_BOTS, 10)), [13, -7]);
        let doubles = |ranks| change(ranks, &[[3, 0], [1, 2]], THREE_BOTS, 10);
        assert_eq!([[1, 2, 2, 1], [2, 1, 1, 2]].map(doubles), [10, -10]);
    }

    #[test]
    fn only_rival_bots_count() {
        assert_eq!(change([2, 1, 3, 4], &[], [false, false, true, true], 10), 13);
        assert_eq!(change([2, 1, 1, 2], &[[3, 0], [1, 2]], [false, false, false, true], 10), 0);
    }

    #[test]
    fn a_result_that_was_to_be_expected_changes_nothing() {
        assert_eq!([4, 16].map(|level| change([1, 2, 3, 4], &[], THREE_BOTS, level)), [0, 13]);
        assert_eq!([4, 16].map(|level| change([4, 3, 2, 1], &[], THREE_BOTS, level)), [-7, 0]);
    }

    #[test]
    fn asking_stops_at_each_end_and_people_meet_in_the_middle() {
        let [low, high] = [Form::easier, Form::harder].map(|ask| (0..30).fold(SETTLED, |form, _| ask(form)));
        let levels =
            [bot_level([low]), bot_level([high]), bot_level([low, high]), bot_level([high.easier()])];
        assert_eq!(levels.map(BotLevel::number), [1, 20, 11, 18]);
    }
}
