//! The handshake and the close codes, held to RFC 6455.

use crate::support::{Expect, RawConnection, Server};
use brickpong_protocol::{ErrorCode, ServerMessage};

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
