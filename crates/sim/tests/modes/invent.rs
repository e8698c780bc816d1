//! Random valid modes. The values come from the schema, so a new key is covered as soon as it exists.

use brickpong_sim::Mode;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use serde_json::{Value, json};

/// `MODE_CASES=N` tries more, or fewer.
pub(crate) fn cases(usual: u32) -> u32 {
    std::env::var("MODE_CASES").map_or(usual, |cases| cases.parse().expect("MODE_CASES is a number"))
}

/// Each key that holds one value, as a path, with its schema.
pub(crate) fn leaves(schema: &Value) -> Vec<(Vec<&str>, &Value)> {
    let Some(properties) = schema["properties"].as_object() else { return vec![(Vec::new(), schema)] };
    let inner =
        properties.iter().flat_map(|(key, schema)| leaves(schema).into_iter().map(move |leaf| (key, leaf)));
    inner.map(|(key, (path, schema))| ([vec![key.as_str()], path].concat(), schema)).collect()
}

/// Random changes to an empty file, each kept if the file still loads.
pub(crate) fn mode(random: &mut impl Rng) -> Mode {
    let parse = |file: &Value| Mode::parse(file.to_string().as_bytes(), "random.json");
    let schema = Mode::json_schema();
    let leaves = leaves(&schema);
    let mut file = json!({ "targets": [] });
    for _ in 0..random.random_range(5..120) {
        let mut changed = file.clone();
        match random.random_range(0..12) {
            0 => add_levels(&mut changed, random),
            1 => changed["targets"].as_array_mut().unwrap().push(target(random)),
            _ => {
                let (path, schema) = leaves.choose(random).unwrap();
                let Some(value) = value(schema, random) else { continue };
                *path.iter().fold(&mut changed, |table, key| &mut table[key]) = value;
            }
        }
        if parse(&changed).is_ok() {
            file = changed;
        }
    }
    parse(&file).unwrap()
}

/// Often at an end of its range, where faults live.
fn value(schema: &Value, random: &mut impl Rng) -> Option<Value> {
    if let Some(choices) = schema["enum"].as_array() {
        return choices.choose(random).cloned();
    }
    let types = schema["type"].to_string();
    if types.contains("boolean") {
        return Some(random.random::<bool>().into());
    }
    if schema["maxLength"] == 8 {
        return Some(format!("{}:30", random.random_range(0..24)).into());
    }
    let (least, most) = (schema["minimum"].as_f64()?, schema["maximum"].as_f64()?);
    let share = [0.0, 1.0, random.random(), random.random::<f64>().powi(4)][random.random_range(0..4)];
    let number = least + (most - least) * share;
    Some(if types.contains("integer") { number.round() } else { number }.into())
}

fn target(random: &mut impl Rng) -> Value {
    let (count, level) = (random.random_range(1..12), format!("l{}", random.random_range(0..4)));
    let targets = [
        json!({ "type": "clear_all" }),
        json!({ "type": "clear_all", "level": level }),
        json!({ "type": "break", "count": count }),
        json!({ "type": "break", "count": [1, count, 2, count * 2] }),
        json!({ "type": "break", "tag": "key" }),
        json!({ "type": "reach", "level": level }),
        json!({ "type": "visit" }),
        json!({ "type": "survive", "seconds": count * 5 }),
        json!({ "type": "score", "points": count * 3 }),
    ];
    let mut target = targets.choose(random).unwrap().clone();
    target["optional"] = random.random_ratio(1, 4).into();
    target
}

/// A ring of levels, with keys, gates, walls and exits strewn at random.
fn add_levels(file: &mut Value, random: &mut impl Rng) {
    let count = random.random_range(1..=4);
    let mut level = |index: usize| {
        let (width, height) = (random.random_range(1..=14), random.random_range(1..=14));
        let symbols = if count == 1 { "1139KK$G#" } else { "1139KK$G#>EU" };
        let symbols: Vec<char> =
            symbols.chars().chain(".".repeat(random.random_range(0..40)).chars()).collect();
        let mut row = |_| (0..width).map(|_| symbols.choose(random).unwrap()).collect::<String>();
        let next = format!("l{}", (index + 1) % count);
        json!({
            "name": format!("l{index}"),
            "map": (0..height).map(&mut row).collect::<Vec<_>>(),
            "legend": { ">": { "exit": next }, "E": { "exit": next, "gate": "keys" }, "U": { "exit": next, "until": "keys" } },
        })
    };
    file["levels"] = (0..count).map(&mut level).collect();
    file["legend"] = json!({ "K": { "tag": "key", "event": "found" }, "$": { "life": 4, "points": -7 }, "G": { "gate": "keys" } });
    file["scoring"]["found"] = 40.into();
    file["targets"] = json!([{ "id": "keys", "type": "break", "tag": "key", "count": random.random_range(1..4) }, target(random)]);
}
