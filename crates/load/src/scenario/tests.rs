use super::*;
use crate::fixtures::scenario;
use brickpong_sim::Document;
use serde_json::Value;
use std::time::Duration;

#[path = "../../../protocol/tests/generated/mod.rs"]
mod generated;
#[path = "../../../protocol/tests/generated/reference.rs"]
mod page;

const SMALL: &str = "\
thresholds = [\"phones.gap_p99<50ms\"]
await_results = true

[[stages]]
duration = \"1m\"
load = \"50%\"

[[groups]]
name = \"Phones\"
controls = \"pointer\"
clients = 8
";

fn faults(text: &str) -> String {
    Scenario::parse(text.as_bytes(), "x.toml").unwrap_err().to_string()
}

#[test]
fn a_file_reads_alike_however_it_was_saved_or_typed() {
    let utf16: Vec<u8> = format!("\u{feff}{SMALL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let typed = [
        format!("\u{feff}{}", SMALL.replace('\n', "\r\n")),
        format!("```toml\n{SMALL}```"),
        SMALL.replace(" = ", "\u{a0}=\u{a0}"),
        SMALL.replace("await_results = true", "Await-Results = True").replace("pointer", "Pointer"),
        SMALL.replace("\"1m\"", "60").replace("\"50%\"", "0.5").replace('8', "\"8\""),
    ];
    for source in typed.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(Scenario::parse(&source, "x.toml"), Ok(scenario(SMALL)));
    }
}

#[test]
fn each_fault_is_named_once_by_its_line_and_key() {
    for (old, new, fault) in [
        ("clients", "cleints", "11: groups[0].cleints: unknown key; did you mean `clients`?"),
        ("\"pointer\"", "“pointer”", "use straight quotes"),
        (
            "\"pointer\"",
            "\"pionter\"",
            "10: groups[0].controls: `pionter` is not one of the choices; did you mean",
        ),
        ("\"1m\"", "\"soon\"", "5: stages[0].duration: a time looks like"),
        ("\"50%\"", "50", "6: stages[0].load: 50 is out of range: it must be from 0 to 1; for 50% write 0.5"),
        ("\"50%\"", "\"150%\"", "6: stages[0].load: a share is at most 100%"),
        ("\"50%\"", "0", "4: stages: the load is 0 in every stage"),
        ("duration = \"1m\"", "", "4: stages[0]: a stage needs a `duration`"),
        ("<50ms", "<50", "1: thresholds[0]: gap_p99 needs a time"),
        ("phones.", "fones.", "1: thresholds[0]: there is no group `fones`; use one of `phones`, `all`"),
        ("clients = 8", "rate = 2", "11: groups[0].rate: a rate needs a `stay`"),
        ("clients = 8", "clients = 0", "11: groups[0].clients: 0 is out of range"),
        ("clients = 8", "", "8: groups[0].clients: a group needs `clients` or a `rate`"),
        (
            "clients = 8",
            "clients = 8\nkind = 'visitors'",
            "10: groups[0].controls: a group of the kind `visitors` has no use",
        ),
        (
            "clients = 8",
            "clients = 8\n[[groups]]\nname = 'phones'\nclients = 1",
            "13: groups[1].name: another group has",
        ),
        (
            "clients = 8",
            "clients = 8\n[[groups]]\nkind = 'spectators'\nwatch = 'x'\nclients = 1",
            "14: groups[1].watch",
        ),
        (
            "await_results = true",
            "version = 2\nlater = 1",
            "2: version: 2 is out of range: it must be 1; this file needs a later",
        ),
    ] {
        let told = faults(&SMALL.replace(old, new));
        assert!(
            told.starts_with("x.toml:") && told.contains(fault) && told.lines().count() == 1,
            "{new}: {told}"
        );
    }
    assert_eq!(faults("").lines().count(), 2);
    assert_eq!(faults(&SMALL.replace("1m", "soon").replace("clients", "cleints")).lines().count(), 2);
}

#[test]
fn a_scaled_scenario_keeps_every_group_and_the_shape_of_its_stages() {
    let mut evening = scenario(SHIPPED[1].1);
    evening.scale(0.01);
    evening.fit_into(Duration::from_secs(60));
    assert_eq!(
        evening.groups.iter().map(|group| group.clients.unwrap()).collect::<Vec<_>>(),
        [4, 3, 2, 2, 2]
    );
    assert_eq!(
        evening.stages.iter().map(|stage| stage.duration.0.as_secs_f64().round()).collect::<Vec<_>>(),
        [10.0, 50.0]
    );
    evening.scale(1000.0);
    assert_eq!((evening.groups[0].clients, evening.faults()), (Some(256), vec![]));
}

#[test]
fn the_guides_example_loads() {
    let guide = include_str!("../../../../docs/load-testing.md");
    let example = guide.split("```").find_map(|block| block.strip_prefix("toml\n")).unwrap();
    assert!(scenario(example).groups.len() > 1);
}

const INTRO: &str = "\
[Load testing](../load-testing.md) has an example. A file is TOML or JSON, and is read as leniently as a mode file. A time is
written as `\"500ms\"`, `\"30s\"` or `\"1h 30m\"`, or as a number of seconds, and a share as `0.1` or `\"10%\"`. A run has 2,000,000
arrivals at most, in all its shards together.

";

#[test]
fn the_page_of_keys_is_current() {
    let schema = Document::schema_of::<Scenario>();
    let keys = |table: &Value| table["properties"].as_object().unwrap().clone().into_iter();
    let head = ["key", "default", "range", "meaning"];
    let mut body =
        format!("{INTRO}{}", page::table(head, keys(&schema).map(|(key, value)| row(&key, &value))));
    for part in ["stages", "groups"] {
        let rows = keys(&schema["properties"][part]["items"]).map(|(key, value)| row(&key, &value));
        body += &format!("## `[[{part}]]`\n\n{}", page::table(head, rows));
    }
    page::assert_page("scenarios", "The keys of a scenario", &body);
}

fn row(key: &str, schema: &Value) -> [String; 4] {
    let shown = |value: &Value| match value {
        Value::String(text) if !text.is_empty() => format!("`{text}`"),
        Value::Number(number) => number.as_f64().unwrap().to_string(),
        Value::Bool(flag) => flag.to_string(),
        _ => String::new(),
    };
    let choices = schema["enum"].as_array().or(schema["items"]["enum"].as_array());
    let range = match (choices, schema["format"].as_str()) {
        (Some(choices), _) => choices.iter().map(shown).collect::<Vec<_>>().join(", "),
        (_, Some(format @ ("time" | "share"))) => format!("a {format}"),
        _ if schema["maximum"].is_number() => {
            format!("{} to {}", shown(&schema["minimum"]), shown(&schema["maximum"]))
        }
        _ if schema["maxItems"].is_number() => format!("up to {}", schema["maxItems"]),
        _ => String::new(),
    };
    use Kind::*;
    let kinds = [Players, Spectators, Idle, Ranked, Daily, Tournament, Visitors];
    let takers: Vec<_> = kinds.into_iter().filter(|kind| kind.takes(key)).map(Kind::name).collect();
    let whose =
        if takers.len() < kinds.len() { format!(" For: {}.", takers.join(", ")) } else { String::new() };
    [
        format!("`{key}`"),
        shown(&schema["default"]),
        range,
        format!("{}{whose}", schema["description"].as_str().unwrap()),
    ]
}
