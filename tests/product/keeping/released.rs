//! What each released version stored must open in this one. The folders of `tests/fixtures/stored` are never
//! rewritten; `UPDATE_FIXTURES=1` adds this version's, if it has none.

use super::Database;
use crate::support::continuity::{assert_kept, last_tick, play_until, replay_command};
use crate::support::{Expect, Server, join, new_room, start_match};
use brickpong_client::Client;
use brickpong_protocol::api::{BestScore, MatchPage};
use brickpong_protocol::{ClientMessage, Join, Phase};
use flate2::read::GzDecoder;
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

const CONFIG: &str =
    "version = 1\nbroadcast-hz = 20\nallow_origin = [\"https://example.com\"]\nseat_grace = \"1m\"\n";

/// What the players knew when the server stopped.
#[derive(Serialize, Deserialize)]
struct Memory {
    finished: Vec<Finished>,
    rooms: Vec<LeftRoom>,
}

#[derive(Serialize, Deserialize)]
struct Finished {
    id: String,
    mode: String,
    scores: [i32; 4],
}

#[derive(Serialize, Deserialize)]
struct LeftRoom {
    rejoin: Join,
    phase: Phase,
    tick: u32,
    /// Soon enough for a test to wait for.
    ends_soon: bool,
}

async fn alone_in(server: &Server, mode: &str) -> [Client; 1] {
    let code = server.endpoint.create_room(&new_room(mode, true)).await.unwrap();
    [server.endpoint.join(join(code, "Zoë 李")).await.unwrap()]
}

async fn record(folder: &Path) {
    let database = Database::new();
    let mut server = database.serve();
    let mut finished = Vec::new();
    fs::create_dir_all(folder).unwrap();
    let mut rooms = vec![(alone_in(&server, "classic").await, "classic")];
    for mode in ["sprint", "stint"] {
        let mut players = alone_in(&server, mode).await;
        start_match(&mut players).await;
        play_until(&mut players[0], 150).await;
        let result = players[0].game_over().await;
        players[0].phase(Phase::Results).await;
        let replay = server.endpoint.get(&format!("/api/matches/{}/replay", result.id)).await.unwrap();
        fs::write(folder.join(format!("{mode}.replay")), replay.body).unwrap();
        finished.push(Finished { id: result.id, mode: mode.to_owned(), scores: result.outcome.scores });
        rooms = rooms.into_iter().take(1).chain([(players, mode)]).collect();
        // Nobody reads the lobby, so its pings go unanswered.
        rooms[0].0[0].rejoin().await.unwrap();
    }
    let running = ["stint", "arena", "survival", "rush", "vault", "campaign", "run"].map(async |mode| {
        let mut players = alone_in(&server, mode).await;
        start_match(&mut players).await;
        play_until(&mut players[0], 600).await;
        if mode == "rush" {
            players[0].send(&ClientMessage::Pause { paused: true }).await.unwrap();
            players[0].phase(Phase::Paused).await;
        }
        (players, mode)
    });
    rooms.extend(join_all(running).await);
    server.stop().await;

    let mut memory = Memory { finished, rooms: Vec::new() };
    for ([mut player], mode) in rooms {
        let tick = last_tick(&mut player).await;
        let (rejoin, phase) = (player.rejoin_message().unwrap(), player.room().unwrap().phase);
        memory.rooms.push(LeftRoom { rejoin, phase, tick, ends_soon: mode == "stint" });
    }
    database.execute(&format!("VACUUM INTO '{}'", folder.join("brickpong.db").display())).await;
    fs::write(folder.join("brickpong.toml"), CONFIG).unwrap();
    fs::write(folder.join("memory.json"), serde_json::to_string_pretty(&memory).unwrap() + "\n").unwrap();
}

async fn reopen(folder: PathBuf) {
    let memory: Memory = serde_json::from_slice(&fs::read(folder.join("memory.json")).unwrap()).unwrap();
    let database = Database::new();
    fs::copy(folder.join("brickpong.db"), database.file()).unwrap();
    let config = folder.join("brickpong.toml");
    let server = Server::start(&["--database", &database.url(), "--config", config.to_str().unwrap()]);

    let page: MatchPage = server.endpoint.get("/api/matches").await.unwrap().json().unwrap();
    for Finished { id, mode, scores } in &memory.finished {
        let record = page.matches.iter().find(|record| record.result.id == *id).unwrap();
        assert_eq!((&record.mode, &record.result.outcome.scores), (mode, scores));
        let best: Vec<BestScore> =
            server.endpoint.get(&format!("/api/scores?mode={mode}")).await.unwrap().json().unwrap();
        assert_eq!((&*best[0].name, best[0].score), ("Zoë 李", scores[0]));

        let file = fs::read(folder.join(format!("{mode}.replay"))).unwrap();
        assert_eq!(server.endpoint.get(&format!("/api/matches/{id}/replay")).await.unwrap().body, file);
    }
    for path in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "replay") {
            let verdict = replay_command(&fs::read(&path).unwrap()).await;
            assert!(verdict.status.success(), "{}: {verdict:?}", path.display());
        }
    }
    join_all(memory.rooms.into_iter().map(|room| resume(&server, room))).await;
}

async fn resume(server: &Server, LeftRoom { rejoin, phase, tick, ends_soon }: LeftRoom) {
    let mut player = server.endpoint.join(rejoin).await.unwrap();
    let room = player.room_where(|_| true).await;
    let seated = room.seats[player.seat().unwrap().index()].as_ref().unwrap();
    assert_eq!((room.phase, &*seated.name), (phase, "Zoë 李"));
    assert_eq!(player.welcome().unwrap().broadcast_hz, 20);
    player.send(&ClientMessage::Pause { paused: false }).await.unwrap();
    player.send(&ClientMessage::Ready).await.unwrap();
    assert!(player.batch().await.tick.0 >= tick);
    if ends_soon {
        let result = player.game_over().await;
        assert_kept(&server.endpoint, &result).await;
        let replay = server.endpoint.get(&format!("/api/matches/{}/replay", result.id)).await.unwrap();
        let header = replay_header(&replay.body);
        assert_eq!(header["roster"][0]["tick"], header["start"], "the replay does not begin with the match");
    }
}

fn replay_header(file: &[u8]) -> Value {
    let mut parts = GzDecoder::new(&file[5..]);
    let mut length = [0; 4];
    parts.read_exact(&mut length).unwrap();
    serde_json::from_reader(parts.take(u32::from_le_bytes(length).into())).unwrap()
}

#[tokio::test]
async fn every_released_database_resumes_lists_and_replays() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/stored");
    let own = stored.join(env!("CARGO_PKG_VERSION"));
    if std::env::var_os("UPDATE_FIXTURES").is_some() && !own.join("brickpong.db").exists() {
        record(&own).await;
    }
    assert!(own.exists(), "this version has stored nothing yet: run this test with UPDATE_FIXTURES=1");
    for folder in fs::read_dir(stored).unwrap() {
        reopen(folder.unwrap().path()).await;
    }
}
