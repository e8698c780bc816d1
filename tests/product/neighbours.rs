//! What one client sends, within the rate limit, raises a neighbour's traffic to four times the usual at most.

use crate::support::{Expect, Server, join, start_match};
use brickpong_client::Client;
use brickpong_protocol::api::CreatedRoom;
use brickpong_protocol::{ClientMessage, Format, Input, Seat, ServerMessage, Steering, Strength};
use futures_util::future::join_all;
use std::time::Duration;
use tokio::time::{Instant, MissedTickBehavior, interval};

const SPAN: Duration = Duration::from_secs(10);

type Pest = fn(u32) -> ClientMessage;

/// The bytes that the host's neighbour gets, in the same match each time, while the host sends these.
async fn bytes_beside(server: &Server, format: Format, a_second: u32, pest: Pest) -> u64 {
    let CreatedRoom { code, .. } =
        server.endpoint.post("/api/rooms", r#"{"seed":1}"#).await.unwrap().json().unwrap();
    let mut players = Vec::new();
    for name in ["Host", "Neighbour"] {
        let mut join = join(code, name);
        (join.format, join.key) = (format, Some(format!("{:032x}", name.len())));
        players.push(server.endpoint.join(join).await.unwrap());
    }
    start_match(&mut players).await;
    let [host, neighbour]: &mut [Client; 2] = (&mut players[..]).try_into().unwrap();
    let (before, until) = (neighbour.bytes_received(), Instant::now() + SPAN);
    let mut beats = interval(Duration::from_secs(1) / a_second);
    beats.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut sent = 0;
    while Instant::now() < until {
        tokio::select! {
            _ = beats.tick() => {
                sent += 1;
                host.send(&pest(sent)).await.unwrap();
            }
            heard = host.next() => drop(heard.unwrap()),
            heard = neighbour.next() => drop(heard.unwrap()),
        }
    }
    neighbour.send(&ClientMessage::Ping { id: 1 }).await.unwrap();
    neighbour.until(|message| matches!(message, ServerMessage::Pong { .. }).then_some(())).await;
    neighbour.bytes_received() - before
}

#[tokio::test]
async fn a_client_that_toggles_anything_costs_its_neighbour_little() {
    let steering: Pest = |seq| {
        ClientMessage::Input(Input::new(
            seq,
            if seq / 2 % 2 == 0 { Steering::Lower } else { Steering::Raise },
            None,
        ))
    };
    let pests: [Pest; 5] = [
        steering,
        |round| ClientMessage::Away { away: round % 2 == 0 },
        |round| ClientMessage::Pause { paused: round % 2 == 0 },
        |round| ClientMessage::Rename { name: format!("{round:>032}") },
        |round| match round % 3 {
            0 => ClientMessage::RemoveBot { seat: Seat::LEFT },
            1 => ClientMessage::AddBot { seat: Some(Seat::LEFT), strength: Some(Strength::Easy) },
            _ => ClientMessage::AddBot { seat: Some(Seat::LEFT), strength: Some(Strength::Hard) },
        },
    ];
    let server = Server::start(&[]);
    let runs = [Format::Binary, Format::Json].map(async |format| {
        let usual = bytes_beside(&server, format, 5, steering);
        let (usual, raised) =
            tokio::join!(usual, join_all(pests.map(|pest| bytes_beside(&server, format, 190, pest))));
        println!("{format:?}: {usual} bytes usually, and {raised:?} beside each pest");
        assert!(raised.iter().all(|&bytes| bytes <= 4 * usual), "{format:?}: {raised:?} against {usual}");
    });
    join_all(runs).await;
}
