//! Runs that meet trouble: a server that hangs, players who misbehave, and a tournament's unreliable entrants.
//!
//! The misbehaviours are those that are aimed at other players, or at the server.

use super::tester::{Ended, Front, Tester, give_everyone_a_bye};
use crate::support::{Server, until};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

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
async fn a_hang_fails_the_run_in_a_match_with_or_without_thresholds() {
    let (plain, held) = tokio::join!(
        frozen_at("measuring", "--players 4 --duration 5s"),
        frozen_at("measuring", "--players 4 --duration 6s --threshold gap_p99<2s"),
    );
    assert!(plain.with(1, STOPPED).figure("/players/stalls") >= 4.0);
    assert!(held.with(1, "gap_p99<2s was missed").figure("/players/ack/max_ms") > 2000.0);
}

#[tokio::test]
async fn a_hang_fails_the_run_too_late_for_a_long_gap_or_while_no_batch_is_due() {
    let (late, idle) = tokio::join!(
        frozen_at("measuring", "--players 4 --duration 4s --max-gap 5s"),
        frozen_at("measuring", "--idle 4 --duration 4s"),
    );
    assert_eq!(late.with(1, STOPPED).figure("/players/stalls"), 4.0);
    assert_eq!(idle.with(1, STOPPED).figure("/idle/stalls"), 4.0);
}

#[tokio::test]
async fn a_hang_fails_the_run_even_if_the_server_comes_back() {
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
async fn a_hang_fails_the_run_in_a_search_for_capacity_after_a_trial_has_passed() {
    let search = "--find-capacity --players 4 --duration 2s --timeout 5s --threshold errors==0";
    let ended = frozen_at("[8]", search).await.with(1, "After this trial, no brickpong server answers");
    assert_eq!(ended.report["capacity"]["limited_by"], "unfinished");
}

#[tokio::test]
async fn a_host_who_toggles_cannot_flood_the_others() {
    let server = Server::start(&[]);
    let options = "--players 9 --per-room 3 --ramp 1s --duration 20s";
    let calm = Tester::start(&server.url(), options);
    let toggled = Tester::start(&server.url(), &format!("{options} --misbehave 34% --misbehaviour toggle"));
    let (calm, toggled) = tokio::join!(calm.ended(), toggled.ended());
    let (calm, toggled) = (calm.with(0, "Passed."), toggled.with(0, "Passed."));

    assert!(
        toggled.figure("/misbehaving/misdeeds") > 1000.0 && toggled.figure("/misbehaving/reconnects") == 0.0
    );
    assert!(toggled.report.pointer("/misbehaving/errors_by_cause/not_host").is_none(), "{}", toggled.said);
    let (usual, peak) =
        (calm.figure("/players/bytes_per_player"), toggled.figure("/players/peak_bytes_per_player"));
    assert!(peak <= 4.0 * usual, "{peak} bytes a second, where {usual} is usual");
}

#[tokio::test]
async fn floods_meet_their_limits_and_the_others_play_on() {
    /// A replay that is being sent, and the refusals of a heavy request and of a room.
    const SIGNS: [&str; 3] = ["attachment; filename", "429 Too Many", r#""code":"too_many_rooms""#];
    static SEEN: [AtomicUsize; 3] = [const { AtomicUsize::new(0) }; 3];
    fn count_signs(bytes: &mut [u8]) {
        let text = String::from_utf8_lossy(bytes);
        for (sign, seen) in SIGNS.iter().zip(&SEEN) {
            seen.fetch_add(text.matches(*sign).count(), Relaxed);
        }
    }
    let server = Server::start(&["--max-heavy-requests=5", "--max-rooms-per-address=5"]);
    let front = Front::start(server.address, None, count_signs).await;
    let options = "--players 12 --mode sprint --misbehave 25% --misbehaviour download,qr,hoard --duration 1h";
    let mut tester = Tester::start(&format!("http://{}", front.address), options);
    tester.says("measuring").await;
    // A flood asks again only when it has counted its last answer, and two floods share a sign.
    let all_seen = || SEEN.iter().all(|seen| seen.load(Relaxed) >= 3);
    until("every flood has met its limit", async || all_seen()).await;
    assert_eq!(server.metric("rooms").await, 3.0 + 5.0);

    let ended = tester.interrupted().await.with(130, "Interrupted.");
    assert_eq!(["/players/errors", "/players/reconnects"].map(|pointer| ended.figure(pointer)), [0.0; 2]);
    for cause in ["http_429", "too_many_rooms"] {
        assert!(ended.figure(&format!("/misbehaving/errors_by_cause/{cause}")) > 0.0);
    }
}

#[tokio::test]
async fn both_formats_are_played_through_by_unreliable_entrants_and_confirmed() {
    let server = Server::start(&[]);
    // A second address for the same server.
    let front = Front::start(server.address, None, |_| {}).await;
    let run = |format: &str| {
        let unreliable = "--misbehave 25% --misbehaviour no_show,late,reconnect --no-show 5s";
        let options =
            format!("http://{} --tournament --mode sprint --players 12 {unreliable} {format}", front.address);
        let tester = Tester::start(&server.url(), &options);
        async { tester.ended().await.with(0, "Its standings are those that its matches give.") }
    };
    let (swiss, knockout) = tokio::join!(run("--rounds 2"), run("--knockout"));
    assert_eq!(
        ["/tournament/entrants", "/tournament/rounds"].map(|figure| swiss.figure(figure)),
        [12.0, 2.0]
    );
    assert_eq!(knockout.figure("/misbehaving/errors_by_cause/entry_closed"), 1.0);
    for ended in [swiss, knockout] {
        assert!(ended.figure("/tournament/forfeits") >= 1.0 && ended.figure("/tournament/matches") >= 6.0);
        assert_eq!(
            (ended.figure("/players/errors"), &ended.report["tournament"]["confirmed"]),
            (0.0, &true.into())
        );
    }
}

#[tokio::test]
async fn a_server_that_lies_about_the_standings_fails_the_run() {
    let server = Server::start(&[]);
    let front = Front::start(server.address, None, give_everyone_a_bye).await;
    let options = "--tournament --mode sprint --players 4 --rounds 1";
    Tester::start(&format!("http://{}", front.address), options)
        .ended()
        .await
        .with(1, "Violations of the standings");
}

#[tokio::test]
async fn a_tournament_that_cannot_begin_or_end_says_why() {
    let server = Server::start(&[]);
    for (options, cause) in [
        ("--tournament --players 257", "2 to 256 entrants"),
        ("--tournament --rounds 99", "no tournament could be created"),
        ("--misbehave 10% --misbehaviour late", "need a tournament"),
        ("--tournament --players 2 --duration 1s", "did not finish in 1s"),
    ] {
        Tester::start(&server.url(), options).ended().await.with(1, cause);
    }
}
