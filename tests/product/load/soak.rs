//! A small share of `tests/bench/soak`: the misbehaviours that are aimed at other players, or at the server as a whole.

use super::tester::Tester;
use crate::support::Server;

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
    let limits = "--trusted-proxy 127.0.0.1 --max-heavy-requests 20 --max-rooms-per-address 5";
    let server = Server::start(&limits.split(' ').collect::<Vec<_>>());
    let options =
        "--players 12 --mode sprint --misbehave 25% --misbehaviour download,qr,hoard --duration 12s";
    let ended = Tester::start(&server.url(), options).ended().await.with(0, "Passed.");
    assert_eq!(["/players/errors", "/players/reconnects"].map(|pointer| ended.figure(pointer)), [0.0; 2]);
    for cause in ["http_429", "too_many_rooms"] {
        assert!(ended.figure(&format!("/misbehaving/errors_by_cause/{cause}")) > 0.0);
    }
    assert!(ended.figure("/matches/finished") > 0.0 && server.metric("rooms").await <= 3.0 + 5.0);
}
