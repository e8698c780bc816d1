//! Who had each seat of a match, for how long, and what they earned in it.

use super::player_bytes;
use brickpong_protocol::{Participant, PersonId, PlayerId, Seat, Strength};
use serde::{Deserialize, Serialize};

/// Stays in one match's result. Past this the shortest that has ended is left out.
pub const STAYS: usize = 128;

/// Who plays a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Controller {
    #[serde(rename = "b")]
    Bot(Strength),
    #[serde(rename = "p")]
    Person {
        #[serde(rename = "i")]
        id: PersonId,
        #[serde(rename = "p", with = "player_bytes")]
        player: Option<PlayerId>,
        #[serde(rename = "m", skip_serializing_if = "Option::is_none")]
        minder: Option<Strength>,
        /// The client has said that it is a bot.
        #[serde(rename = "o", default, skip_serializing_if = "std::ops::Not::not")]
        program: bool,
    },
}

impl Controller {
    pub(crate) fn bot(self) -> Option<Strength> {
        match self {
            Controller::Bot(strength) => Some(strength),
            Controller::Person { .. } => None,
        }
    }

    pub(crate) fn minder(self) -> Option<Strength> {
        match self {
            Controller::Bot(_) => None,
            Controller::Person { minder, .. } => minder,
        }
    }

    /// Whether it is the same person, whoever steers, or the same bot.
    pub(crate) fn is_same_occupant(self, other: Controller) -> bool {
        match (self, other) {
            (Controller::Person { id, .. }, Controller::Person { id: other, .. }) => id == other,
            _ => self == other,
        }
    }
}

/// One controller's time in one seat. Its times are ticks since the match began.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stay {
    #[serde(rename = "s")]
    pub seat: Seat,
    #[serde(rename = "c")]
    pub controller: Controller,
    #[serde(rename = "n")]
    pub name: String,
    #[serde(rename = "f")]
    pub from: u32,
    /// The seat's score at `from`.
    #[serde(rename = "g")]
    pub grant: i32,
    /// The ticks in which a bot steered for the person, up to `counted_to`.
    #[serde(rename = "m")]
    pub minded: u32,
    #[serde(rename = "t")]
    pub counted_to: u32,
    /// Set if the stay has ended, at `counted_to`.
    #[serde(rename = "l", skip_serializing_if = "Option::is_none")]
    pub left: Option<SeatTotals>,
}

/// What the world has counted for a seat.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct SeatTotals {
    pub score: i32,
    pub saves: u32,
    pub misses: u32,
}

impl Stay {
    /// Call this before the controller changes.
    pub(crate) fn count_to(&mut self, elapsed: u32) {
        if self.controller.minder().is_some() {
            self.minded = self.minded.saturating_add(elapsed.saturating_sub(self.counted_to));
        }
        self.counted_to = elapsed;
    }

    pub(crate) fn participant(&self, totals: SeatTotals) -> Participant {
        let (person, player) = match self.controller {
            Controller::Person { id, player, .. } => (Some(id), player),
            Controller::Bot(_) => (None, None),
        };
        Participant {
            player,
            person,
            name: self.name.clone(),
            seat: self.seat,
            bot: self.controller.bot().is_some(),
            program: matches!(self.controller, Controller::Person { program: true, .. }),
            strength: self.controller.bot().map(Strength::nearest_name),
            level: self.controller.bot().and_then(Strength::unnamed_level),
            grant: self.grant,
            points: totals.score.saturating_sub(self.grant),
            left: self.left.is_some(),
            from: self.from,
            to: self.counted_to,
            minded: self.minded,
            saves: totals.saves,
            misses: totals.misses,
        }
    }
}

/// In the order that they began. A seat has at most one that has not ended.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stays(pub Vec<Stay>);

impl Stays {
    pub(crate) fn current(&mut self, seat: Seat) -> Option<&mut Stay> {
        self.0.iter_mut().rfind(|stay| stay.seat == seat && stay.left.is_none())
    }

    pub(crate) fn all_current(&self) -> impl Iterator<Item = &Stay> {
        self.0.iter().filter(|stay| stay.left.is_none())
    }

    /// Past the limit, the shortest stay that has ended gives way.
    pub(crate) fn begin(&mut self, stay: Stay) {
        if self.0.len() >= STAYS {
            let ended = self.0.iter().enumerate().filter(|(_, stay)| stay.left.is_some());
            if let Some((index, _)) = ended.min_by_key(|(_, stay)| stay.counted_to.saturating_sub(stay.from))
            {
                self.0.remove(index);
            }
        }
        self.0.push(stay);
    }
}
