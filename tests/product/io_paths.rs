//! `--io`, where io_uring is allowed and where it is not.
#![cfg(target_os = "linux")]

use crate::support::{Expect, Server, start_match};
use std::process::Command;

fn where_forbidden(io: &str) -> Command {
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/without-io-uring"));
    command.args([env!("CARGO_BIN_EXE_brickpong"), "serve", "--io", io, "--log-format", "json"]);
    command
}

#[tokio::test]
async fn auto_takes_what_works_and_says_so() {
    let allowed = Server::start(&["--io", "auto", "--log-format", "json"]);
    let forbidden = Server::launch(&mut where_forbidden("auto"));
    for (server, choice) in [(&allowed, r#""io":"uring""#), (&forbidden, r#""io":"portable""#)] {
        assert!(server.log().contains(choice));
        let (_, mut players) = server.room_with("classic", ["Ada"]).await;
        start_match(&mut players).await;
        players[0].batch().await;
    }
    assert!(forbidden.log().contains("Operation not permitted"));
}

/// A worker holds three descriptors with a ring, and two without. So the first rings open, and a later one fails.
#[tokio::test]
async fn auto_falls_back_when_a_later_workers_ring_fails() {
    let limited = ["sh", "-c", r#"ulimit -n 170; exec "$@""#, "sh"];
    let server = Server::under(&limited, &["--io", "auto", "--workers", "60", "--log-format", "json"]);
    assert!(server.log().contains(r#""io":"portable""#) && server.log().contains("Too many open files"));
    let (_, mut players) = server.room_with("classic", ["Ada"]).await;
    start_match(&mut players).await;
    players[0].batch().await;
}

#[test]
fn uring_does_not_start_where_it_is_forbidden() {
    let flags = ["--listen", "127.0.0.1:0", "--database", "sqlite::memory:"];
    let output = where_forbidden("uring").args(flags).output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        error.contains("io_uring cannot be used here: Operation not permitted")
            && error.contains("--io portable")
    );
}
