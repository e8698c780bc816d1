//! `docs/reference/mode-keys.md` is what the schema says.

use crate::reference::{assert_page, table};
use brickpong_sim::Mode;
use serde_json::Value;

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
    }
    assert_page("mode-keys", "The keys of a mode", &body);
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
