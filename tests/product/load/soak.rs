//! A small share of `tests/bench/soak`: the misbehaviours that are aimed at other players, or at the server as a whole.

use super::front::Front;
use super::tester::Tester;
use crate::support::{Server, eventually};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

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
    eventually("every flood has met its limit", async || all_seen().then_some(())).await;
    assert_eq!(server.metric("rooms").await, 3.0 + 5.0);

    let ended = tester.interrupted().await.with(130, "Interrupted.");
    assert_eq!(["/players/errors", "/players/reconnects"].map(|pointer| ended.figure(pointer)), [0.0; 2]);
    for cause in ["http_429", "too_many_rooms"] {
        assert!(ended.figure(&format!("/misbehaving/errors_by_cause/{cause}")) > 0.0);
    }
}
