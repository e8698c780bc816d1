//! What is not the protocol or not RFC 6455, and who may not do what.

use crate::support::{Expect, RawConnection, Server, join, new_room, refusal};
use brickpong_protocol::{ClientMessage, ErrorCode, Join, Refusal, Seat, ServerMessage};

#[tokio::test]
async fn a_bad_first_message_is_refused_with_its_cause() {
    let server = Server::start(&[]);
    for (first, code, cause) in [
        ("hello", ErrorCode::BadMessage, "cannot be read"),
        (r#"{"type":"ready"}"#, ErrorCode::BadMessage, "must be a join"),
        (r#"{"type":"join"}"#, ErrorCode::BadMessage, "protocol"),
        (r#"{"type":"join","protocol":2}"#, ErrorCode::UnsupportedProtocol, "protocol 1"),
        (r#"{"type":"join","protocol":1,"room":"?"}"#, ErrorCode::RoomNotFound, "6 letters"),
        (r#"{"type":"join","protocol":1,"room":"aaaaaa"}"#, ErrorCode::RoomNotFound, "AAAAAA"),
        (r#"{"type":"join","protocol":1,"mode":"chess"}"#, ErrorCode::UnknownMode, "arena"),
        (r#"{"type":"join","protocol":1,"spectate":true}"#, ErrorCode::BadMessage, "room's code"),
    ] {
        let mut client = server.endpoint.connect().await.unwrap();
        client.send_text(first).await.unwrap();
        let closed = client.closed().await;
        let refusal = closed.refusal.unwrap();
        assert_eq!((refusal.code, closed.code), (code, Some(1008)), "{first}");
        assert!(refusal.message.contains(cause), "{first}: {refusal}");
    }
}

#[tokio::test]
async fn rubbish_in_a_match_draws_an_error_and_harms_nobody() {
    let server = Server::start(&[]);
    let (_, mut players) = server.match_with("sprint", ["Ada", "Bo", "Cy"]).await;
    let [ada, bo, cy] = &mut players;
    let deep = "[".repeat(4000);
    for rubbish in [
        "",
        &deep,
        r#"{"type":"dance"}"#,
        r#"{"type":"input","seq":1,"direction":7}"#,
        r#"{"type":"input","seq":-1,"direction":1}"#,
        r#"{"type":"input","seq":1}"#,
        r#"{"type":"kick","seat":9}"#,
        r#"{"type":"join","protocol":1}"#,
    ] {
        bo.send_text(rubbish).await.unwrap();
        assert_eq!(bo.error().await, ErrorCode::BadMessage, "{rubbish}");
    }
    bo.send_text(r#"{"type":"input","seq":1,"target":1e300,"tick":4294967295,"later":"field"}"#)
        .await
        .unwrap();
    bo.send(&ClientMessage::Kick { seat: Seat::RIGHT }).await.unwrap();
    assert_eq!(bo.error().await, ErrorCode::NotHost);
    cy.send_raw(&[0x8f, 0x80, 0, 0, 0, 0]).await.unwrap();
    assert_eq!(cy.ending().await, (Some(ErrorCode::BadMessage), Some(1002)));
    ada.game_over().await;
}

#[tokio::test]
async fn a_name_is_kept_as_plain_text_and_no_token_is_logged() {
    let server = Server::start(&["--log-level", "debug"]);
    let (_, [mut ada]) = server.room_with("classic", ["<b>A\u{202e}da\n</b>"]).await;
    assert_eq!(ada.room_where(|_| true).await.seats[0].as_ref().unwrap().name, "<b>Ada </b>");
    ada.rejoin().await.unwrap();
    assert!(server.log().contains("room opened"));
    assert!(!server.log().contains(ada.welcome().unwrap().token.as_ref().unwrap()));
}

#[tokio::test]
async fn only_the_servers_own_pages_and_allowed_ones_may_use_it() {
    let server = Server::start(&["--allow-origin", "https://friend.example"]);
    let from = |origin: &str| server.endpoint.clone().with_header("origin", origin);
    for origin in [server.url().trim_end_matches('/'), "https://friend.example"] {
        let code = from(origin).create_room(&new_room("arena", false)).await.unwrap();
        from(origin).join(join(code, "Ada")).await.unwrap();
    }
    for origin in ["https://stranger.example", "http://127.0.0.1:1", "null"] {
        assert_eq!(refusal(from(origin).join(Join::new("Eve")).await), ErrorCode::ForbiddenOrigin);
        assert_eq!(
            refusal(from(origin).create_room(&new_room("arena", false)).await),
            ErrorCode::ForbiddenOrigin
        );
    }
    for (origin, may_read) in [("https://friend.example", true), ("https://stranger.example", false)] {
        let answer = from(origin).get("/api/rooms").await.unwrap();
        assert_eq!(answer.header("access-control-allow-origin"), may_read.then_some(origin));
    }
}

#[tokio::test]
async fn no_list_or_metric_reveals_a_private_room() {
    let server = Server::start(&[]);
    let (private, _ada) = server.room_with("classic", ["Ada"]).await;
    let public = server.endpoint.create_room(&new_room("classic", true)).await.unwrap();
    for path in ["/api/rooms", "/rooms/", "/metrics"] {
        let text = server.endpoint.get(path).await.unwrap().text();
        assert!(!text.contains(private.as_str()) && !text.contains("Ada"), "{path}");
        assert_eq!(text.contains(public.as_str()), path != "/metrics", "{path}");
    }
}

#[tokio::test]
async fn a_bad_request_gets_a_status_and_a_typed_body() {
    let server = Server::start(&[]);
    for (path, body, status, code) in [
        ("/api/rooms", Some("{"), 400, ErrorCode::BadMessage),
        ("/api/rooms", Some(r#"{"public":"yes"}"#), 400, ErrorCode::BadMessage),
        ("/api/rooms", Some(r#"{"mode":"chess"}"#), 400, ErrorCode::UnknownMode),
        ("/api/rooms", Some("[]"), 400, ErrorCode::BadMessage),
        ("/api/qr", Some(""), 400, ErrorCode::BadMessage),
        ("/", Some(""), 405, ErrorCode::BadMessage),
        ("/api/matches", Some(""), 405, ErrorCode::BadMessage),
        ("/api/modes", Some(""), 401, ErrorCode::Unauthorized),
        ("/api/matches?limit=many", None, 400, ErrorCode::BadMessage),
        ("/api/matches?before=%00", None, 400, ErrorCode::BadMessage),
        ("/api/matches/%00'/replay", None, 404, ErrorCode::NotFound),
        ("/api/qr", None, 400, ErrorCode::BadMessage),
        ("/ws", None, 400, ErrorCode::BadMessage),
        ("/../Cargo.toml", None, 404, ErrorCode::NotFound),
    ] {
        let answer = match body {
            Some(body) => server.endpoint.post(path, body).await.unwrap(),
            None => server.endpoint.get(path).await.unwrap(),
        };
        let refusal: Refusal = serde_json::from_slice(&answer.body).unwrap();
        assert_eq!((answer.status, refusal.code), (status, code), "{path} {body:?}");
    }
}

/// The example of section 1.3.
const HANDSHAKE: &str = "GET /ws HTTP/1.1\nHost: game\nUpgrade: websocket\nConnection: Upgrade\n\
    Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\nSec-WebSocket-Version: 13";

/// A short frame, masked with zeroes. `first` has the FIN bit, the reserved bits and the opcode.
fn frame(first: u8, payload: &[u8]) -> Vec<u8> {
    [&[first, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload].concat()
}

#[tokio::test]
async fn a_handshake_is_accepted_only_if_it_is_whole() {
    let server = Server::start(&[]);
    let accepted = ("101", "sec-websocket-accept: s3pplmbitxaq9kygzzhzrbk+xoo=");
    let (wrong_version, refused) = (("426", "sec-websocket-version: 13"), ("400", "application/json"));
    for path in ["/ws", "/subscribe"] {
        for (part, changed, (status, header)) in [
            ("game", "game", accepted),
            ("Connection: Upgrade", "connection: keep-alive, upgrade", accepted),
            ("Upgrade: websocket", "Upgrade: other/1, WebSocket", accepted),
            ("Version: 13", "Version: 8", wrong_version),
            ("Version: 13", "Version: 14", wrong_version),
            ("\nSec-WebSocket-Version: 13", "", refused),
            ("Connection: Upgrade", "Connection: keep-alive", refused),
            ("Upgrade: websocket", "Upgrade: h2c", refused),
            ("dGhlIHNhbXBsZSBub25jZQ==", "c2hvcnQ=", refused),
            ("dGhlIHNhbXBsZSBub25jZQ==", "not base64", refused),
            ("Host: game\n", "", refused),
            ("HTTP/1.1", "HTTP/1.0", refused),
            ("GET", "HEAD", refused),
        ] {
            let head = HANDSHAKE.replace(part, changed).replace("/ws", path);
            let answer = RawConnection::open(&server).await.ask(&head).await;
            assert!(answer[9..].starts_with(status) && answer.contains(header), "{head}\n\n{answer}");
        }
    }
}

#[tokio::test]
async fn each_fault_in_a_frame_has_its_close_code() {
    let server = Server::start(&[]);
    let long_ping = [&[0x89, 0x80 | 126, 0, 126][..], &[0; 130]].concat();
    for (fault, bytes, code) in [
        ("no mask", vec![0x81, 1, b'x'], 1002),
        ("a reserved bit", frame(0xc1, b"x"), 1002),
        ("a reserved opcode", frame(0x83, b""), 1002),
        ("a continuation of nothing", frame(0x80, b"x"), 1002),
        ("a message inside another", [frame(0x01, b"x"), frame(0x81, b"y")].concat(), 1002),
        ("a fragmented ping", frame(0x09, b""), 1002),
        ("a long ping", long_ping, 1002),
        ("half a close code", frame(0x88, &[3]), 1002),
        ("text that is not UTF-8", frame(0x81, b"\xff"), 1007),
        ("the same in fragments", [frame(0x01, b"\xc3"), frame(0x80, b"x")].concat(), 1007),
        ("a close reason that is not UTF-8", frame(0x88, b"\x03\xe8\xff"), 1007),
    ] {
        let (_, [mut joined]) = server.room_with("classic", ["Ada"]).await;
        for client in [&mut joined, &mut server.endpoint.connect().await.unwrap()] {
            client.send_raw(&bytes).await.unwrap();
            assert_eq!(client.ending().await, (Some(ErrorCode::BadMessage), Some(code)), "{fault}");
        }
    }
}

#[tokio::test]
async fn a_close_code_is_echoed_unless_it_may_not_be_sent() {
    let server = Server::start(&[]);
    for (sent, answer) in [(1000, 1000), (1001, 1001), (4000, 4000), (999, 1002), (1005, 1002), (2000, 1002)]
    {
        let (_, [mut ada]) = server.room_with("classic", ["Ada"]).await;
        ada.send_raw(&frame(0x88, &u16::to_be_bytes(sent))).await.unwrap();
        assert_eq!(ada.ending().await, (None, Some(answer)), "{sent}");
    }
}

#[tokio::test]
async fn a_message_may_come_in_fragments_but_not_in_endless_ones() {
    let server = Server::start(&["--max-message-rate", "5"]);
    let (_, [mut ada]) = server.room_with("classic", ["Ada"]).await;
    let parts = [frame(0x01, br#"{"type":"ping","#), frame(0x89, b"between"), frame(0x80, br#""id":7}"#)];
    ada.send_raw(&parts.concat()).await.unwrap();
    ada.until(|message| matches!(message, ServerMessage::Pong { id: 7, .. }).then_some(())).await;

    _ = ada.send_raw(&[frame(0x01, b""), frame(0x00, b"").repeat(100)].concat()).await;
    assert_eq!(ada.ending().await, (Some(ErrorCode::RateLimited), Some(1008)));
}
