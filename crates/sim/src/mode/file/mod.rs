//! A mode file as its author writes it. These types give the keys, their defaults and their ranges,
//! and their doc comments are what an editor shows.

mod journey;
mod levels;
mod measures;
mod rules;
mod run;
mod values;

use crate::SEATS;
use journey::MOST_JOURNEY_LEVELS;
use measures::{ArenaTable, BallTable, PaddleTable, PickupTable, PowerUpTable, ServeTable, SmashTable};
use rules::{Bots, GameClock};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use values::Side;

pub(crate) use journey::StarEntry;
pub(crate) use levels::{LegendEntry, LevelEntry, TargetEntry, TargetType};
pub(crate) use measures::BoardTable;
pub(crate) use rules::{Arrivals, Finale, Lives, OnExpire, Scoring, Timer};
pub(crate) use run::{Boss, EffectEntry, RunTable, UpgradeEntry};
pub(crate) use values::{ByPlayers, Count, Decimal, LONGEST_NAME, MOST_CELLS, MOST_LEVELS, MapText};

/// The newest format. A change to what a key means needs a new one; a new key does not.
const VERSION: u32 = 1;

/// The rules of one kind of brickpong match. Every key is optional.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "brickpong mode")]
pub(crate) struct ModeFile {
    /// The version of this format.
    #[schemars(range(min = 1, max = VERSION))]
    pub version: Option<u32>,
    /// What rooms ask for this mode by. The file's name if left out.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub name: Option<String>,
    /// A sentence or two for the players.
    #[schemars(length(max = 300))]
    pub description: String,
    /// The players share one score and one pool of lives, and win or lose together.
    pub team: bool,
    /// The seats in play, by side, such as `[[3, 0], [1, 2]]`. Allies share a score, and do not score on each other.
    #[schemars(length(min = 1, max = SEATS))]
    pub sides: Option<Vec<Side>>,
    /// A match that would end level goes on until one side leads.
    pub sudden_death: Option<bool>,
    /// Breaking a level's last brick leads to the next level.
    pub campaign: Option<bool>,
    /// What each score is at first. With a floor, it lets early misses count.
    #[schemars(range(min = 0, max = 100_000))]
    pub starting_score: Option<i32>,
    /// No score falls below this. Without it there is no limit.
    #[schemars(range(min = -1_000_000, max = 0))]
    pub score_floor: Option<i32>,
    /// Each level is a board: a match of its own, with stars, that opens the next when it is won. It needs `team`.
    pub journey: Option<bool>,
    pub arena: ArenaTable,
    pub paddle: PaddleTable,
    pub balls: BallTable,
    pub board: BoardTable,
    pub power_ups: PowerUpTable,
    pub pickups: Option<PickupTable>,
    pub serves: Option<ServeTable>,
    pub smash: Option<SmashTable>,
    pub bots: Bots,
    pub timer: Option<Timer>,
    pub lives: Option<Lives>,
    pub scoring: Scoring,
    pub finale: Option<Finale>,
    pub arrivals: Option<Arrivals>,
    pub game_clock: Option<GameClock>,
    pub run: Option<RunTable>,
    /// All must be met to win. With none, the target is to clear the board.
    #[schemars(length(max = 16))]
    pub targets: Vec<TargetEntry>,
    /// Play starts on the first. With none, there is one generated board. Only a journey has more than 16.
    #[schemars(length(max = MOST_JOURNEY_LEVELS))]
    pub levels: Vec<LevelEntry>,
    /// What the symbols mean in every level's map. A level's own legend comes first.
    #[schemars(extend("maxProperties" = 64))]
    pub legend: BTreeMap<String, LegendEntry>,
}

impl ModeFile {
    /// JSON with the version and every default spelled out, so that it means the same if a default changes.
    /// A shared mode's id is a hash of this. So that a file keeps its id, make a new key an `Option`.
    pub(crate) fn into_contents(mut self) -> String {
        self.version = Some(VERSION);
        let mut value = serde_json::to_value(self).expect("a mode file has only text for keys");
        drop_nulls(&mut value);
        value.sort_all_objects();
        value.to_string()
    }
}

pub(crate) fn schema() -> &'static Value {
    static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
        let mut schema = schema_of::<ModeFile>();
        journey::describe_rules(&mut schema);
        schema
    });
    &SCHEMA
}

pub(super) fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    drop_nulls(&mut schema);
    schema
}

/// TOML has no null: it leaves the key out.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(table) => {
            table.retain(|_, value| !value.is_null());
            table.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
