//! Following a match across a restart or a move.

use super::{Expect, Server, brickpong, eventually, until};
use brickpong_client::{Client, Endpoint};
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::{GameOver, RoomCode, ServerMessage, Steering};
use serde_json::Value;
use std::process::Output;

/// What both sides of a restart or a handoff log of a match.
#[derive(Debug, PartialEq)]
pub(crate) struct Moment {
    pub(crate) tick: u32,
    pub(crate) hash: String,
}

impl Server {
    /// Waits for the line `room saved` or `room restored`. The server must log JSON.
    pub(crate) async fn logged(&self, message: &str, room: RoomCode) -> Moment {
        eventually(message, async || {
            let log = self.log();
            let mut lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            let line = lines.rfind(|line| line["message"] == message && line["room"] == room.as_str())?;
            Some(Moment { tick: line["tick"].as_u64()? as u32, hash: line["hash"].as_str()?.to_owned() })
        })
        .await
    }

    pub(crate) async fn metric_becomes(&self, name: &str, value: f64) {
        until(&format!("{name} is {value}"), async || self.metric(name).await == value).await;
    }

    /// Waits until all that the server's rooms have done so far is in the database.
    pub(crate) async fn has_written_all(&self) {
        self.metric_becomes("store_queued", 0.0).await;
        self.metric_becomes("store_up", 1.0).await;
    }
}

/// Steers to and fro, so that the replay has inputs to get right, until a batch has this tick or a later one.
pub(crate) async fn play_until(player: &mut Client, tick: u32) {
    loop {
        let now = player.batch().await.tick.0;
        if now >= tick {
            return;
        }
        player.steer(if now / 30 % 2 == 0 { Steering::Lower } else { Steering::Raise }).await.unwrap();
    }
}

/// Reads until the connection ends, and gives the tick of the last batch.
pub(crate) async fn last_tick(player: &mut Client) -> u32 {
    player.ending().await;
    player.view().unwrap().tick().0
}

/// Takes the same seat back at this address, trying for as long as refusals are passing ones.
pub(crate) async fn come_back(player: &mut Client, at: &Endpoint) {
    let join = player.rejoin_message().unwrap();
    let fresh = eventually("the seat is taken back", async || match at.join(join.clone()).await {
        Err(error) if error.is_passing() => None,
        joined => Some(joined.unwrap()),
    })
    .await;
    assert_eq!(fresh.seat(), player.seat());
    *player = fresh;
}

/// Reads on to a batch that is played after this call, whatever was waiting to be read.
pub(crate) async fn fresh_batch(player: &mut Client) {
    player.send(&brickpong_protocol::ClientMessage::Ping { id: 1 }).await.unwrap();
    player.until(|message| matches!(message, ServerMessage::Pong { .. }).then_some(())).await;
    player.batch().await;
}

pub(crate) async fn replay_command(file: &[u8]) -> Output {
    let saved = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&saved, file).unwrap();
    tokio::process::Command::from(brickpong()).arg("replay").arg(saved.path()).output().await.unwrap()
}

/// The stored result is the one that the players saw, and its replay leads to it.
pub(crate) async fn assert_kept(at: &Endpoint, result: &GameOver) {
    let record: MatchRecord = at.get(&format!("/api/matches/{}", result.id)).await.unwrap().json().unwrap();
    assert_eq!(record.result, *result);
    let replay = at.get(&format!("/api/matches/{}/replay", result.id)).await.unwrap();
    let verdict = replay_command(&replay.body).await;
    assert!(verdict.status.success(), "{verdict:?}");
}
