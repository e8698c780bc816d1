//! `brickpong load`, against servers that are sound, full, restarted or lying.

mod events;
pub(crate) mod tester;
mod troubles;

use crate::support::{Server, brickpong, until};
use std::process::Command;
use tempfile::TempDir;
use tester::{Ended, Front, Tester, certificate};

async fn run(url: &str, options: &str) -> Ended {
    Tester::start(url, options).ended().await
}

#[tokio::test]
async fn a_clean_run_plays_rematches_and_reports_them() {
    let server = Server::start(&[]);
    let options = "--rooms 2 --spectators 3 --idle 5 --mode sprint --duration 14s --threshold ack_p50<10s";
    let ended = run(&server.url(), options).await.with(0, "Passed.");
    for (cohort, clients) in [("players", 8.0), ("spectators", 3.0), ("idle", 5.0)] {
        assert_eq!(ended.figure(&format!("/{cohort}/join/count")), clients);
        assert_eq!(ended.figure(&format!("/{cohort}/errors")), 0.0);
    }
    assert!(ended.figure("/spectators/gap/count") > 0.0 && ended.figure("/idle/gap/count") == 0.0);
    assert!(ended.figure("/players/tick_rate") > 0.0 && ended.figure("/players/bytes_per_player") > 0.0);
    assert!(ended.page.contains("<svg") && ended.said.contains(" measuring: 16 online"));

    let ids = ended.report["matches"]["ids"].as_array().unwrap();
    assert!(ids.len() > 2, "{}", ended.said);
    for path in ids.iter().map(|id| format!("/api/matches/{}", id.as_str().unwrap())) {
        until("it is stored", async || server.endpoint.get(&path).await.unwrap().status == 200).await;
    }
    assert_eq!(server.endpoint.get("/api/scores?mode=sprint").await.unwrap().text(), "[]");
}

#[tokio::test]
async fn a_run_on_datagrams_is_checked_alike_and_says_if_it_has_none() {
    let (server, without) = (Server::start(&[]), Server::start(&["--no-datagrams"]));
    let options = "--players 8 --transport mixed --controls mixed --mode classic --duration 6s";
    let (mixed, fallen_back) =
        (Tester::start(&server.url(), options), Tester::start(&without.url(), options));
    server.metric_becomes("datagram_clients", 4.0).await;
    let mixed = mixed.ended().await.with(0, "Passed.");
    assert!(
        mixed.figure("/players/errors") == 0.0 && mixed.figure("/players/ack/count") > 0.0,
        "{}",
        mixed.said
    );
    assert_eq!(fallen_back.ended().await.with(0, "no_datagrams").figure("/players/errors"), 4.0);
}

#[tokio::test]
async fn a_missed_threshold_exits_99() {
    let server = Server::start(&[]);
    let options =
        "--players 6 --quick-play --format json --duration 2s --threshold gap_p99<1ms --threshold errors==0";
    let ended = run(&format!("ws://{}/ws", server.address), options).await.with(99, "gap_p99<1ms was missed");
    assert_eq!(
        (&ended.report["thresholds"][0]["met"], &ended.report["thresholds"][1]["met"]),
        (&false.into(), &true.into())
    );
}

#[tokio::test]
async fn a_run_that_cannot_begin_says_why_and_leaves_no_report() {
    let unanswered = tokio::net::TcpSocket::new_v4().unwrap();
    unanswered.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let ended = run(&format!("http://{}", unanswered.local_addr().unwrap()), "").await;
    assert!(ended.with(1, "no brickpong server answers").report.is_null());

    let server = Server::start(&[]);
    run(&server.url(), "--mode nonesuch").await.with(1, "no mode \"nonesuch\"");
    run(&server.url(), "--mode duel").await.with(1, "give --per-room 2");
    run(&server.url(), "--players 0").await.with(1, "at least one player");
    run(&server.url(), "--threshold gap_p99<50").await.with(2, "needs a time");
    let unwritable =
        brickpong().args(["load", &server.url(), "--html", "/dev/null/report.html"]).output().unwrap();
    assert!(String::from_utf8_lossy(&unwritable.stderr).contains("cannot write /dev/null/report.html"));
    assert_eq!(server.metric("rooms").await, 0.0);
}

#[tokio::test]
async fn clients_that_cannot_get_in_fail_the_run() {
    let server = Server::start(&["--max-connections", "6"]);
    let ended = run(&server.url(), "--players 8 --ramp 1s --duration 1s --timeout 6s").await;
    let ended = ended.with(1, "2 of 8 clients (players) could not get in");
    assert!(ended.figure("/players/errors_by_cause/too_many_connections") >= 2.0);
    assert!(
        ended.said.contains("Raise the server's --max-connections.") && ended.said.contains("went untested")
    );
}

#[tokio::test]
async fn a_low_open_file_limit_is_raised_or_explained() {
    let server = Server::start(&[]);
    let under = |limit: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"ulimit {limit} && exec "$@""#), "sh"]).arg(brickpong().get_program());
        Tester::launch(shell, &server.url(), "--idle 80 --duration 100ms").ended()
    };
    assert_eq!(under("-Sn 40").await.with(0, "Passed.").figure("/idle/join/count"), 80.0);
    under("-n 40").await.with(1, "this process may have only 40");
}

#[tokio::test]
async fn ctrl_c_writes_the_reports_and_frees_the_seats() {
    let server = Server::start(&[]);
    let mut tester = Tester::start(&server.url(), "--players 4 --duration 1h");
    tester.says("measuring").await;
    let ended = tester.interrupted().await.with(130, "Interrupted.");
    assert!(ended.figure("/players/gap/count") > 0.0 && ended.page.contains("Interrupted"));
    let left = r#"disconnects_total{cause="left"}"#;
    server.metric_becomes(left, 4.0).await;
}

#[tokio::test]
async fn those_who_misbehave_are_reported_apart_and_harm_nobody() {
    let server = Server::start(&[]);
    let ended = run(&server.url(), "--players 20 --misbehave 50% --duration 10s").await.with(0, "Passed.");
    assert_eq!(
        ["/players/clients", "/players/errors", "/players/reconnects"].map(|p| ended.figure(p)),
        [10.0, 0.0, 0.0]
    );
    assert!(ended.figure("/misbehaving/reconnects") >= 2.0 && ended.figure("/misbehaving/errors") >= 2.0);
    assert!(ended.figure("/misbehaving/gap/max_ms") >= 2000.0);
    assert!(server.metric(r#"disconnects_total{cause="lost"}"#).await >= 4.0);
}

#[tokio::test]
async fn a_server_that_lies_about_a_ball_fails_the_run() {
    fn swap_vx_and_vy(bytes: &mut [u8]) {
        for at in 3..bytes.len() {
            if let [b'"', b'v', axis @ (b'x' | b'y'), b'"'] = &mut bytes[at - 3..=at] {
                *axis ^= b'x' ^ b'y';
            }
        }
    }
    let server = Server::start(&[]);
    let front = Front::start(server.address, None, swap_vx_and_vy).await;
    let ended = run(&format!("ws://{}", front.address), "--players 4 --format json --duration 5s").await;
    assert!(ended.with(1, "Violations of the positions check").figure("/violations/count") > 0.0);
}

#[tokio::test]
async fn wss_works_with_a_trusted_certificate_and_no_other() {
    let (server, folder) = (Server::start(&[]), TempDir::new().unwrap());
    let (trusted, acceptor) = certificate(folder.path(), "trusted");
    let front = Front::start(server.address, Some(acceptor), |_| {}).await;
    let trusting = |roots| {
        let mut binary = brickpong();
        binary.env("SSL_CERT_FILE", roots);
        Tester::launch(binary, &format!("wss://{}", front.address), "--players 4 --duration 2s").ended()
    };
    assert!(trusting(trusted).await.with(0, "Passed.").figure("/players/ack/count") > 0.0);
    trusting(certificate(folder.path(), "other").0).await.with(1, "TLS failed");
}

/// Eight players in mid-match, whose server stops and is followed by one with these flags.
async fn across_a_restart(before: &[&str], after: &[&str]) -> Ended {
    let mut first = Server::start(before);
    let front = Front::start(first.address, None, |_| {}).await;
    let mut tester =
        Tester::start(&format!("ws://{}", front.address), "--players 8 --duration 1h --timeout 50s");
    tester.says("measuring").await;
    // A port that is held and never answers, as the server's own may pass to another test.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    front.upstream.send(closed.local_addr().unwrap()).unwrap();
    first.stop().await;
    let second = Server::start(after);
    front.upstream.send(second.address).unwrap();
    let playing =
        async || second.metric("connections").await == 8.0 && second.metric("playing_rooms").await == 2.0;
    until("all play again", playing).await;
    tester.interrupted().await
}

const RESTART_FIGURES: [&str; 4] =
    ["/players/reconnects", "/players/pause/count", "/players/seats_lost", "/matches/lost"];

#[tokio::test]
async fn a_restart_counts_as_reconnects_and_pauses() {
    let folder = TempDir::new().unwrap();
    let database = ["--database", &format!("sqlite:{}", folder.path().join("kept.db").display())];
    let ended = across_a_restart(&database, &database).await.with(130, "Interrupted.");
    assert_eq!(RESTART_FIGURES.map(|pointer| ended.figure(pointer)), [8.0, 8.0, 0.0, 0.0]);
    assert_eq!(ended.figure("/players/errors_by_cause/restarting"), 8.0);
}

#[tokio::test]
async fn a_restart_that_forgets_the_rooms_fails_the_run() {
    let ended = across_a_restart(&[], &[]).await.with(1, "Matches lost (players): 2.");
    assert_eq!(RESTART_FIGURES.map(|pointer| ended.figure(pointer)), [0.0, 8.0, 8.0, 2.0]);
}

#[tokio::test]
async fn the_search_finds_the_most_players_that_a_server_admits() {
    let server = Server::start(&["--max-connections", "14"]);
    let options = "--find-capacity --players 8 --ramp 1s --duration 500ms --timeout 5s --threshold errors==0";
    let ended = run(&server.url(), options).await.with(0, "12 players.");
    let trials = ended.report["capacity"]["trials"].as_array().unwrap();
    assert_eq!(trials.iter().map(|trial| &trial["players"]).collect::<Vec<_>>(), [8, 16, 12]);
    assert_eq!((ended.figure("/capacity/players"), ended.figure("/players/clients")), (12.0, 12.0));
}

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

#[tokio::test]
async fn its_clients_finish_a_mode_with_offers_in_either_format() {
    let server = Server::start(&[]);
    let options =
        ["json", "binary"].map(|format| format!("--rooms 1 --format {format} --mode dash --duration 8s"));
    for tester in options.map(|options| Tester::start(&server.url(), &options)) {
        let ended = tester.ended().await.with(0, "Passed.");
        assert!(ended.figure("/matches/finished") > 0.0, "{}", ended.said);
    }
}
