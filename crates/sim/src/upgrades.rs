//! What can be seen of a run: its upgrades, each seat's build and offer, and how far it got.

use crate::units::THOUSAND;
use crate::{SEATS, Tick};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The upgrades in an offer.
pub const OPTIONS: usize = 3;

/// What a seat has picked in a run. It stays with the seat, whoever sits there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Build {
    /// Indices into the rules' `run.upgrades`, in the order picked. One may come more than once.
    pub upgrades: Vec<u8>,
    pub perks: Perks,
    /// Set while the seat has a choice to make.
    pub offer: Option<Offer>,
}

/// A build's lasting effects, added up. Shares are in thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Perks {
    /// The lives that a brick loses to the seat's balls and effects.
    pub damage: u8,
    /// Scales the least and the most speed of a return. It also grows from board to board.
    pub speed: i32,
    /// Scales the paddle. Its `standing` has the result.
    pub length: i32,
    /// The length of a second paddle, as a share of the first, which it mirrors. 0 if there is none.
    pub twin: i32,
    /// Added to the radius of a pickup that is no trap.
    pub magnet: i32,
}

impl Default for Perks {
    fn default() -> Perks {
        Perks { damage: 1, speed: THOUSAND as i32, length: THOUSAND as i32, twin: 0, magnet: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Offer {
    /// Indices into the rules' `run.upgrades`.
    pub options: [u8; OPTIONS],
    /// The tick on which the lot decides.
    pub until: Tick,
}

/// What a client needs to know of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RunSheet {
    pub upgrades: Vec<Upgrade>,
    /// The indices into the rules' `levels` that have a boss. Its cells are of kind 1.
    pub bosses: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Upgrade {
    pub name: String,
    /// What it gives.
    pub text: String,
    /// What it costs, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<String>,
    /// How many times one seat can pick it.
    pub most: u8,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Effect {
    #[serde(rename = "type")]
    pub kind: EffectKind,
    /// Absent for a lasting effect.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<Trigger>,
    /// That it fires, in thousandths.
    pub chance: u32,
    /// As in the mode file.
    pub amount: i32,
}

/// The first five last, and add up to a seat's perks. The others fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EffectKind {
    Damage,
    Speed,
    Length,
    Twin,
    Magnet,
    Burst,
    Beam,
    Spark,
    Split,
    Phase,
    Drop,
    Shield,
    Lives,
    Time,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// What makes an effect fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    Pick,
    Board,
    Save,
    Smash,
    Break,
    Catch,
    Miss,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// What a boss does, or what befalls it or its bolt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BossAct {
    Shoots,
    Builds,
    Hurt,
    Parried,
    Struck,
    Falls,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// How far a run got, and with what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RunResult {
    /// A match with this seed has the same boards, and the same offers for the same picks.
    pub seed: u32,
    /// The boards cleared.
    pub depth: u8,
    /// The boards that there are.
    pub boards: u8,
    /// By seat: the names of its upgrades, in the order picked.
    pub builds: [Vec<String>; SEATS],
}
