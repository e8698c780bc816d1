//! What one address may ask of the HTTP API, what happens to unread answers, and how long a connection is kept.

use crate::support::{Expect, RawConnection, Server};
use brickpong_protocol::{ErrorCode, Refusal};
use serde_json::Value;
use std::net::SocketAddr;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};

#[tokio::test]
async fn every_route_of_the_api_is_limited_by_address_and_the_page_and_probes_are_not() {
    let server = Server::start(&["--max-request-rate=1", "--max-heavy-requests=1"]);
    let document: Value = serde_json::from_str(include_str!("../../docs/schemas/openapi.json")).unwrap();
    let paths = document["paths"].as_object().unwrap().keys().map(String::as_str).chain(["/rooms/"]);
    // The console has no rate, so that a flood from the operator's address cannot shut them out.
    for (n, path) in paths.filter(|path| !path.starts_with("/admin")).enumerate() {
        let (flooder, path) = (server.via_proxy(&format!("192.0.2.{n}")), path.replace("{id}", "0"));
        let mut refused = None;
        for _ in 0..50 {
            refused =
                refused.or(Some(flooder.get(&path).await.unwrap()).filter(|answer| answer.status == 429));
        }
        assert_eq!(
            refused.is_none(),
            ["/", "/campaign", "/healthz", "/readyz", "/metrics"].contains(&&*path),
            "{path}"
        );
        if let Some(answer) = refused {
            assert_eq!(serde_json::from_slice::<Refusal>(&answer.body).unwrap().code, ErrorCode::RateLimited);
            assert!(answer.header("retry-after").is_some());
        }
        assert_ne!(server.via_proxy(&format!("198.51.100.{n}")).get(&path).await.unwrap().status, 429);
    }
}

#[tokio::test]
async fn a_flood_of_qr_codes_leaves_its_address_the_rest_of_the_api() {
    let server = Server::start(&["--max-heavy-requests=1"]);
    let flooder = server.via_proxy("192.0.2.1");
    assert_eq!(flooder.get("/api/qr?text=a").await.unwrap().status, 200);
    assert_eq!(flooder.post("/api/qr", r#"{"text":"a"}"#).await.unwrap().status, 429);
    flooder.rooms().await.unwrap();
}

#[tokio::test]
async fn a_hundred_people_behind_one_address_can_each_open_every_screen() {
    let server = Server::start(&[]);
    let party = server.via_proxy("192.0.2.1");
    for path in [
        "/api/modes",
        "/api/rooms",
        "/api/matches",
        "/api/scores",
        "/api/me",
        "/api/me/matches",
        "/api/qr?text=a",
    ] {
        for _ in 0..100 {
            assert_ne!(party.get(path).await.unwrap().status, 429, "{path}");
        }
    }
}

/// Asks for this path, and reads only the first byte.
async fn stalled_download(server: SocketAddr, client: &str, path: &str) -> TcpStream {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(2048).unwrap();
    let mut stream = socket.connect(server).await.unwrap();
    let request = format!("GET {path} HTTP/1.1\r\nhost: game\r\nx-forwarded-for: {client}\r\n");
    stream.write_all(format!("{request}connection: close\r\n\r\n").as_bytes()).await.unwrap();
    stream.read_u8().await.unwrap();
    stream
}

#[tokio::test]
async fn unread_replays_give_way_and_the_address_with_the_most_loses_them() {
    const REPLAY_BYTES: usize = 1 << 20;
    let folder = tempfile::TempDir::new().unwrap();
    let database = format!("sqlite:{}", folder.path().join("kept.db").display());
    let budget = (4 * REPLAY_BYTES).to_string();
    let server = Server::start(&["--max-unsent-bytes", &budget, "--database", &database]);
    let (_, mut players) = server.match_with("sprint", ["Ada"]).await;
    let path = format!("/api/matches/{}/replay", players[0].game_over().await.id);
    assert_eq!(server.endpoint.get(&path).await.unwrap().status, 200);
    // A match long enough to fill the kernel's buffers would take many minutes to play.
    let pool = sqlx::SqlitePool::connect(&database).await.unwrap();
    let enlarge = sqlx::query("UPDATE matches SET replay = zeroblob($1)").bind(REPLAY_BYTES as i64);
    let made =
        async || sqlx::query("SELECT 1 FROM matches WHERE length(replay) > 0").fetch_optional(&pool).await;
    crate::support::eventually("the replay is stored", async || made().await.unwrap()).await;
    assert_eq!(enlarge.execute(&pool).await.unwrap().rows_affected(), 1);

    let mut downloads = vec![stalled_download(server.address, "192.0.2.1", &path).await];
    for _ in 0..20 {
        downloads.push(stalled_download(server.address, "192.0.2.2", &path).await);
    }
    assert_eq!(server.via_proxy("192.0.2.3").get(&path).await.unwrap().body.len(), REPLAY_BYTES);

    let mut whole = Vec::new();
    for (n, download) in downloads.iter_mut().enumerate() {
        let mut bytes = Vec::new();
        _ = download.read_to_end(&mut bytes).await;
        whole.extend((bytes.len() > REPLAY_BYTES).then_some(n));
    }
    assert_eq!(whole, [0, 19, 20]);
}

const PROBE: &str = "GET /healthz HTTP/1.1\nHost: game";

#[tokio::test]
async fn an_idle_connection_outlasts_the_time_for_a_request_but_half_a_request_does_not() {
    let server = Server::start(&["--handshake-timeout", "1s", "--join-timeout", "2s"]);
    let mut kept = RawConnection::open(&server).await;
    kept.ask(PROBE).await;
    // The server's own clock tells when more than the time for a request has passed.
    server.endpoint.connect().await.unwrap().ending().await;
    assert!(kept.ask(PROBE).await.starts_with("http/1.1 200"));

    kept.0.write_all(b"GET /hea").await.unwrap();
    assert_eq!(kept.rest().await, b"");
}

#[tokio::test]
async fn only_a_trusted_proxy_may_connect_long_before_its_first_request() {
    let times = ["--handshake-timeout=1s", "--join-timeout=2s"];
    let (open, proxied) =
        (Server::start(&[times[0], times[1], "--trusted-proxy=192.0.2.1"]), Server::start(&times));
    let (stranger, mut proxy) = (RawConnection::open(&open).await, RawConnection::open(&proxied).await);
    proxied.endpoint.connect().await.unwrap().ending().await;
    assert_eq!(stranger.rest().await, b"");
    assert!(proxy.ask(PROBE).await.starts_with("http/1.1 200"));
}

#[tokio::test]
async fn an_idle_connection_is_closed_in_the_end() {
    let server = Server::start(&["--idle-timeout", "200ms", "--handshake-timeout", "1h"]);
    let mut idle = RawConnection::open(&server).await;
    idle.ask(PROBE).await;
    assert_eq!(idle.rest().await, b"");
}

#[tokio::test]
async fn idle_connections_take_half_of_the_limit_at_most() {
    let server = Server::start(&["--max-connections", "4"]);
    let mut kept = Vec::new();
    for n in 0..10 {
        let mut connection = RawConnection::open(&server).await;
        let answer = connection.ask(PROBE).await;
        assert!(answer.starts_with("http/1.1 200"), "{answer}");
        assert_eq!(answer.contains("connection: close"), n >= 2);
        if n < 2 { kept.push(connection) } else { _ = connection.rest().await }
    }
}
