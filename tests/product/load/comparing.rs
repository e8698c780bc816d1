//! `--controls` and `--compare`.

use super::tester::Tester;
use crate::support::Server;

/// Written by the tester of 7928a36, with 4 players.
const STORED_REPORT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/load-report-1.json");

#[tokio::test]
async fn pointers_send_more_than_keys_and_a_comparison_marks_their_bytes() {
    let server = Server::start(&[]);
    let run = |controls| {
        // The noise is measured from second to second, so in a shorter run one slow second would hide any change.
        let options = format!("--players 4 --duration 12s --controls {controls} --compare {STORED_REPORT}");
        let tester = Tester::start(&server.url(), &options);
        async { tester.ended().await.with(0, "Against the earlier run") }
    };
    let (keys, mixed, pointer) = tokio::join!(run("keys"), run("mixed"), run("pointer --no-compact"));
    let acks = [&keys, &mixed, &pointer].map(|ended| ended.figure("/players/ack/count"));
    assert!(0.0 < acks[0] && acks[0] < acks[1] && acks[1] < acks[2], "{acks:?}");

    assert!(pointer.said.contains("input_rate was 5.0 and is 60.0"), "{}", pointer.said);
    assert!(
        pointer.said.lines().any(|line| line.contains("bytes a second, each") && line.ends_with("WORSE")),
        "{}",
        pointer.said
    );
    assert!(pointer.page.contains(r#"<tr class="bad"><td>players</td><td>bytes a second, each</td>"#));
}

#[tokio::test]
async fn a_bad_file_or_kind_of_controls_stops_the_run_before_it_begins() {
    let server = Server::start(&[]);
    for (options, code, cause) in [
        ("--compare missing.json", 1, "cannot compare with missing.json"),
        ("--compare /dev/null", 1, "it is not JSON"),
        ("--compare /dev/zero", 1, "smaller than 256 MiB"),
        ("--controls pedals", 2, "expected one of `keys`, `pointer`, `mixed`"),
    ] {
        assert!(Tester::start(&server.url(), options).ended().await.with(code, cause).report.is_null());
    }
    assert_eq!(server.metric("rooms").await, 0.0);
}
