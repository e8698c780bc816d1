//! Random valid modes. The values come from the schema, so a new key is covered as soon as it exists.

use brickpong_sim::Mode;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};
use serde_json::{Value, json};

/// `MODE_CASES=N` tries more, or fewer.
pub(crate) fn cases(usual: u32) -> u32 {
    std::env::var("MODE_CASES").map_or(usual, |cases| cases.parse().expect("MODE_CASES is a number"))
}

/// Each key that holds one value, as a path, with its schema.
fn leaves(schema: &Value) -> Vec<(Vec<&str>, &Value)> {
    let Some(properties) = schema["properties"].as_object() else { return vec![(Vec::new(), schema)] };
    let inner =
        properties.iter().flat_map(|(key, schema)| leaves(schema).into_iter().map(move |leaf| (key, leaf)));
    inner.map(|(key, (path, schema))| ([vec![key.as_str()], path].concat(), schema)).collect()
}

fn parse(file: &Value) -> Option<Mode> {
    Mode::parse(file.to_string().as_bytes(), "random.json").ok()
}

/// The file with this value at this path, if that loads.
fn with(file: &Value, path: &[&str], value: Value) -> Option<Value> {
    let mut changed = file.clone();
    *path.iter().fold(&mut changed, |table, key| &mut table[key]) = value;
    parse(&changed).map(|_| changed)
}

/// Random changes to an empty file, each kept if the file still loads.
pub(crate) fn mode(random: &mut impl Rng) -> Mode {
    let (schema, mut file) = (Mode::json_schema(), json!({ "targets": [] }));
    let changes = random.random_range(5..120);
    change(&mut file, &leaves(&schema), changes, random);
    parse(&file).unwrap()
}

fn change(file: &mut Value, leaves: &[(Vec<&str>, &Value)], changes: u32, random: &mut impl Rng) {
    for _ in 0..changes {
        let mut changed = file.clone();
        match random.random_range(0..13) {
            12 => changed["sides"] = sides(random),
            0 => add_levels(&mut changed, random),
            1 => changed["targets"].as_array_mut().unwrap().push(target(random)),
            _ => {
                let (path, schema) = leaves.choose(random).unwrap();
                let Some(value) = value(schema, random) else { continue };
                *path.iter().fold(&mut changed, |table, key| &mut table[key]) = value;
            }
        }
        if parse(&changed).is_some() {
            *file = changed;
        }
    }
}

/// A mode whose sizes and speeds are all as far towards one end of their ranges as the other keys allow. So it
/// meets the limits that keys set on each other, such as a ball that only just fits between paddle and bricks.
pub(crate) fn extreme_mode(random: &mut impl Rng) -> Mode {
    let (schema, mut file) = (Mode::json_schema(), json!({ "targets": [] }));
    let leaves = leaves(&schema);
    // Speeds hold each other back, so without this they would seldom all reach one end.
    if let Some(speed) = *[Some(100), Some(900), Some(900), None].choose(random).unwrap() {
        let keys =
            ["serve_speed_min", "serve_speed_max", "return_speed_min", "return_speed_max", "speed_cap"];
        file["balls"] = keys.into_iter().map(|key| (key, speed)).collect();
    }
    let measures = ["arena", "paddle", "balls", "board", "power_ups", "pickups", "smash"];
    let mut keys: Vec<_> = leaves.iter().filter(|(path, _)| measures.contains(&path[0])).collect();
    keys.shuffle(random);
    for (path, schema) in keys {
        if !random.random_ratio(1, 5) {
            push_to_limit(&mut file, path, schema, random.random());
        }
    }
    if random.random() {
        add_widest_map(&mut file, random);
    }
    let (others, changes) =
        (leaves.iter().filter(|(path, _)| !measures.contains(&path[0])), random.random_range(0..12));
    change(&mut file, &others.cloned().collect::<Vec<_>>(), changes, random);
    if !random.random_ratio(1, 4) {
        for (path, up) in
            [(["board", "margin"], false), (["balls", "radius"], true), (["paddle", "depth"], true)]
        {
            push_to_limit(&mut file, &path, &schema["properties"][path[0]]["properties"][path[1]], up);
        }
    }
    parse(&file).unwrap()
}

/// Bisects for the highest or lowest value of this key with which the file loads, to the last digit.
fn push_to_limit(file: &mut Value, path: &[&str], schema: &Value, up: bool) {
    let scale = if schema["type"].to_string().contains("integer") { 1.0 } else { 1000.0 };
    let steps = |value: &Value| value.as_f64().map(|number| (number * scale).round() as i64);
    let contents: Value = serde_json::from_str(parse(file).unwrap().contents()).unwrap();
    let end = steps(&schema[if up { "maximum" } else { "minimum" }]).unwrap();
    let start =
        [path.iter().fold(&contents, |table, key| &table[key]), &schema["default"], &schema["minimum"]];
    let mut good = start.into_iter().find_map(steps).unwrap();
    let (mut next, mut bad) = (end, end);
    while next != good {
        match with(file, path, (next as f64 / scale).into()) {
            Some(changed) => (*file, good) = (changed, next),
            None => bad = next,
        }
        next = good + (bad - good) / 2;
    }
}

/// The largest map that loads, dense and with a border that is mostly one symbol. It leaves the narrowest lane.
fn add_widest_map(file: &mut Value, random: &mut impl Rng) {
    file["targets"] = json!([{ "id": "time", "type": "survive", "seconds": random.random_range(60..400) }]);
    file["legend"] = json!({ "G": { "gate": "time" }, "H": { "life": 99 } });
    let border = *['#', '#', 'G', 'H', '1'].choose(random).unwrap();
    let inside: Vec<char> = ["1#..", "#.", "1H#.", "1", "#1"].choose(random).unwrap().chars().collect();
    let gaps = *[0.0, 0.1, 0.5].choose(random).unwrap();
    let map = |size: usize| {
        let mut symbol = |x: usize, y: usize| {
            let is_border = x.min(y) == 0 || x.max(y) == size - 1;
            if is_border && !random.random_bool(gaps) { border } else { *inside.choose(random).unwrap() }
        };
        let rows: Vec<String> = (0..size).map(|y| (0..size).map(|x| symbol(x, y)).collect()).collect();
        with(file, &["levels"], json!([{ "map": rows }]))
    };
    if let Some(changed) = (1..=30).rev().find_map(map) {
        *file = changed;
    }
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

/// Some of the seats, dealt into up to four sides.
fn sides(random: &mut impl Rng) -> Value {
    let side_of = [(); 4].map(|()| random.random_range(0..5));
    let side = |side| (0..4).filter(|&seat| side_of[seat] == side).collect::<Vec<_>>();
    (0..4).map(side).filter(|seats| !seats.is_empty()).collect()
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
