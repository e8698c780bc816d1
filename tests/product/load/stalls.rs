//! A server that hangs fails the run, whenever it does.

use super::tester::{Ended, Tester};
use crate::support::Server;

const STOPPED: &str = "The server stopped sending";

/// The server is frozen for good once the tester has said these words.
async fn frozen_at(words: &str, options: &str) -> Ended {
    let server = Server::start(&[]);
    let mut tester = Tester::start(&server.url(), options);
    tester.says(words).await;
    server.signal("STOP");
    tester.ended().await
}

#[tokio::test]
async fn in_a_match_with_or_without_thresholds() {
    let (plain, held) = tokio::join!(
        frozen_at("measuring", "--players 4 --duration 5s"),
        frozen_at("measuring", "--players 4 --duration 6s --threshold gap_p99<2s"),
    );
    assert!(plain.with(1, STOPPED).figure("/players/stalls") >= 4.0);
    assert!(held.with(1, "gap_p99<2s was missed").figure("/players/ack/max_ms") > 2000.0);
}

#[tokio::test]
async fn too_late_for_a_long_gap_or_while_no_batch_is_due() {
    let (late, idle) = tokio::join!(
        frozen_at("measuring", "--players 4 --duration 4s --max-gap 5s"),
        frozen_at("measuring", "--idle 4 --duration 4s"),
    );
    assert_eq!(late.with(1, STOPPED).figure("/players/stalls"), 4.0);
    assert_eq!(idle.with(1, STOPPED).figure("/idle/stalls"), 4.0);
}

#[tokio::test]
async fn even_if_it_comes_back() {
    let server = Server::start(&[]);
    let mut tester = Tester::start(&server.url(), "--players 4 --duration 1h");
    tester.says("measuring").await;
    server.signal("STOP");
    for _second in 0..4 {
        tester.says("measuring").await;
    }
    server.signal("CONT");
    tester.says(" Hz").await;
    assert_eq!(tester.interrupted().await.with(1, STOPPED).figure("/players/errors"), 0.0);
}

#[tokio::test]
async fn in_a_search_for_capacity_after_a_trial_has_passed() {
    let search = "--find-capacity --players 4 --duration 2s --timeout 5s --threshold errors==0";
    let ended = frozen_at("[8]", search).await.with(1, "After this trial, no brickpong server answers");
    assert_eq!(ended.report["capacity"]["limited_by"], "unfinished");
}
