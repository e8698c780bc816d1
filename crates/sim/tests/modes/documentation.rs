//! The docs on modes say what the loader does, and `docs/reference/mode-keys.md` is what the schema says.

use crate::files::load;
use crate::reference::{assert_page, table};
use brickpong_sim::Mode;
use serde_json::Value;

const PAGE: &str =
    concat!(include_str!("../../../../docs/modes.md"), include_str!("../../../../docs/mode-rules.md"));

/// The text of each code block in this language.
fn blocks(language: &str) -> Vec<&'static str> {
    PAGE.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect()
}

#[test]
fn every_example_loads() {
    let examples = [blocks("toml\n"), blocks("json\n")].concat();
    assert!(examples.len() >= 4);
    examples.into_iter().for_each(|example| _ = load(example));
}

#[test]
fn the_faults_shown_are_those_of_the_walks_last_step_with_two_slips() {
    let heist = blocks("toml\n").into_iter().find(|example| example.contains("gate = ")).unwrap();
    let slipped = heist.replace("seconds", "secnds").replace("gate = \"keys\"", "gate = \"key\"");
    let faults = Mode::parse(slipped.as_bytes(), "heist.toml").unwrap_err().to_string();
    assert!(PAGE.contains(&faults), "{faults}");
}

const INTRO: &str = "Every key is optional. Lengths are in units of which the default arena has 900, and speeds are per \
                     second.\n[How a mode plays](../mode-rules.md) says how the keys work together.\n\n";

#[test]
fn the_page_of_keys_is_current() {
    let schema = Mode::json_schema();
    let mut body = format!("{INTRO}{}", keys_of(&schema));
    for (key, value) in properties(&schema) {
        let (heading, entry) = if value["properties"].is_object() {
            (format!("[{key}]"), value)
        } else if value["items"]["properties"].is_object() {
            (format!("[[{key}]]"), &value["items"])
        } else if value["additionalProperties"].is_object() {
            (format!("[{key}.SYMBOL]"), &value["additionalProperties"])
        } else {
            continue;
        };
        let about = description(if entry["description"].is_string() { entry } else { value });
        body += &format!("## `{heading}`\n\n{about}\n\n{}", keys_of(entry));
        body += &lists_within(key, entry);
    }
    assert_page("mode-keys", "The keys of a mode", &body);
}

/// A section for each list of tables inside this table, and for those inside them.
fn lists_within(path: &str, schema: &Value) -> String {
    let lists = properties(schema).filter(|(_, value)| value["items"]["properties"].is_object());
    let section = |(key, list): (&String, &Value)| {
        let (path, entry) = (format!("{path}.{key}"), &list["items"]);
        format!(
            "## `[[{path}]]`\n\n{}\n\n{}{}",
            description(entry),
            keys_of(entry),
            lists_within(&path, entry)
        )
    };
    lists.map(section).collect()
}

/// The file's own tables have sections. One inside those has dotted keys.
fn keys_of(schema: &Value) -> String {
    let is_file = schema["$schema"].is_string();
    let mut rows = Vec::new();
    for (key, value) in properties(schema).filter(|(_, value)| !(is_file && value["properties"].is_object()))
    {
        rows.push(row(key, value));
        rows.extend(properties(value).map(|(inner, value)| row(&format!("{key}.{inner}"), value)));
    }
    table(["key", "default", "range", "meaning"], rows)
}

fn row(key: &str, schema: &Value) -> [String; 4] {
    // A switch that is off is left out of a stored mode, and so has no default in the schema.
    let is_off = schema["type"] == "boolean" && schema["default"].is_null();
    let default = if is_off { false.to_string() } else { scalar(&schema["default"]) };
    [format!("`{key}`"), default, range(schema), description(schema).to_owned()]
}

fn range(schema: &Value) -> String {
    let most = |key: &str, unit: &str| Some(format!("up to {}{unit}", schema[key].as_u64()?));
    let numbers = || Some(format!("{} to {}", schema["minimum"].as_f64()?, schema["maximum"].as_f64()?));
    let choices = || {
        let choices = schema["enum"].as_array()?.iter().filter(|choice| !choice.is_null());
        Some(choices.map(scalar).collect::<Vec<_>>().join(", "))
    };
    (choices().or_else(numbers))
        .or_else(|| most("maxLength", " characters"))
        .or_else(|| most("maxItems", ""))
        .or_else(|| most("maxProperties", ""))
        .unwrap_or_default()
}

fn scalar(value: &Value) -> String {
    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.as_f64().unwrap().to_string(),
        Value::String(text) if !text.is_empty() => format!("`{text}`"),
        _ => String::new(),
    }
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_else(|| panic!("{schema} has no description"))
}
