//! The two example bots play a match through.

#[allow(dead_code, reason = "its `main` only reads the command line")]
#[path = "../../crates/client/examples/bot.rs"]
mod bot;

use crate::support::{Expect, Server, patiently};
use brickpong_client::Client;
use brickpong_protocol::{ClientMessage, Event, GameOver, ServerMessage};
use std::process::Output;
use tokio::process::Command;

/// Plays a match beside the bot of this name, and sees that the bot's inputs are applied.
async fn play_beside(name: &str, host: &mut Client) -> GameOver {
    host.room_where(|room| room.seats.iter().flatten().any(|seated| seated.name == name && seated.ready))
        .await;
    host.send(&ClientMessage::Ready).await.unwrap();
    let mut steered = Vec::new();
    let over = host
        .until(|message| match message {
            ServerMessage::Batch(batch) => {
                steered.extend(batch.updates.iter().filter_map(|update| match update.event {
                    Event::Ack { seat, .. } => Some(seat),
                    _ => None,
                }));
                None
            }
            ServerMessage::GameOver(over) => Some(*over),
            _ => None,
        })
        .await;
    assert_eq!(over.names[steered.first().expect("the bot steers").index()].as_deref(), Some(name));
    assert!(over.participants.iter().all(|stay| stay.program == (stay.name == name)));
    over
}

async fn javascript_bot(server: &Server, room: &str) -> Output {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../client/examples/bot.mjs");
    let built_in =
        Command::new("node").args(["-e", "WebSocket"]).output().await.expect("Node.js is installed");
    let flag = (!built_in.status.success()).then_some("--experimental-websocket");
    let mut node = Command::new("node");
    node.args(flag).args([script, &format!("ws://{}/ws", server.address), room]).kill_on_drop(true);
    patiently(node.output()).await.unwrap()
}

#[tokio::test]
async fn the_rust_bot_plays_a_match() {
    let server = Server::start(&[]);
    let (code, [mut host]) = server.room_with("sprint", ["Ada"]).await;
    let playing = patiently(bot::play(&server.endpoint, Some(code.to_string())));
    tokio::join!(playing, play_beside("Rusty", &mut host)).0.unwrap();
}

#[tokio::test]
async fn the_javascript_bot_plays_a_match() {
    let server = Server::start(&[]);
    let (code, [mut host]) = server.room_with("sprint", ["Ada"]).await;
    let (output, over) =
        tokio::join!(javascript_bot(&server, code.as_str()), play_beside("Scripty", &mut host));
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).starts_with(&over.outcome.reason), "{output:?}");
}

#[tokio::test]
async fn the_javascript_bot_says_why_it_was_refused() {
    let output = javascript_bot(&Server::start(&[]), "BCDFGH").await;
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("room"),
        "{output:?}"
    );
}
