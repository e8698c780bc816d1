//! Whether each person played their ranked match, and what it costs in the queue if they did not.

use crate::finish::finishes;
use brickpong_protocol::PlayerId;
use brickpong_protocol::api::MatchRecord;

/// Someone who forfeits after steering for this long has played and lost. Otherwise leaving would deny a winner the win.
const PLAYED_SECONDS: f64 = 15.0;
/// Long enough for whoever was let down to search again, and find someone else.
const FIRST_PENALTY_MS: i64 = 30_000;
const LONGEST_PENALTY_MS: i64 = 10 * 60_000;
/// An address's strikes are forgotten this long after its penalty has ended.
pub const STRIKE_MS: i64 = 60 * 60_000;
/// Someone who was let down has this long to search again from the front.
const FRONT_MS: i64 = 2 * 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conduct {
    /// They played to the end, and took this place. 1 is first.
    Placed(u8),
    /// They played, and then forfeited.
    GaveUp,
    /// They took their seat, and forfeited before they had played.
    WalkedOut,
    NoShow,
}

impl Conduct {
    /// Gives the conduct of each of `players`.
    pub fn of(record: &MatchRecord, players: &[PlayerId]) -> Vec<Conduct> {
        let result = &record.result;
        let seconds_steered = |player| {
            let stays = result.participants.iter().filter(|stay| stay.player == Some(player));
            let ticks: u32 = stays.map(|stay| stay.to.saturating_sub(stay.from + stay.minded)).sum();
            record.seconds * f64::from(ticks) / f64::from(result.outcome.ticks.max(1))
        };
        let finishes = finishes(result, players).into_iter().zip(players);
        let conduct = finishes.map(|(finish, &player)| match finish.place {
            Some(place) => Conduct::Placed(place),
            None if !finish.came => Conduct::NoShow,
            None if seconds_steered(player) >= PLAYED_SECONDS => Conduct::GaveUp,
            None => Conduct::WalkedOut,
        });
        conduct.collect()
    }

    pub fn has_played(self) -> bool {
        matches!(self, Conduct::Placed(_) | Conduct::GaveUp)
    }

    /// Sorts better results first. All forfeits are last alike.
    pub fn order(self) -> u8 {
        if let Conduct::Placed(place) = self { place } else { u8::MAX }
    }
}

/// What an address owes for matches that its people did not play. Until it ends, they meet only each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Penalty {
    pub until_ms: i64,
    pub strikes: u32,
}

impl Penalty {
    pub fn strikes_at(self, now_ms: i64) -> u32 {
        if now_ms < self.until_ms + STRIKE_MS { self.strikes } else { 0 }
    }

    /// Each strike costs twice as much as the last.
    pub fn after_strike(self, now_ms: i64) -> Penalty {
        let strikes = self.strikes_at(now_ms);
        let until_ms = self.until_ms.max(now_ms) + (FIRST_PENALTY_MS << strikes.min(8));
        Penalty { until_ms: until_ms.min(now_ms + LONGEST_PENALTY_MS), strikes: strikes.saturating_add(1) }
    }
}

/// How the queue treats one key for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Nobody played against them. A search that they begin in time goes first.
    Front { until_ms: i64 },
    /// They did not come. They meet nobody, which protects people at their own address too.
    Benched { until_ms: i64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Their address gets a strike. Keys are free, so a cost to the key alone would be none.
    pub is_strike: bool,
    pub mark: Option<Mark>,
}

/// Judges the player in seat `own`. `seats` has each player's conduct, with the hash of their address.
pub fn verdict(seats: &[(Option<u16>, Conduct)], own: usize, now_ms: i64) -> Verdict {
    let (source, conduct) = seats[own];
    let mark = match conduct {
        Conduct::NoShow => Some(Mark::Benched { until_ms: now_ms + FIRST_PENALTY_MS }),
        Conduct::Placed(_) if seats.iter().filter(|(_, each)| each.has_played()).count() == 1 => {
            Some(Mark::Front { until_ms: now_ms + FRONT_MS })
        }
        _ => None,
    };
    Verdict { is_strike: !conduct.has_played() && seats.iter().any(|(other, _)| *other != source), mark }
}
