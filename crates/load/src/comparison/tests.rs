use super::*;
use serde_json::{Value, json};

/// Its gap at p99 is the mean of these measured seconds, which follow a slow one of the ramp.
fn report(gap_p99_ms: &[f64]) -> Value {
    let seconds = [900.0].iter().chain(gap_p99_ms).enumerate();
    json!({
        "version": 1,
        "verdict": "passed",
        "plan": {"players": 4, "controls": "keys"},
        "tester": {"bottleneck": false},
        "measured_from_s": 0,
        "players": {
            "gap": {"p99_ms": gap_p99_ms.iter().sum::<f64>() / gap_p99_ms.len() as f64, "max_ms": 50},
            "tick_rate": 120,
            "errors": 0,
        },
        "timeline": seconds.map(|(at, ms)| json!({"at_s": at, "gap_p99_ms": ms})).collect::<Vec<_>>(),
    })
}

fn compared(before: &Value, now: &Value) -> Comparison {
    Comparison::new(&Summary::of(before).unwrap(), &Summary::of(now).unwrap())
}

fn mark(pointer: &str, before: f64, now: f64) -> Option<Mark> {
    let [before, now] = [before, now].map(|value| {
        let mut report = report(&[40.0; 4]);
        *report.pointer_mut(pointer).unwrap() = value.into();
        report
    });
    compared(&before, &now).figures.into_iter().find(|change| change.figure == pointer).unwrap().mark
}

#[test]
fn each_kind_of_figure_has_its_own_noise_and_direction() {
    use Mark::{Better, Worse};
    for (pointer, before, now, expected) in [
        ("/players/gap/p99_ms", 40.0, 43.9, None),
        ("/players/gap/p99_ms", 40.0, 44.1, Some(Worse)),
        ("/players/gap/p99_ms", 44.1, 40.0, Some(Better)),
        ("/players/gap/p99_ms", 1.0, 1.9, None),
        ("/players/gap/max_ms", 50.0, 99.0, None),
        ("/players/gap/max_ms", 50.0, 101.0, Some(Worse)),
        ("/players/tick_rate", 120.0, 119.0, None),
        ("/players/tick_rate", 120.0, 118.0, Some(Worse)),
        ("/players/errors", 0.0, 0.0, None),
        ("/players/errors", 0.0, 1.0, Some(Worse)),
        ("/players/errors", 100.0, 130.0, None),
        ("/players/errors", 100.0, 50.0, Some(Better)),
    ] {
        assert_eq!(mark(pointer, before, now), expected, "{pointer} from {before} to {now}");
    }
}

#[test]
fn an_unsteady_run_needs_a_larger_change() {
    let worse = |now: &[f64]| compared(&report(&[40.0; 4]), &report(now)).count(Mark::Worse);
    assert_eq!((worse(&[50.0; 4]), worse(&[35.0, 65.0, 35.0, 65.0])), (1, 0));
}

#[test]
fn a_figure_that_one_run_lacks_is_shown_and_not_marked() {
    let mut now = report(&[40.0]);
    now["players"]["tick_rate"] = Value::Null;
    let comparison = compared(&report(&[40.0]), &now);
    let change = comparison.figures.iter().find(|change| change.figure == "/players/tick_rate").unwrap();
    assert_eq!((change.before, change.now, change.mark), (Some(120.0), None, None));
    assert!(comparison.cautions.is_empty());
}

#[test]
fn unlike_runs_are_pointed_out() {
    let mut before = report(&[40.0]);
    (before["plan"]["players"], before["verdict"]) = (8.into(), "failed".into());
    let cautions = compared(&before, &report(&[40.0])).cautions;
    assert_eq!(
        cautions,
        ["The plans differ: players was 8 and is 4.", "The earlier run's verdict was failed."]
    );
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let with = |pointer, value: Value| {
        let mut report = report(&[40.0]);
        *report.pointer_mut(pointer).unwrap() = value;
        report.to_string()
    };
    for (json, cause) in [
        ("<!DOCTYPE html>".into(), "not JSON"),
        ("[1]".into(), "lacks a version"),
        (r#"{"version":1}"#.into(), "missing field `verdict`"),
        (with("/version", 3.into()), "version 3"),
        (with("/players", 4.into()), "no clients"),
        (with("/players/errors", "many".into()), "/players/errors is not a figure"),
    ] {
        let error = Summary::from_json(json.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
