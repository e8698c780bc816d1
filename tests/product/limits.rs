//! Each limit: the refusal names its cause, and harms nobody else.

use crate::support::{
    Expect, Server, eventually, join, new_room, patiently, refusal, spectate, start_match, until,
};
use brickpong_protocol::{ClientMessage, ErrorCode, Join, ServerMessage, Steering};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

async fn all_that_is_said(mut stream: TcpStream) -> String {
    let mut answer = Vec::new();
    _ = patiently(stream.read_to_end(&mut answer)).await;
    String::from_utf8(answer).unwrap()
}

#[tokio::test]
async fn a_message_may_be_so_large() {
    let server = Server::start(&[]);
    let (_, [mut ada, mut bo]) = server.room_with("classic", ["Ada", "Bo"]).await;
    bo.send_text("x".repeat(4096)).await.unwrap();
    assert_eq!(bo.error().await, ErrorCode::BadMessage);
    bo.send_text("x".repeat(4097)).await.unwrap();
    assert_eq!(bo.ending().await, (Some(ErrorCode::MessageTooLarge), Some(1009)));
    ada.room_where(|room| room.seats[2].as_ref().is_some_and(|seat| seat.away)).await;
    assert_eq!(server.endpoint.post("/api/rooms", " ".repeat(4097)).await.unwrap().status, 413);
}

#[tokio::test]
async fn a_burst_after_a_stall_passes_and_a_flood_does_not() {
    let server = Server::start(&[]);
    let (_, [mut ada]) = server.room_with("classic", ["Ada"]).await;
    for _ in 0..4 * 120 {
        ada.steer(Steering::Stop).await.unwrap();
    }
    ada.send(&ClientMessage::Ping { id: 1 }).await.unwrap();
    ada.until(|message| matches!(message, ServerMessage::Pong { .. }).then_some(())).await;
    for _ in 0..5000 {
        ada.steer(Steering::Stop).await.unwrap();
    }
    assert_eq!(ada.ending().await, (Some(ErrorCode::RateLimited), Some(1008)));
}

#[tokio::test]
async fn a_request_a_body_and_a_join_must_each_come_in_time() {
    let server = Server::start(&["--handshake-timeout", "1s", "--join-timeout", "200ms"]);
    let mut mute = server.endpoint.connect().await.unwrap();
    assert_eq!(mute.ending().await, (Some(ErrorCode::JoinTimeout), Some(1008)));
    for (sent, answer) in
        [("GET / HTT", ""), ("POST /api/rooms HTTP/1.1\r\ncontent-length: 9\r\n\r\n{", "HTTP/1.1 408")]
    {
        let mut stream = TcpStream::connect(server.address).await.unwrap();
        stream.write_all(sent.as_bytes()).await.unwrap();
        assert!(all_that_is_said(stream).await.starts_with(answer));
    }
}

#[tokio::test]
async fn connections_are_limited_in_all_and_a_place_is_free_again() {
    let server = Server::start(&["--max-connections", "3"]);
    let (_, [ada, _bo, _cy]) = server.room_with("classic", ["Ada", "Bo", "Cy"]).await;
    assert_eq!(refusal(server.endpoint.join(Join::new("Di")).await), ErrorCode::TooManyConnections);
    drop(ada);
    eventually("a place is free", async || server.endpoint.join(Join::new("Di")).await.ok()).await;

    let mut mute = Vec::new();
    for _ in 0..4 {
        mute.push(TcpStream::connect(server.address).await.unwrap());
    }
    assert!(all_that_is_said(mute.pop().unwrap()).await.contains("too_many_connections"));
}

#[tokio::test]
async fn an_address_is_limited_only_as_a_trusted_proxy_tells_it() {
    let limit = ["--max-connections-per-address", "2"];
    let elsewhere = [limit, ["--trusted-proxy", "192.0.2.99"]].concat();
    for (server, tells_apart) in [(Server::start(&limit), true), (Server::start(&elsewhere), false)] {
        let mut seated = Vec::new();
        for client in ["192.0.2.1"; 3] {
            seated.extend(server.via_proxy(client).join(Join::new("Ada")).await);
        }
        assert_eq!(seated.len(), 2);
        assert_eq!(server.via_proxy("192.0.2.2").join(Join::new("Bo")).await.is_ok(), tells_apart);
        for _ in 0..3 {
            seated.push(server.endpoint.join(Join::new("Local")).await.unwrap());
        }
    }
}

#[tokio::test]
async fn rooms_are_limited_in_all_and_by_who_opens_them() {
    let server = Server::start(&["--max-rooms", "3", "--max-new-rooms", "1"]);
    let room = new_room("classic", false);
    let code = server.via_proxy("192.0.2.1").create_room(&room).await.unwrap();
    assert_eq!(refusal(server.via_proxy("192.0.2.1").create_room(&room).await), ErrorCode::RateLimited);
    assert_eq!(refusal(server.via_proxy("192.0.2.1").join(Join::new("Ada")).await), ErrorCode::RateLimited);
    for _ in 0..2 {
        server.endpoint.create_room(&room).await.unwrap();
    }
    assert_eq!(refusal(server.endpoint.create_room(&room).await), ErrorCode::TooManyRooms);
    assert_eq!(refusal(server.endpoint.join(Join::new("Ada")).await), ErrorCode::TooManyRooms);
    server.via_proxy("192.0.2.1").join(join(code, "Ada")).await.unwrap();
}

#[tokio::test]
async fn an_address_holds_so_many_rooms_and_may_open_another_when_one_closes() {
    let server = Server::start(&["--max-rooms-per-address", "2", "--seat-grace", "1s"]);
    let (holder, room) = (server.via_proxy("192.0.2.1"), new_room("classic", false));
    let code = holder.create_room(&room).await.unwrap();
    let _in_quick_play = holder.join(Join::new("Ada")).await.unwrap();
    assert_eq!(refusal(holder.create_room(&room).await), ErrorCode::TooManyRooms);
    server.via_proxy("192.0.2.2").create_room(&room).await.unwrap();

    holder.join(join(code, "Bo")).await.unwrap().leave().await.unwrap();
    eventually("a room is free", async || holder.create_room(&room).await.ok()).await;
}

#[tokio::test]
async fn an_address_holds_so_many_seats_whether_or_not_it_is_connected_to_them() {
    let server = Server::start(&["--max-seats-per-address", "2"]);
    let (code, [mut host]) = server.room_with("classic", ["Host"]).await;
    let holder = server.via_proxy("192.0.2.1");
    let mut tokens = Vec::new();
    for name in ["Ada", "Bo"] {
        tokens.extend(holder.join(join(code, name)).await.unwrap().rejoin_message());
    }
    host.room_where(|room| room.seats.iter().flatten().filter(|seat| seat.away).count() == 2).await;
    for another in [join(code, "Cy"), Join::new("Cy")] {
        assert_eq!(refusal(holder.join(another).await), ErrorCode::TooManyConnections);
    }
    server.via_proxy("192.0.2.2").join(Join::new("Di")).await.unwrap();

    holder.join(tokens.remove(0)).await.unwrap().leave().await.unwrap();
    eventually("a seat is free", async || holder.join(join(code, "Cy")).await.ok()).await;
}

#[tokio::test]
async fn after_too_many_wrong_codes_a_right_one_tells_nothing_but_a_token_still_works() {
    let server = Server::start(&["--max-wrong-codes", "2"]);
    let (code, [ada]) = server.room_with("classic", ["Ada"]).await;
    let guesser = server.via_proxy("192.0.2.1");
    let mut forged = join(code, "");
    forged.token = Some("0".repeat(32));
    let wrong = join("AAAAAA".parse().unwrap(), "");
    let mut answers = Vec::new();
    for guess in [&wrong, &forged, &wrong, &forged, &join(code, ""), &spectate(code)] {
        answers.push(refusal(guesser.join(guess.clone()).await));
    }
    assert_eq!(answers[..2], [ErrorCode::RoomNotFound, ErrorCode::BadToken]);
    assert_eq!(answers[2..], [ErrorCode::RateLimited; 4]);
    guesser.join(ada.rejoin_message().unwrap()).await.unwrap();
    server.via_proxy("192.0.2.2").join(join(code, "Bo")).await.unwrap();
}

#[tokio::test]
async fn a_room_takes_its_limit_of_spectators() {
    let server = Server::start(&["--max-spectators", "64"]);
    let (code, _ada) = server.room_with("classic", ["Ada"]).await;
    let mut watching = Vec::new();
    for _ in 0..64 {
        watching.push(server.endpoint.join(spectate(code)).await.unwrap());
    }
    assert_eq!(refusal(server.endpoint.join(spectate(code)).await), ErrorCode::SpectatorsFull);
    watching[0].steer(Steering::Raise).await.unwrap();
    assert_eq!(watching[0].error().await, ErrorCode::NotSeated);
}

#[tokio::test]
async fn a_server_whose_ticks_run_late_opens_no_room_until_they_do_not() {
    let server = Server::start(&["--max-tick-lateness", "1us"]);
    let (code, mut players) = server.match_with("classic", ["Ada"]).await;
    let room = new_room("classic", false);
    let turned_away =
        eventually("it is overloaded", async || server.endpoint.create_room(&room).await.err()).await;
    assert_eq!(turned_away.refusal().unwrap().code, ErrorCode::Overloaded);
    server.endpoint.join(join(code, "Bo")).await.unwrap().batch().await;
    players[0].send(&ClientMessage::Pause { paused: true }).await.unwrap();
    eventually("it recovers", async || server.endpoint.create_room(&room).await.ok()).await;
}

#[tokio::test]
async fn running_out_of_file_descriptors_is_survived() {
    let server = Server::under(&["sh", "-c", r#"ulimit -n 48 && exec "$0" "$@""#], &[]);
    let (_, mut players) = server.room_with("sprint", ["Ada"]).await;
    let mut crowd = Vec::new();
    for _ in 0..60 {
        crowd.push(TcpStream::connect(server.address).await.unwrap());
    }
    assert!(all_that_is_said(crowd.pop().unwrap()).await.contains("run out of file descriptors"));
    start_match(&mut players).await;
    let result = players[0].game_over().await;
    drop(crowd);
    let path = format!("/api/matches/{}", result.id);
    until("it serves again", async || server.endpoint.get(&path).await.is_ok_and(|got| got.status == 200))
        .await;
}
