//! Clients that stop reading, vanish, or just sit there.

use crate::support::{Expect, Server, join, patiently, refusal, start_match, until};
use brickpong_client::Client;
use brickpong_protocol::{ClientMessage, ErrorCode, Phase, RoomCode, ServerMessage, Steering, Tick};
use futures_util::future::join_all;

/// About 60 KB a second in JSON, so that a stall soon fills every buffer.
const HEAVY: [&str; 2] = ["--keyframe-every", "1"];

async fn with_small_buffer(server: &Server, code: RoomCode) -> Client {
    server.endpoint.clone().with_receive_buffer(4096).join(join(code, "Slow")).await.unwrap()
}

/// The ticks of its batches, up to this one.
async fn ticks_until(client: &mut Client, last: Tick) -> Vec<Tick> {
    let mut ticks = Vec::new();
    while ticks.last().is_none_or(|&tick| tick < last) {
        let batch = client.batch().await;
        assert!(!batch.skipped);
        ticks.push(batch.tick);
    }
    ticks
}

#[tokio::test]
async fn one_client_stalls_for_twenty_seconds_and_the_others_get_every_batch() {
    let server = Server::start(&HEAVY);
    let (code, [ada, bo, cy]) = server.room_with("classic", ["Ada", "Bo", "Cy"]).await;
    let mut players = [ada, bo, cy, with_small_buffer(&server, code).await];
    start_match(&mut players).await;
    let [others @ .., stalled] = &mut players;

    let heard = join_all(others.iter_mut().map(|client| ticks_until(client, Tick(20 * 120)))).await;
    assert!(heard.iter().all(|ticks| *ticks == heard[0]));
    assert!(server.metric("skipped_batches_total").await > 0.0);

    let before = stalled.bytes_received();
    assert_eq!(stalled.ending().await, (Some(ErrorCode::TooSlow), Some(1013)));
    let held = stalled.bytes_received() - before;
    assert!(held < 64 << 10, "the server and both kernels held {held} bytes of about a million");
    stalled.rejoin().await.unwrap();
    assert!(stalled.batch().await.tick > Tick(20 * 120));
}

#[tokio::test]
async fn a_client_that_reads_again_resumes_from_a_keyframe_and_has_missed_no_lifecycle_message() {
    // In the countdown after the pause, the stalled client reads all that waits for it.
    let server = Server::start(&["--keyframe-every", "2", "--ping-timeout", "5m", "--countdown", "2s"]);
    let (code, [ada]) = server.room_with("classic", ["Ada"]).await;
    let mut players = [ada, with_small_buffer(&server, code).await];
    start_match(&mut players).await;
    let [ada, stalled] = &mut players;
    while server.metric("skipped_batches_total").await == 0.0 {
        ticks_until(ada, ada.view().unwrap().tick() + 60).await;
    }
    for paused in [true, false] {
        ada.send(&ClientMessage::Pause { paused }).await.unwrap();
    }
    ada.phase(Phase::Playing).await;

    stalled.phase(Phase::Paused).await;
    stalled.phase(Phase::Playing).await;
    let last_heard = stalled.view().unwrap().tick();
    let resumed = stalled.batch().await;
    assert!(resumed.skipped && resumed.grid.is_some() && resumed.tick > last_heard + 4);
    // Its buffer is so small that it falls behind again whenever this test is kept from running.
    let mut whole_since = resumed.tick;
    patiently(async {
        while stalled.view().unwrap().tick() < whole_since + 120 {
            let batch = stalled.batch().await;
            if batch.skipped {
                whole_since = batch.tick;
            }
        }
    })
    .await;
}

#[tokio::test]
async fn a_half_open_socket_is_found_and_its_seat_is_held_and_then_freed() {
    let server = Server::start(&["--ping-timeout", "3s", "--seat-grace", "1s"]);
    let (_, [mut idle, mut silent]) = server.room_with("classic", ["Idle", "Silent"]).await;
    idle.room_where(|room| room.seats[2].as_ref().is_some_and(|seat| seat.away)).await;
    idle.room_where(|room| room.seats[2].is_none()).await;
    assert_eq!(silent.ending().await, (Some(ErrorCode::TimedOut), Some(1013)));
    assert_eq!(refusal(silent.rejoin().await), ErrorCode::BadToken);

    // The one that sent nothing all this while, but answered pings, is still there.
    idle.send(&ClientMessage::Ping { id: 1 }).await.unwrap();
    idle.until(|message| matches!(message, ServerMessage::Pong { id: 1, tick: None }).then_some(())).await;
    server.metric_becomes(r#"disconnects_total{cause="timed_out"}"#, 1.0).await;
}

#[tokio::test]
async fn a_client_that_sends_but_never_reads_is_dropped_too() {
    let server = Server::start(&["--ping-timeout", "2s"]);
    let (_, [mut deaf]) = server.room_with("classic", ["Deaf"]).await;
    until("it is dropped", async || {
        deaf.steer(Steering::Stop).await.unwrap();
        server.metric(r#"disconnects_total{cause="too_slow"}"#).await == 1.0
    })
    .await;
}

#[tokio::test]
async fn a_dropped_player_comes_back_to_the_same_seat_and_the_newer_of_two_tabs_wins() {
    let server = Server::start(&[]);
    let (_, [mut ada, bo]) = server.match_with("arena", ["Ada", "Bo"]).await;
    let (seat, token) = (bo.seat(), bo.rejoin_message().unwrap());
    drop(bo);
    ada.room_where(|room| room.seats[2].as_ref().unwrap().away).await;

    let mut older = server.endpoint.join(token.clone()).await.unwrap();
    ada.room_where(|room| !room.seats[2].as_ref().unwrap().away).await;
    let mut newer = server.endpoint.join(token).await.unwrap();
    assert_eq!([older.seat(), newer.seat()], [seat; 2]);
    assert_eq!(older.ending().await, (Some(ErrorCode::Replaced), Some(1008)));
    assert!(newer.batch().await.snapshot.is_some());
}
