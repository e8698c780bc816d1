//! Validates a parsed file against the JSON Schema, so keys, types and ranges are stated only on the Rust types.

use super::syntax::{Content, Node};
use crate::mode::fault::{Diagnostics, is_control, nearest};
use serde_json::{Map, Value};

/// In characters. A key is copied into the path of all that is under it, so a longer one is not looked into.
const LONGEST_KEY: usize = 100;

/// The file in the spelling that serde expects, less the values that are at fault.
pub(super) fn validate(tree: &Node, schema: &Value, report: &mut Diagnostics) -> Option<Value> {
    Validator { root: schema, report }.value(tree, schema, "")
}

/// A key or a choice in its one spelling: `On-Expire` is `on_expire`.
pub(in crate::mode) fn keyword(written: &str) -> String {
    // Keyboards for Chinese and Japanese type full-width letters, which lie at one distance from ASCII.
    let narrow = |symbol| match symbol {
        '！'..='～' => char::from((u32::from(symbol) - 0xfee0) as u8),
        _ => symbol,
    };
    written.trim().chars().map(narrow).collect::<String>().to_lowercase().replace(['-', ' '], "_")
}

/// Text with each run of white space as one space.
pub(in crate::mode) fn one_line(written: &str) -> String {
    written.split_whitespace().collect::<Vec<_>>().join(" ")
}

struct Validator<'a> {
    root: &'a Value,
    report: &'a mut Diagnostics,
}

impl Validator<'_> {
    fn value(&mut self, node: &Node, schema: &Value, key: &str) -> Option<Value> {
        self.report.place(key, node.line);
        let allows = |name: &str| types(schema).any(|allowed| allowed == name);
        match &node.content {
            Content::Null if !key.is_empty() && !key.ends_with(']') => None,
            Content::Flag(flag) if allows("boolean") => Some(Value::Bool(*flag)),
            Content::Number(number) if allows("integer") || allows("number") => {
                self.number(*number, allows("integer"), schema, key)
            }
            Content::Text { text, first_line } if allows("string") => {
                let rows = if schema["items"].is_object() { text.lines().count() } else { 0 };
                for (row, line) in first_line.iter().flat_map(|&first| first..).take(rows).enumerate() {
                    self.report.place(&format!("{key}[{row}]"), line);
                }
                self.text(text, schema, key)
            }
            Content::Text { text, .. } if let Some(content) = unquoted(text) => {
                self.value(&Node { line: node.line, content }, schema, key)
            }
            Content::List(items) if allows("array") => self.list(items, schema, key),
            Content::Table(entries) if allows("object") => self.table(entries, schema, key),
            other => {
                self.wrong_type(other, schema, key);
                None
            }
        }
    }

    fn wrong_type(&mut self, found: &Content, schema: &Value, key: &str) {
        let wanted: Vec<_> = types(schema).filter(|&name| name != "null").map(type_in_words).collect();
        let found_type = match found {
            Content::Null => "null",
            Content::Flag(_) => "boolean",
            Content::Number(_) => "number",
            Content::Text { .. } => "string",
            Content::List(_) => "array",
            Content::Table(_) => "object",
        };
        let cause = format!("must be {}, not {}", wanted.join(" or "), type_in_words(found_type));
        let fault = self.report.fault(key, cause);
        match found {
            Content::Number(_) if wanted == ["text"] => fault.suggest("put it in quotes"),
            Content::Table(_) if schema["items"]["type"] == "object" => {
                fault.suggest(format!("head each one with `[[{key}]]`"));
            }
            Content::Number(number) if schema["properties"]["weight"].is_object() => {
                fault.suggest(format!("write `{{ weight = {number} }}`"));
            }
            _ => {}
        }
    }

    fn number(&mut self, number: f64, whole: bool, schema: &Value, key: &str) -> Option<Value> {
        let (least, most) = (schema["minimum"].as_f64()?, schema["maximum"].as_f64()?);
        if !(least..=most).contains(&number) {
            let range = if least == most { least.to_string() } else { format!("from {least} to {most}") };
            let shown = if number.abs() < 1e15 { number.to_string() } else { format!("{number:e}") };
            let fault = self.report.fault(key, format!("{shown} is out of range: it must be {range}"));
            if key == "version" && number > most {
                fault.suggest("this file needs a later brickpong");
            } else if !whole && most == 1.0 && (2.0..=100.0).contains(&number) {
                fault.suggest(format!("for {number}% write {}", number / 100.0));
            }
            return None;
        }
        if whole && number.fract() != 0.0 {
            self.report.fault(key, format!("must be a whole number, not {number}"));
            return None;
        }
        Some(if whole { Value::from(number as i64) } else { Value::from(number) })
    }

    fn text(&mut self, written: &str, schema: &Value, key: &str) -> Option<Value> {
        if let Some(choices) = schema["enum"].as_array() {
            let choice = Value::from(keyword(written));
            if choices.contains(&choice) {
                return Some(choice);
            }
            let fault = self.report.fault(key, format!("`{written}` is not one of the choices"));
            fault.suggest_among(written, choices.iter().filter_map(Value::as_str));
            return None;
        }
        // Only a map has no limit of its own, and its lines matter.
        let Some(longest) = schema["maxLength"].as_u64() else { return Some(written.into()) };
        let text = one_line(written);
        let length = text.chars().count() as u64;
        let cause = if length > longest {
            format!("is {length} characters long, and the most is {longest}")
        } else if length == 0 && schema["minLength"] == 1 {
            "must not be empty".to_owned()
        } else if text.contains(is_control) {
            "must not hold control characters".to_owned()
        } else {
            return Some(text.into());
        };
        self.report.fault(key, cause);
        None
    }

    fn list(&mut self, items: &[Node], schema: &Value, key: &str) -> Option<Value> {
        let (fewest, most) = (schema["minItems"].as_u64().unwrap_or(0), schema["maxItems"].as_u64()?);
        if !(fewest..=most).contains(&(items.len() as u64)) {
            let range = if fewest == most { most.to_string() } else { format!("from {fewest} to {most}") };
            self.report.fault(key, format!("has {} items, and must have {range}", items.len()));
            return None;
        }
        let valid = items.iter().enumerate();
        let valid: Vec<_> = valid
            .map(|(index, item)| self.value(item, &schema["items"], &format!("{key}[{index}]")))
            .collect();
        valid.into_iter().collect()
    }

    fn table(&mut self, entries: &[(String, Node)], schema: &Value, table_key: &str) -> Option<Value> {
        if let Some(most) = schema["maxProperties"].as_u64().filter(|&most| entries.len() as u64 > most) {
            self.report.fault(table_key, format!("has {} keys, and the most is {most}", entries.len()));
            return None;
        }
        let mut table = Map::new();
        // `$schema` is how a JSON file tells an editor of its schema.
        for (written, node) in entries.iter().filter(|(written, _)| written != "$schema") {
            let (name, value_schema) = match schema["properties"].get(keyword(written)) {
                Some(known) => (keyword(written), known),
                None => (written.chars().take(LONGEST_KEY).collect(), &schema["additionalProperties"]),
            };
            let key = if table_key.is_empty() { name.clone() } else { format!("{table_key}.{name}") };
            let repeated = self.report.is_written(&key);
            self.report.place(&key, node.line);
            if !value_schema.is_object() {
                self.unknown_key(&name, schema, &key);
            } else if written.chars().count() > LONGEST_KEY {
                self.report.fault(&key, format!("is over {LONGEST_KEY} characters long"));
            } else if repeated {
                self.report.fault(&key, "is given twice");
            } else if let Some(value) = self.value(node, value_schema, &key) {
                table.insert(name, value);
            }
        }
        Some(Value::Object(table))
    }

    fn unknown_key(&mut self, written: &str, schema: &Value, key: &str) {
        if self.report.is_crowded() {
            self.report.fault(key, "unknown key");
            return;
        }
        let name = keyword(written);
        let sections =
            properties(self.root).filter(|(_, section)| section["properties"].get(&name).is_some());
        let home = match self.root["properties"].get(&name) {
            Some(_) => Some("at the top, before the first table".to_owned()),
            None => sections.map(|(section, _)| format!("in `[{section}]`")).next(),
        };
        let siblings = || properties(schema).map(|(sibling, _)| sibling);
        let fault = self.report.fault(key, "unknown key");
        match home.filter(|_| nearest(&name, siblings()).is_none()) {
            Some(home) => fault.suggest(format!("`{name}` belongs {home}")),
            None => fault.suggest_among(&name, siblings()),
        }
    }
}

/// A number or a flag that was put in quotes.
pub(super) fn unquoted(text: &str) -> Option<Content> {
    let text = text.trim().to_lowercase();
    text.parse().map(Content::Flag).ok().or_else(|| text.parse().map(Content::Number).ok())
}

fn properties(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    schema["properties"].as_object().into_iter().flatten().map(|(name, schema)| (name.as_str(), schema))
}

pub(super) fn types(schema: &Value) -> impl Iterator<Item = &str> {
    let several = schema["type"].as_array().into_iter().flatten();
    several.chain([&schema["type"]]).filter_map(Value::as_str)
}

fn type_in_words(name: &str) -> &'static str {
    match name {
        "boolean" => "true or false",
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "text",
        "array" => "a list",
        "object" => "a table",
        _ => "null",
    }
}
