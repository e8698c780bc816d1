//! What happens in a match, one atomic update at a time.

use crate::{
    BallId, BallTraits, BossAct, EffectKind, EndCause, Meters, Offer, Perks, PickupId, PickupKind, Seat,
    Standing, Tick,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An event and the tick at whose end it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Update {
    pub tick: Tick,
    #[serde(flatten)]
    pub event: Event,
}

/// Applied in order to a snapshot, these give every later snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// A ball's centre at the end of the tick, and its velocity per tick from then on.
    Ball { id: BallId, x: i32, y: i32, vx: i32, vy: i32 },
    /// A paddle's centre along its wall at the end of the tick, and its velocity per tick from then on.
    Paddle { seat: Seat, position: i32, velocity: i32 },
    /// A new ball. Its first `ball` update follows, with the same tick.
    Spawn { id: BallId, owner: Option<Seat>, traits: BallTraits },
    /// A ball has left play.
    Remove { id: BallId },
    /// A ball has changed hands.
    Owner { id: BallId, owner: Option<Seat> },
    /// A ball has grown, sped up, begun or stopped phasing, or become permanent.
    Traits { id: BallId, traits: BallTraits },
    /// A ball has struck this seat's paddle or wall.
    Bounce { id: BallId, seat: Seat, surface: Surface },
    /// A ball has struck a cell, which now has this much life. Cells count row by row.
    Hit { id: BallId, cell: u16, life: u8 },
    /// A cell has changed with no ball's help: an arrival, an opening gate, the finale, an effect, a boss.
    Cell { cell: u16, life: u8, kind: u8 },
    /// A player has taken a seat. Its first `paddle` update follows, with the same tick.
    Join { seat: Seat, score: i32, standing: Standing },
    /// A seat is empty again.
    Leave { seat: Seat },
    /// A player's paddle length, lives or shield has changed, or the player is out.
    Standing { seat: Seat, standing: Standing },
    /// Points won or lost. In a team mode `total` is every player's score, and `seat` may be null.
    /// Allies each get one, and the earner's comes first.
    Score {
        seat: Option<Seat>,
        points: i32,
        total: i32,
        cause: ScoreCause,
        /// With the cause `custom`: an index into the rules' `events`.
        event: Option<u8>,
        /// The cell at which the points were earned, if it was at one.
        cell: Option<u16>,
    },
    /// A power-up, from this cell, for this ball and its owner.
    PowerUp { kind: PowerUp, id: BallId, seat: Option<Seat>, cell: u16 },
    /// Progress on one of the rules' `targets`, by index.
    Target { index: u8, count: i32, goal: i32, done: bool },
    /// The meters have changed, by more than the passing of time.
    Meters { meters: Meters },
    /// The clock has run out. A shield may have cancelled that.
    Expiry { shielded: bool },
    /// Play has moved to another of the rules' `levels`. The batch that holds this is a keyframe.
    Level { index: u8 },
    /// The match is over. `won` is null unless the players are a team.
    End { cause: EndCause, won: Option<bool> },
    /// This seat's input `seq`, and every one before it, has been applied; it moved the paddle on this tick.
    Ack { seat: Seat, seq: u32 },
    /// This seat's player has pressed the action. The swing's first tick is the next one.
    Swing { seat: Seat },
    /// A new ball stands still until the end of tick `at`, and then has this velocity.
    Serve { id: BallId, at: Tick, vx: i32, vy: i32 },
    /// A pickup has dropped towards this seat's wall: its centre at the end of the tick, and its velocity.
    Pickup { id: PickupId, kind: PickupKind, seat: Seat, x: i32, y: i32, vx: i32, vy: i32 },
    /// A pickup has been caught, or is lost.
    PickupEnd { id: PickupId, caught: bool },
    /// The match would have ended level. The first side to lead wins.
    SuddenDeath,
    /// In a run, between boards: this seat may pick an upgrade.
    Offered { seat: Seat, offer: Offer },
    /// This seat's build has gained an upgrade, and its offer is closed.
    Chosen { seat: Seat, upgrade: u8, by_lot: bool },
    /// This seat's lasting effects have changed.
    Perks { seat: Seat, perks: Perks },
    /// An effect of one of this seat's upgrades has fired at this cell. The updates for what it did follow.
    Effect { seat: Seat, upgrade: u8, kind: EffectKind, cell: u16 },
    /// Something to show of a boss, at one of its cells, or at the paddle that its bolt has met.
    Boss { act: BossAct, cell: u16 },
    /// An update from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// What a ball struck at the arena's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    /// The paddle: a save.
    Paddle,
    /// The wall behind a player: a miss.
    Goal,
    /// A wall at no cost: nobody guards that part of it, or the ball is phasing or an ally's.
    Wall,
    /// The wall behind a player whose shield absorbed the miss.
    Shield,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// Why a score changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ScoreCause {
    Brick,
    Goal,
    Concede,
    Save,
    PowerUp,
    Knockout,
    LevelVisit,
    TargetComplete,
    SecondLeft,
    Morale,
    Custom,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// What a broken brick may give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PowerUp {
    ExtraBall,
    Heavy,
    Fast,
    Phasing,
    Wide,
    Shield,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
