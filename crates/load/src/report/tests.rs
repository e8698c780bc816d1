use super::*;
use crate::checks::Check;
use crate::fixtures::{ms, plan};
use crate::measurements::{Cohort, Measurements, TESTER_LIMIT, TimeHistogram, Wait};
use crate::{Plan, Summary};
use serde_json::{Value, json};

/// Four players who saw gaps of 2 ms for ten seconds, held to `gap_p99<50ms`, after this change.
fn report(change: impl FnOnce(&mut RunData)) -> Report {
    let mut measured = Measurements::default();
    measured.times_mut(Wait::Gap).record(ms(2));
    let mut data = RunData {
        measured: Some(ms(3000)..ms(13_000)),
        timeline: [1000, 2000]
            .map(|at| Sample::new(ms(at), 4, &measured, 0.1, &TimeHistogram::default()))
            .into(),
        cohorts: [(Cohort::Players, (4, measured))].into(),
        ..RunData::default()
    };
    change(&mut data);
    let plan = Plan { players: 4, thresholds: vec!["gap_p99<50ms".parse().unwrap()], ..plan() };
    Report::new("http://example.com/".into(), &plan, data)
}

fn measured_by(data: &mut RunData, cohort: Cohort) -> &mut Measurements {
    &mut data.cohorts.entry(cohort).or_default().1
}

fn slow(data: &mut RunData) {
    measured_by(data, Cohort::Players).times_mut(Wait::Gap).record(ms(80));
}

fn violation(data: &mut RunData, detail: &str) {
    data.violations.add(Check::Readable, ms(0), None, detail.into());
}

#[test]
fn a_clean_run_passes_and_its_json_has_the_promised_shape() {
    let json: Value = serde_json::from_str(&report(|_| {}).to_json()).unwrap();
    for (pointer, value) in [
        ("/version", json!(1)),
        ("/verdict", json!("passed")),
        ("/failures", json!([])),
        ("/plan/input_rate", json!(5.0)),
        ("/measured_s", json!(10.0)),
        ("/thresholds/0", json!({"threshold": "gap_p99<50ms", "value": 2.0, "unit": "ms", "met": true})),
        ("/players/gap/p99_ms", json!(2.0)),
        ("/players/pause/p99_ms", Value::Null),
        ("/players/seats_lost", json!(0)),
        ("/matches", json!({"finished": 0, "ids": [], "lost": 0, "lost_in": []})),
        ("/violations/count", json!(0)),
        ("/tester/bottleneck", json!(false)),
        ("/timeline/1/online", json!(4)),
    ] {
        assert_eq!(json.pointer(pointer), Some(&value), "{pointer}");
    }
}

#[test]
fn each_failure_fails_the_run_even_if_it_was_interrupted() {
    let failures: [fn(&mut RunData); 6] = [
        |data| measured_by(data, Cohort::Players).stall(ms(2500)),
        |data| violation(data, "?"),
        |data| measured_by(data, Cohort::Players).shut_out = 1,
        |data| measured_by(data, Cohort::Spectators).shut_out = 1,
        |data| measured_by(data, Cohort::Players).seats_lost = 1,
        |data| data.matches.lost = 1,
    ];
    for failure in failures {
        let report = report(|data| {
            failure(data);
            data.interrupted = true;
        });
        assert_eq!((report.verdict, report.failures.len()), (Verdict::Failed, 1));
    }
}

#[test]
fn a_run_with_no_play_fails() {
    assert_eq!(
        report(|data| *measured_by(data, Cohort::Players) = Measurements::default()).verdict,
        Verdict::Failed
    );
}

#[test]
fn an_interrupted_run_does_not_pass() {
    assert_eq!(report(|data| data.interrupted = true).verdict, Verdict::Interrupted);
}

#[test]
fn what_happens_to_those_who_misbehave_is_reported_apart() {
    let report = report(|data| {
        let theirs = measured_by(data, Cohort::Misbehaving);
        theirs.times_mut(Wait::Gap).record(ms(9000));
        (theirs.seats_lost, theirs.shut_out) = (1, 1);
        theirs.stall(ms(9000));
    });
    assert_eq!(report.verdict, Verdict::Passed);
    assert_eq!(report.cohorts[&Cohort::Misbehaving].seats_lost, 1);
}

#[test]
fn a_miss_is_the_servers_only_if_the_tester_kept_up() {
    assert!(report(slow).to_text().contains("A threshold was missed.\ngap_p99<50ms was missed: 80."));
    let overloads: [fn(&mut RunData); 3] = [
        |data| data.tester_busy = ms(9500),
        |data| data.tester_lag.record(ms(40)),
        |data| measured_by(data, Cohort::Players).error(TESTER_LIMIT.into()),
    ];
    for overload in overloads {
        let report = report(|data| {
            slow(data);
            overload(data);
        });
        assert_eq!(report.verdict, Verdict::Missed);
        assert!(report.to_text().contains("Inconclusive: the tester was the bottleneck"));
    }
}

#[test]
fn a_servers_words_stay_text() {
    let report = report(|data| violation(data, &"<script>\u{1b}[2J".repeat(9000)));
    assert!(report.to_html().contains("&lt;script&gt;") && !report.to_html().contains("<script"));
    assert!(!report.to_text().contains('\u{1b}'));
}

#[test]
fn a_comparison_marks_the_text_and_the_page_and_leaves_the_verdict() {
    let mut earlier = report(slow);
    earlier.plan.mode = Some("<script>\u{1b}".into());
    let mut report = report(|_| {});
    report.compare_with(&Summary::from_json(earlier.to_json().as_bytes()).unwrap());
    let (text, page) = (report.to_text(), report.to_html());
    let row = text.lines().find(|line| line.contains("gap p99, ms")).unwrap();
    assert!(row.split_whitespace().skip(4).eq(["80.1", "2.0", "-97.5%", "±1.0", "better"]), "{row}");
    assert!(page.contains(r#"<tr class="good"><td>players</td><td>gap p99, ms</td>"#));
    assert!(page.contains("mode was &lt;script&gt;") && !text.contains('\u{1b}'));
    assert_eq!(report.verdict, Verdict::Passed);
}

#[test]
fn the_page_has_charts_and_asks_for_nothing() {
    let page = report(|_| {}).to_html();
    assert_eq!(page.matches("<svg").count(), 5);
    assert!(["src=", "href=", "url(", "NaN"].iter().all(|word| !page.contains(word)));
}
