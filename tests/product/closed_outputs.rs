//! Nobody need read what a command prints, as after `| head`, or when a log collector has died.

use crate::support::{Expect, Server, brickpong, start_match};
use std::io::PipeWriter;

fn unread() -> PipeWriter {
    std::io::pipe().unwrap().1
}

#[tokio::test]
async fn no_command_panics() {
    let (folder, server) = (tempfile::tempdir().unwrap(), Server::start(&[]));
    let (_, mut players) = server.room_with("sprint", ["Ada"]).await;
    start_match(&mut players).await;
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
    let (_, mut players) = server.room_with("sprint", ["Ada"]).await;
    start_match(&mut players).await;
    players[0].game_over().await;
    server.signal("TERM");
    assert!(server.exited().await.success());
    assert_eq!(server.log(), "");
}
