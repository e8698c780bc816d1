use super::*;
use crate::fixtures::ms;
use crate::ledger::{Check, Ledger};
use serde_json::{Value, json};

/// Four players who saw gaps of 2 ms for ten seconds, held to `gap_p99<50ms`, after this change.
fn report(change: impl FnOnce(&mut Findings)) -> Report {
    let mut tally = Tally::default();
    tally.times_mut(Wait::Gap).record(ms(2));
    let mut findings = Findings {
        measured: Some(ms(3000)..ms(13_000)),
        timeline: [1000, 2000].map(|at| Sample::new(ms(at), 4, &tally, 0.1, &Times::default())).into(),
        cohorts: [(Cohort::Players, (4, tally))].into(),
        ..Findings::default()
    };
    change(&mut findings);
    let plan = Plan { players: 4, thresholds: vec!["gap_p99<50ms".parse().unwrap()], ..Plan::default() };
    Report::new("http://example.com/".into(), &plan, findings)
}

fn tally(findings: &mut Findings, cohort: Cohort) -> &mut Tally {
    &mut findings.cohorts.entry(cohort).or_default().1
}

fn slow(findings: &mut Findings) {
    tally(findings, Cohort::Players).times_mut(Wait::Gap).record(ms(80));
}

fn violate(findings: &mut Findings, detail: &str) {
    let mut ledger = Ledger::default();
    ledger.violate(Check::Readable, ms(0), None, detail.into());
    findings.violations = ledger.violations;
}

#[test]
fn a_clean_run_passes_and_its_json_has_the_promised_shape() {
    let json: Value = serde_json::from_str(&report(|_| {}).to_json()).unwrap();
    for (pointer, value) in [
        ("/version", json!(1)),
        ("/verdict", json!("passed")),
        ("/failures", json!([])),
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
fn each_breakage_fails_the_run_even_if_it_was_interrupted() {
    let breakages: [fn(&mut Findings); 5] = [
        |findings| violate(findings, "?"),
        |findings| tally(findings, Cohort::Players).shut_out = 1,
        |findings| tally(findings, Cohort::Spectators).shut_out = 1,
        |findings| tally(findings, Cohort::Players).seats_lost = 1,
        |findings| findings.matches.lost = 1,
    ];
    for breakage in breakages {
        let report = report(|findings| {
            breakage(findings);
            findings.interrupted = true;
        });
        assert_eq!((report.verdict, report.failures.len()), (Verdict::Failed, 1));
    }
}

#[test]
fn a_run_with_no_play_fails() {
    assert_eq!(
        report(|findings| *tally(findings, Cohort::Players) = Tally::default()).verdict,
        Verdict::Failed
    );
}

#[test]
fn an_interrupted_run_does_not_pass() {
    assert_eq!(report(|findings| findings.interrupted = true).verdict, Verdict::Interrupted);
}

#[test]
fn what_befalls_those_who_misbehave_is_reported_apart() {
    let report = report(|findings| {
        let theirs = tally(findings, Cohort::Misbehaving);
        theirs.times_mut(Wait::Gap).record(ms(9000));
        (theirs.seats_lost, theirs.shut_out) = (1, 1);
    });
    assert_eq!(report.verdict, Verdict::Passed);
    assert_eq!(report.cohorts[&Cohort::Misbehaving].seats_lost, 1);
}

#[test]
fn a_miss_is_the_servers_only_if_the_tester_kept_up() {
    assert!(report(slow).to_text().contains("A threshold was missed.\ngap_p99<50ms was missed: 80."));
    let strains: [fn(&mut Findings); 3] = [
        |findings| findings.tester_busy = ms(9500),
        |findings| findings.tester_lag.record(ms(40)),
        |findings| tally(findings, Cohort::Players).error(TESTER_LIMIT.into()),
    ];
    for strain in strains {
        let report = report(|findings| {
            slow(findings);
            strain(findings);
        });
        assert_eq!(report.verdict, Verdict::Missed);
        assert!(report.to_text().contains("Inconclusive: the tester was the bottleneck"));
    }
}

#[test]
fn a_servers_words_stay_text() {
    let report = report(|findings| violate(findings, &"<script>\u{1b}[2J".repeat(9000)));
    assert!(report.to_html().contains("&lt;script&gt;") && !report.to_html().contains("<script"));
    assert!(!report.to_text().contains('\u{1b}'));
}

#[test]
fn the_page_has_charts_and_asks_for_nothing() {
    let page = report(|_| {}).to_html();
    assert_eq!(page.matches("<svg").count(), 5);
    assert!(["src=", "href=", "url(", "NaN"].iter().all(|word| !page.contains(word)));
}
