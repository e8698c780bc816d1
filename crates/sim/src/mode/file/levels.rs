//! The lists of targets and levels.

use super::journey::StarEntry;
use super::values::{Count, LONGEST_NAME, MapText, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// Something that the players must do.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TargetEntry {
    /// What kind of thing. It decides which other keys apply.
    pub r#type: Option<TargetType>,
    /// What gates and exits call this target.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub id: Option<String>,
    /// What the players read. Made from the other keys if left out.
    #[schemars(length(min = 1, max = 80))]
    pub text: Option<String>,
    /// It pays and opens gates, but the match can be won without it.
    pub optional: bool,
    /// `break`: how many bricks. `visit`: how many levels. All of them if left out.
    /// For `break` it may be a list, for one to four players.
    pub count: Option<Count>,
    /// `break`: only bricks with this tag count.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub tag: Option<String>,
    /// `reach`: the level to reach. `break` and `clear_all`: only this level's bricks count.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub level: Option<String>,
    /// `visit`: the levels that count. All of them if left out.
    #[schemars(length(min = 1, max = 16), inner(length(min = 1, max = LONGEST_NAME)))]
    pub levels: Option<Vec<String>>,
    /// `survive`: for how long.
    #[schemars(range(min = 1, max = 1800))]
    pub seconds: Option<u32>,
    /// `score`: the score that the team, or any one player, must reach.
    #[schemars(range(min = 1, max = 100_000_000))]
    pub points: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TargetType {
    ClearAll,
    Break,
    Reach,
    Visit,
    Survive,
    Score,
}

/// One board. It keeps its state while play is elsewhere.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LevelEntry {
    /// What exits and targets call it, and what the players read.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub name: Option<String>,
    /// Centred in the arena. `.` or a space is empty, `1` to `9` are plain bricks and `#` is a wall.
    /// A generated board if left out.
    pub map: Option<MapText>,
    /// What the other symbols in this map mean.
    #[schemars(extend("maxProperties" = 64))]
    pub legend: BTreeMap<String, LegendEntry>,
    /// In a journey: a sentence or two about this board.
    #[schemars(length(max = 300))]
    pub description: Option<String>,
    /// In a journey: the feats for a second and a third star. Winning gives the first.
    #[schemars(length(max = 2))]
    pub stars: Option<Vec<StarEntry>>,
    /// In a journey: the keys that differ on this board, such as `rules.timer.seconds`.
    pub rules: Option<Map<String, Value>>,
    /// In a journey: this level is a further part of the board before it.
    pub same_board: Option<bool>,
}

/// What one symbol stands for: a brick, unless it has `wall`, `gate` or `exit`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LegendEntry {
    /// The hits that the brick takes. 1 if left out.
    #[schemars(range(min = 1, max = 99))]
    pub life: Option<u8>,
    /// What targets call bricks like this one.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub tag: Option<String>,
    /// What the brick pays.
    pub points: Option<Points>,
    /// An event of your own in `[scoring]`, which the brick pays unless it has `points`.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub event: Option<String>,
    /// Solid for good.
    pub wall: bool,
    /// Solid until the target with this id is done. With `exit`, it then becomes that exit.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub gate: Option<String>,
    /// A ball that reaches it takes everyone to the level with this name.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub exit: Option<String>,
    /// The exit is gone once the target with this id is done.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub until: Option<String>,
}
