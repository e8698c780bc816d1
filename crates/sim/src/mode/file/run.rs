//! The table of a run, with its bosses and upgrades.

use super::values::{ByPlayers, Decimal, LONGEST_NAME};
use crate::{EffectKind, Trigger};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// Boards made from the seed, each harder than the last, with an upgrade for each player between them.
#[derive(Clone, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RunTable {
    /// How many must be cleared.
    #[schemars(range(min = 2, max = 16))]
    #[default(12)]
    pub boards: u8,
    /// The bricks on the first board. A boss's board has half of the usual number.
    #[schemars(range(min = 4, max = 400))]
    #[default(24)]
    pub bricks: u16,
    /// How many more each later board has.
    #[schemars(range(min = 0, max = 50))]
    #[default(4)]
    pub bricks_gain: u16,
    /// The most hits that a brick takes on the first board. The fewest are half of that.
    #[schemars(range(min = 1, max = 20))]
    #[default(1)]
    pub life: u8,
    /// The share by which that grows from each board to the next, up to 99.
    #[schemars(range(min = 0, max = 1))]
    #[default(Decimal(200))]
    pub life_gain: Decimal,
    /// Scales the life of bricks after the first board, in percent: one number, or a list for one to four players.
    #[default(ByPlayers::Same(100))]
    pub toughness: ByPlayers<1000>,
    /// The share by which each later board makes returns faster.
    #[schemars(range(min = 0, max = 0.2))]
    #[default(Decimal(30))]
    pub speed_gain: Decimal,
    /// The share of a board's bricks that clears it.
    #[schemars(range(min = 0.1, max = 1))]
    #[default(Decimal(800))]
    pub clear: Decimal,
    /// The time to choose an upgrade, after which the lot does.
    #[schemars(range(min = 1, max = 60))]
    #[default(20)]
    pub choose_seconds: u32,
    /// With 4, every fourth board has a boss.
    #[schemars(range(min = 2, max = 16))]
    #[default(4)]
    pub boss_every: u8,
    /// In the order that they are met. The last comes again if there are too few.
    #[schemars(length(max = 8))]
    pub bosses: Vec<Boss>,
    /// Each player is offered three of these between boards.
    #[schemars(length(max = 48))]
    pub upgrades: Vec<UpgradeEntry>,
}

/// A square of cells with one life between them. It does only what it is given a time for.
#[derive(Clone, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Boss {
    /// What the players read.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    #[default("Boss")]
    pub name: String,
    /// The damage that fells it: one number, or a list for one to four players.
    #[default(ByPlayers::Same(30))]
    pub life: ByPlayers<9999>,
    /// Its side, in cells.
    #[schemars(range(min = 1, max = 6))]
    #[default(3)]
    pub size: u8,
    /// The seconds between its steps of one cell.
    #[schemars(range(min = 0.25, max = 60))]
    pub moves: Option<Decimal>,
    /// The seconds between the rings of bricks that it builds round itself.
    #[schemars(range(min = 2, max = 120))]
    pub builds: Option<Decimal>,
    /// The seconds between its bolts, each aimed at one paddle. A bolt costs a life, unless a swing parries it.
    #[schemars(range(min = 0.5, max = 120))]
    pub shoots: Option<Decimal>,
}

/// One thing that a player can pick.
#[derive(Clone, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct UpgradeEntry {
    /// What the players call it.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub name: Option<String>,
    /// What it gives, in the players' words.
    #[schemars(length(max = 100))]
    pub text: String,
    /// What it costs, in the players' words.
    #[schemars(length(min = 1, max = 100))]
    pub price: Option<String>,
    /// How many times one player can pick it.
    #[schemars(range(min = 1, max = 15))]
    #[default(1)]
    pub most: u8,
    /// All that it does, its price included.
    #[schemars(length(max = 4))]
    pub effects: Vec<EffectEntry>,
}

/// One thing that an upgrade does.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EffectEntry {
    /// `damage`, `speed`, `length`, `twin` and `magnet` last. The others fire, and need `on`.
    pub r#type: Option<EffectKind>,
    /// When it fires.
    pub on: Option<Trigger>,
    /// The chance that it then does.
    #[schemars(range(min = 0, max = 1))]
    #[default(Decimal::whole(1))]
    pub chance: Decimal,
    /// How much. Its unit and range depend on the type.
    #[schemars(range(min = -60, max = 400))]
    #[default(1)]
    pub amount: i32,
}
