//! A closed terminal, `nohup`, and outputs that nobody reads, as after `| head`.

use crate::support::continuity::{come_back, last_tick};
use crate::support::{Expect, Server, brickpong, start_match};
use brickpong_protocol::ErrorCode;
use std::io::PipeWriter;
use tempfile::TempDir;

#[tokio::test]
async fn sighup_saves_the_rooms_as_sigterm_does() {
    let folder = TempDir::new().unwrap();
    let flags =
        ["--database", &format!("sqlite:{}", folder.path().join("kept.db").display()), "--log-format=json"];
    let mut first = Server::with_default_sighup(&flags);
    let (code, mut players) = first.match_with("classic", ["Ada"]).await;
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

fn unread() -> PipeWriter {
    std::io::pipe().unwrap().1
}

#[tokio::test]
async fn no_command_panics() {
    let (folder, server) = (tempfile::tempdir().unwrap(), Server::start(&[]));
    let (_, mut players) = server.match_with("sprint", ["Ada"]).await;
    let replay = format!("/api/matches/{}/replay", players[0].game_over().await.id);
    let write = |file: &str, bytes: &[u8]| std::fs::write(folder.path().join(file), bytes).unwrap();
    write("replay", &server.endpoint.get(&replay).await.unwrap().body);
    write("bad.toml", b"secnds = 1");
    // What cannot print its answer fails. What only reports on its work does not.
    for (line, code) in [
        ("--help", 0),
        ("--lisen 1", 2),
        ("--listen 0 --modes absent", 1),
        ("completions bash", 1),
        ("check bad.toml absent.toml", 1),
        ("check duel --print", 1),
        ("simulate --mode duel --matches 1", 1),
        ("replay replay", 0),
        (&format!("backup copy.db --database {}", server.database()), 0),
    ] {
        let mut command = brickpong();
        command.args(line.split(' ')).current_dir(&folder).stdout(unread()).stderr(unread());
        assert_eq!(command.status().unwrap().code(), Some(code), "{line}");
    }
}

#[tokio::test]
async fn a_server_whose_log_nobody_reads_plays_a_match_and_stops_cleanly() {
    let without_log = "import os, sys; os.dup2(os.pipe()[1], 2); os.execv(sys.argv[1], sys.argv[1:])";
    let mut server = Server::under(&["python3", "-c", without_log], &["--log-level", "debug"]);
    let (_, mut players) = server.match_with("sprint", ["Ada"]).await;
    players[0].game_over().await;
    server.stop().await;
    assert_eq!(server.log(), "");
}
