//! How long an HTTP connection is kept.

use crate::support::{Expect, RawConnection, Server};
use tokio::io::AsyncWriteExt;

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
