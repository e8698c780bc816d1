//! `brickpong load --tournament`.

use super::front::Front;
use super::tester::Tester;
use crate::support::Server;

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
    fn give_everyone_a_bye(bytes: &mut [u8]) {
        for end in 8..=bytes.len() {
            if bytes[..end].ends_with(br#""byes":0"#) {
                bytes[end - 1] = b'1';
            }
        }
    }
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
