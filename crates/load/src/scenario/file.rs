//! From a scenario's file to a checked [`Scenario`], by the reader of mode files.

use super::definition::Scenario;
use super::values::{Share, Time};
use crate::threshold::Threshold;
use brickpong_sim::{Document, ModeFaults};
use serde::Deserialize;
use serde_json::Value;

/// The scenarios that the binary holds: each one's name, and its file.
pub const SHIPPED: [(&str, &str); 3] = [
    ("launch-spike", include_str!("../../scenarios/launch-spike.toml")),
    ("tournament-evening", include_str!("../../scenarios/tournament-evening.toml")),
    ("soak", include_str!("../../scenarios/soak.toml")),
];

impl Scenario {
    /// `file_name` starts each fault.
    pub fn parse(source: &[u8], file_name: &str) -> Result<Scenario, ModeFaults> {
        let schema = Document::schema_of::<Scenario>();
        let (mut value, mut document) = Document::read(source, file_name, &schema)?;
        keep_readable(&mut value, &schema, "", &mut document);
        let mut scenario = Scenario::deserialize(&value).expect("every value has been checked");
        fill_names(&mut scenario);
        check_keys(&scenario, &schema, &mut document);
        // A default stands in for each value that is at fault, and what is wrong with that is no news.
        let parts = ["stages", "groups", "thresholds"].map(|part| (part, document.has_fault_in(part)));
        let is_unsound = |part| parts.contains(&(part, true));
        let is_echo = |key: &str| match key.split_once('[').map_or(key, |(part, _)| part) {
            "thresholds" => is_unsound("thresholds") || is_unsound("groups"),
            "groups" if key.contains('.') => document.has_fault_in(key.split('.').next().unwrap_or(key)),
            _ => document.has_fault_in(key),
        };
        let faults: Vec<_> = scenario.faults().into_iter().filter(|(key, _)| !is_echo(key)).collect();
        for (key, cause) in faults {
            document.fault(&key, cause);
        }
        document.finish().map(|()| scenario)
    }
}

/// Reports and drops each text that is not the time, share or threshold which its schema asks for.
fn keep_readable(value: &mut Value, schema: &Value, key: &str, document: &mut Document) -> bool {
    let fault = match (schema["format"].as_str(), &mut *value) {
        (_, Value::Object(table)) => {
            table.retain(|name, value| {
                let key = if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
                keep_readable(value, &schema["properties"][name], &key, document)
            });
            None
        }
        (_, Value::Array(items)) => {
            let mut keys = (0..).map(|n| format!("{key}[{n}]"));
            items.retain_mut(|item| {
                keep_readable(item, &schema["items"], &keys.next().unwrap_or_default(), document)
            });
            None
        }
        (Some("time"), value) => Time::deserialize(&*value).err(),
        (Some("share"), value) => Share::deserialize(&*value).err(),
        (Some("threshold"), value) => Threshold::deserialize(&*value).err(),
        _ => None,
    };
    fault.map(|cause| document.fault(key, cause.to_string())).is_none()
}

/// Groups' names are in lower case, as thresholds are.
fn fill_names(scenario: &mut Scenario) {
    for (stage, number) in scenario.stages.iter_mut().zip(1..).filter(|(stage, _)| stage.name.is_empty()) {
        stage.name = format!("stage {number}");
    }
    for group in &mut scenario.groups {
        group.name = if group.name.is_empty() { group.kind.name().into() } else { group.name.to_lowercase() };
        group.watch = group.watch.as_deref().map(str::to_lowercase);
    }
}

/// Finds the keys that are missing, and those that would have no effect.
fn check_keys(scenario: &Scenario, schema: &Value, document: &mut Document) {
    for key in (0..scenario.stages.len()).map(|n| format!("stages[{n}]")) {
        if !document.is_written(&format!("{key}.duration")) && !document.has_fault_in(&key) {
            document.fault(&key, "a stage needs a `duration`");
        }
    }
    let keys = schema["properties"]["groups"]["items"]["properties"].as_object().expect("a group is a table");
    for (n, group) in scenario.groups.iter().enumerate() {
        for name in keys.keys().filter(|name| !group.kind.takes(name)) {
            let key = format!("groups[{n}].{name}");
            if document.is_written(&key) && !document.has_fault_in(&format!("groups[{n}].kind")) {
                document
                    .fault(&key, format!("a group of the kind `{}` has no use for it", group.kind.name()));
            }
        }
    }
}
