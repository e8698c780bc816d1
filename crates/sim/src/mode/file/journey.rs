//! What a level of a journey may say of its own match.

use super::values::LONGEST_NAME;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// In a journey, over all its boards.
pub(crate) const MOST_JOURNEY_LEVELS: usize = 40;

/// What a board's `rules` may hold.
const RULES: [&str; 13] = [
    "paddle",
    "balls",
    "board",
    "power_ups",
    "pickups",
    "serves",
    "smash",
    "timer",
    "lives",
    "finale",
    "arrivals",
    "game_clock",
    "targets",
];

/// A feat that earns a star if the match is won. Give one of its keys.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StarEntry {
    /// Win within this time.
    #[schemars(range(min = 1, max = 1800))]
    pub seconds: Option<u32>,
    /// No player misses more balls than this.
    #[schemars(range(min = 0, max = 999))]
    pub misses: Option<u32>,
    /// End with this score at least.
    #[schemars(range(min = 1, max = 100_000_000))]
    pub points: Option<u32>,
    /// Meet the optional target that has this id.
    #[schemars(length(min = 1, max = LONGEST_NAME))]
    pub target: Option<String>,
}

/// Gives a level's `rules` the keys of the file's own tables.
pub(super) fn describe_rules(schema: &mut Value) {
    let tables: Map<_, _> =
        RULES.map(|key| (key.to_owned(), schema["properties"][key].clone())).into_iter().collect();
    let rules = &mut schema["properties"]["levels"]["items"]["properties"]["rules"];
    (rules["properties"], rules["additionalProperties"]) = (tables.into(), false.into());
    rules["properties"]["targets"]["description"] = "The board's own, beside those at the top.".into();
    drop_defaults(rules);
}

/// A key that a board leaves out has the file's value, and not the usual one.
fn drop_defaults(schema: &mut Value) {
    if let Some(table) = schema.as_object_mut() {
        table.remove("default");
        table.values_mut().for_each(drop_defaults);
    }
}
