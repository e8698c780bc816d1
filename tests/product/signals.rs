//! A closed terminal, `nohup`, and a limit on the size of files.

use crate::support::continuity::{come_back, last_tick};
use crate::support::{Expect, Server, eventually, start_match};
use brickpong_protocol::ErrorCode;
use std::process::Command;
use tempfile::TempDir;

#[tokio::test]
async fn sighup_saves_the_rooms_as_sigterm_does() {
    let folder = TempDir::new().unwrap();
    let flags =
        ["--database", &format!("sqlite:{}", folder.path().join("kept.db").display()), "--log-format=json"];
    let mut first = Server::with_default_sighup(&flags);
    let (code, mut players) = first.room_with("classic", ["Ada"]).await;
    start_match(&mut players).await;
    players[0].batch().await;
    first.signal("HUP");
    assert_eq!(players[0].ending().await, (Some(ErrorCode::Restarting), Some(1012)));
    assert!(first.exited().await.success());

    let second = Server::start(&flags);
    let restored = second.logged("room restored", code).await;
    assert!(restored.tick >= last_tick(&mut players[0]).await);
    assert_eq!(restored, first.logged("room saved", code).await);
    come_back(&mut players[0], &second.endpoint).await;
}

#[tokio::test]
async fn sighup_is_ignored_under_nohup() {
    let server = Server::under(&["nohup"], &[]);
    let (_, mut players) = server.room_with("sprint", ["Ada"]).await;
    server.signal("HUP");
    start_match(&mut players).await;
    players[0].game_over().await;
    assert_eq!(server.endpoint.get("/readyz").await.unwrap().status, 200);
}

#[tokio::test]
async fn a_file_size_limit_counts_as_a_full_disk() {
    let server = Server::start(&[]);
    let limit_files_to = |bytes: &str| {
        let limits = [format!("--pid={}", server.pid()), format!("--fsize={bytes}:")];
        assert!(Command::new("prlimit").args(limits).status().unwrap().success());
    };
    let (_, mut players) = server.room_with("sprint", ["Ada"]).await;
    limit_files_to("0");
    start_match(&mut players).await;
    server.metric_becomes("store_up", 0.0).await;
    let path = format!("/api/matches/{}", players[0].game_over().await.id);

    limit_files_to("unlimited");
    server.has_written_all().await;
    eventually("the result is stored", async || {
        server.endpoint.get(&path).await.ok().filter(|got| got.status == 200)
    })
    .await;
}
