use super::*;
use crate::checks::Check;
use crate::fixtures::{ms, plan, rng, scenario};
use crate::measurements::{Cohort, Measurements, TimeHistogram, Wait};
use crate::server_side::ServerSample;
use crate::{Plan, Summary};
use rand::RngExt;
use serde_json::{Value, json};

/// Four players who saw gaps of 2 ms for ten seconds, held to `gap_p99<50ms`.
fn recording() -> Recording {
    let mut players = GroupRecord { clients: 4, ..GroupRecord::new("players", Cohort::Players) };
    players.measured.times_mut(Wait::Gap).record(ms(2));
    let plan = Plan {
        players: 4,
        duration: Some(ms(10_000)),
        thresholds: vec!["gap_p99<50ms".parse().unwrap()],
        ..plan()
    };
    let scenario = plan.scenario().unwrap();
    let sample =
        |at| Sample::new(ms(at), 4, &players.measured, &players.measured, 0.1, &TimeHistogram::default());
    Recording {
        server: "http://example.com/".into(),
        plan: plan.to_json(&scenario),
        scenario,
        measured: Some(ms(3000)..ms(13_000)),
        timeline: [1000, 2000].map(sample).into(),
        testers: vec![TesterRecord { measured: ms(10_000), ..TesterRecord::default() }],
        records: vec![players],
        ..Recording::default()
    }
}

fn report(change: impl FnOnce(&mut Recording)) -> Report {
    let mut recording = recording();
    change(&mut recording);
    Report::new(recording)
}

fn json_of(report: &Report) -> Value {
    serde_json::from_str(&report.to_json()).unwrap()
}

fn measured_by(data: &mut Recording, cohort: Cohort) -> &mut Measurements {
    if data.records.iter().all(|record| record.cohort != cohort) {
        data.records.push(GroupRecord::new(cohort.name(), cohort));
    }
    &mut data.records.iter_mut().find(|record| record.cohort == cohort).unwrap().measured
}

fn slow(data: &mut Recording) {
    measured_by(data, Cohort::Players).times_mut(Wait::Gap).record(ms(80));
}

fn violation(data: &mut Recording, detail: &str) {
    data.records[0].violations.add(Check::Readable, ms(0), None, detail.into());
}

#[test]
fn a_clean_run_passes_and_its_json_has_the_promised_shape() {
    let json = json_of(&report(|_| {}));
    for (pointer, value) in [
        ("/version", json!(2)),
        ("/verdict", json!("passed")),
        ("/failures", json!([])),
        ("/plan/input_rate", json!(5.0)),
        ("/measured_s", json!(10.0)),
        ("/thresholds/0", json!({"threshold": "gap_p99<50ms", "value": 2.0, "unit": "ms", "met": true})),
        ("/players/gap/p99_ms", json!(2.0)),
        ("/groups/players/gap/p99_ms", json!(2.0)),
        ("/players/pause/p99_ms", Value::Null),
        ("/players/seats_lost", json!(0)),
        ("/matches", json!({"finished": 0, "ids": [], "read_back": 0, "lost": 0, "lost_in": []})),
        ("/violations/count", json!(0)),
        ("/tester/bottleneck", json!(false)),
        ("/timeline/1/online", json!(4)),
    ] {
        assert_eq!(json.pointer(pointer), Some(&value), "{pointer}");
    }
}

#[test]
fn each_failure_fails_the_run_even_if_it_was_interrupted() {
    let failures: [fn(&mut Recording); 6] = [
        |data| measured_by(data, Cohort::Players).stall(ms(2500)),
        |data| violation(data, "?"),
        |data| measured_by(data, Cohort::Players).shut_out = 1,
        |data| measured_by(data, Cohort::Spectators).shut_out = 1,
        |data| measured_by(data, Cohort::Players).seats_lost = 1,
        |data| data.records[0].matches.lost = 1,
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
fn a_group_that_did_not_get_what_it_came_for_fails_the_run() {
    let failures = |change: fn(&mut Recording)| report(change).failures.join(" ");
    assert_eq!(
        failures(|data| data.scenario.await_results = true),
        "Every player left before a match had ended (players)."
    );
    assert!(failures(|data| _ = measured_by(data, Cohort::Spectators)).starts_with("No match was watched"));
    assert!(failures(|data| _ = measured_by(data, Cohort::Visitors)).starts_with("No list was answered"));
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
    let overloads: [fn(&mut Recording); 3] = [
        |data| data.testers[0].busy = ms(9500),
        |data| data.testers[0].lag.record(ms(40)),
        |data| data.testers[0].out_of_sockets = true,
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
    earlier.recording.plan["mode"] = "<script>\u{1b}".into();
    let mut report = report(|_| {});
    report.compare_with(&Summary::from_json(earlier.to_json().as_bytes()).unwrap(), false);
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

#[test]
fn a_figure_that_is_worse_fails_the_run_only_if_it_must_hold() {
    let earlier = Summary::from_json(report(|_| {}).to_json().as_bytes()).unwrap();
    let compared = |gap, must_hold| {
        let mut report =
            report(|data| measured_by(data, Cohort::Players).times_mut(Wait::Gap).record(ms(gap)));
        report.compare_with(&earlier, must_hold);
        report
    };
    assert_eq!([compared(2, true).verdict, compared(30, false).verdict], [Verdict::Passed; 2]);
    let worse = compared(30, true);
    assert!(worse.verdict == Verdict::Missed && worse.to_text().contains("gap p99, ms (players)"));

    let misbehaved =
        |gap| report(|data| measured_by(data, Cohort::Misbehaving).times_mut(Wait::Gap).record(ms(gap)));
    let mut report = misbehaved(9000);
    report.compare_with(&Summary::from_json(misbehaved(2).to_json().as_bytes()).unwrap(), true);
    assert_eq!(report.verdict, Verdict::Passed);
}

/// Two groups of players that both saw gaps of 2 ms, and visitors.
fn event(thresholds: &str) -> Recording {
    let text = format!(
        "thresholds = [{thresholds}]
        stages = [{{duration = 60}}]
        groups = [{{name = 'desks', clients = 8}}, {{name = 'phones', clients = 8}}, {{kind = 'visitors', clients = 9}}]"
    );
    let players = |name: &str| GroupRecord { name: name.into(), ..recording().records.remove(0) };
    let mut records =
        vec![players("desks"), players("phones"), GroupRecord::new("visitors", Cohort::Visitors)];
    records[2].measured.times_mut(Wait::Api).record(ms(2));
    Recording { plan: Value::Null, scenario: scenario(&text), records, ..recording() }
}

#[test]
fn a_threshold_means_a_group_a_cohort_or_all_and_a_miss_names_the_group() {
    let mut recording = event(
        "'desks.gap_max<50ms', 'phones.gap_max<50ms', 'gap_max<60ms', 'errors==0', 'all.errors==0', 'page_max<1ms'",
    );
    recording.records[1].measured.times_mut(Wait::Gap).record(ms(64));
    recording.records[2].measured.times_mut(Wait::Page).record(ms(2));
    recording.records[2].measured.error("rate_limited".into());
    let expected = [
        "phones.gap_max<50ms was missed: 64.031ms (phones).",
        "gap_max<60ms was missed: 64.031ms (phones).",
        "all.errors==0 was missed: 1 (visitors).",
        "page_max<1ms was missed: 2ms (visitors).",
    ];
    assert_eq!(Report::new(recording).failures, expected);
}

/// As `brickpong report` reads it: from the shard's JSON.
fn as_shard(mut recording: Recording, shard: &str, late_ms: u64) -> Recording {
    let tester = &mut recording.testers[0];
    tester.shard = shard.parse().ok();
    tester.id = tester.shard.unwrap().number as u32;
    (tester.start_at_ms, tester.started_at_ms) = (Some(1_000_000), 1_000_000 + late_ms);
    Recording::from_json(Report::new(recording).to_json().as_bytes()).unwrap()
}

#[test]
fn two_shards_merge_into_the_figures_of_the_same_samples_in_one_run() {
    let (mut rng, thresholds) = (rng(1), "'gap_p99.99<1ms', 'phones.ack_p37<1ms'");
    let [mut whole, mut first, mut second] = [(); 3].map(|()| event(thresholds));
    whole
        .merge(Recording { testers: vec![TesterRecord { id: 9, ..TesterRecord::default() }], ..event("") })
        .unwrap();
    for _sample in 0..20_000 {
        // The second shard is far slower, so no mean of the shards' percentiles would come near.
        let (shard, digits) = if rng.random_bool(0.8) { (&mut first, 5.0) } else { (&mut second, 7.0) };
        let time = std::time::Duration::from_micros(10f64.powf(rng.random_range(1.0..digits)) as u64);
        let (group, wait) = (rng.random_range(0..3), Wait::ALL[rng.random_range(0..Wait::ALL.len())]);
        for recording in [shard, &mut whole] {
            recording.records[group].measured.times_mut(wait).record(time);
        }
    }
    let mut merged = as_shard(second, "2/2", 0);
    merged.merge(as_shard(first, "1/2", 0)).unwrap();
    let [merged, whole] = [merged, whole].map(|recording| json_of(&Report::of_all(recording)));
    assert!(whole["groups"]["phones"]["ack"]["count"].as_u64() > Some(500));
    for part in ["groups", "players", "visitors", "thresholds", "failures", "records"] {
        assert_eq!(merged[part], whole[part], "{part}");
    }
    assert_eq!(merged["timeline"][0]["online"], 8);
}

#[test]
fn a_shard_that_is_missing_or_late_is_named() {
    let merged = |late_ms, of| {
        let mut whole = as_shard(event(""), &format!("1/{of}"), 0);
        whole.merge(as_shard(event(""), &format!("2/{of}"), late_ms)).unwrap();
        Report::of_all(whole)
    };
    assert!(!merged(900, 2).to_text().contains("s late."));
    let a_little = merged(3000, 2);
    assert!(
        a_little.verdict == Verdict::Passed && a_little.to_text().contains("Shard 2/2 started 3.0 s late.")
    );
    assert_eq!(json_of(&a_little)["timeline"][3]["at_s"], 5.0);
    assert!(merged(7000, 2).failures[0].starts_with("Shard 2/2 started 7.0 s late, so"));
    let short = merged(0, 4);
    assert_eq!(
        (short.verdict, short.failures.join(" ")),
        (Verdict::Failed, "Shard 3/4 is missing. Shard 4/4 is missing.".into())
    );
}

#[test]
fn a_shard_judges_no_group_that_it_lacks() {
    let mut shard = as_shard(event("'phones.gap_p99<50ms'"), "1/2", 0);
    shard.records.remove(1);
    assert_eq!(Report::new(shard).verdict, Verdict::Passed);
}

#[test]
fn reports_of_other_runs_are_not_merged() {
    let mut another_evening = as_shard(event(""), "2/2", 0);
    another_evening.testers[0].start_at_ms = Some(0);
    for (other, cause) in [
        (as_shard(event(""), "1/2", 0), "shard 1/2 is in an earlier report too"),
        (as_shard(event(""), "2/3", 0), "3 shards"),
        (as_shard(recording(), "2/2", 0), "another scenario"),
        (another_evening, "another --start-at"),
    ] {
        let refusal = as_shard(event(""), "1/2", 0).merge(other).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let damaged = report(|_| {}).to_json().replace("2000:1", "2000:x");
    assert!(
        Recording::from_json(damaged.as_bytes()).unwrap_err().to_string().contains("a histogram is damaged")
    );
}

#[test]
fn the_servers_side_is_charted_and_what_gave_out_is_named() {
    let sample = |at_s| ServerSample {
        at_s,
        rooms: Some(1.0),
        cpu: Some(2.0),
        workers: Some(2.0),
        ..ServerSample::default()
    };
    let report = report(|data| {
        _ = data.server_metrics.insert("http://node/metrics".into(), [1.0, 2.0, 3.0].map(sample).into())
    });
    assert!(report.to_text().contains("the first to give out was CPU, at 1 s."));
    assert!(report.to_html().contains("Server: CPU, cores"));
}
