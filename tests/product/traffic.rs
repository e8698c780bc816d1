//! A client's bytes: the limit on its address and its wider networks, what a neighbour can add, and `compact`.

use crate::contests::organiser::Organiser;
use crate::shared_modes::author;
use crate::support::continuity::fresh_batch;
use crate::support::{Expect, Server, join, spectate, start_match};
use brickpong_client::Client;
use brickpong_protocol::api::CreatedRoom;
use brickpong_protocol::{
    ClientMessage, ErrorCode, Event, Format, Input, Seat, ServerMessage, Steering, Strength,
};
use futures_util::future::{join_all, select_all};
use serde_json::json;
use std::time::Duration;
use tokio::time::{Instant, MissedTickBehavior, interval};

const LEAST: &str = "--max-traffic-per-address=16384";

#[tokio::test]
async fn an_address_that_is_sent_too_much_loses_sockets_and_others_play_on() {
    let server = Server::start(&[LEAST, "--keyframe-every=1"]);
    let (code, [ada]) = server.room_with("arena", ["Ada"]).await;
    let mut bo = join(code, "Bo");
    bo.format = Format::Binary;
    let mut players = [ada, server.via_proxy("192.0.2.2").join(bo).await.unwrap()];
    let mut watchers = Vec::new();
    for _ in 0..4 {
        let mut watch = spectate(code);
        watch.format = Format::Json;
        watchers.push(server.via_proxy("192.0.2.1").join(watch).await.unwrap());
    }
    start_match(&mut players).await;
    let (ending, ..) = select_all(watchers.iter_mut().map(|watcher| Box::pin(watcher.ending()))).await;
    assert_eq!(ending, (Some(ErrorCode::RateLimited), Some(1008)));
    join_all(players.iter_mut().map(fresh_batch)).await;
}

#[tokio::test]
async fn what_an_address_sends_counts_too() {
    let server = Server::start(&[LEAST]);
    let (code, _host) = server.room_with("duel", ["Ada"]).await;
    let mut pest = server.via_proxy("192.0.2.1").join(join(code, "Pest")).await.unwrap();
    for _ in 0..400 {
        _ = pest.send_text(format!("{:4000}", r#"{"type":"ping","id":1}"#)).await;
    }
    let refusal = pest.closed().await.refusal.unwrap();
    assert!(refusal.message.contains("16 KiB a second"), "{refusal:?}");
}

#[tokio::test]
async fn every_route_counts_but_a_balancer_still_gets_its_answer() {
    let server = Server::start(&[LEAST]);
    let pest = server.via_proxy("192.0.2.1");
    for path in ["/", "/nowhere", "/api/modes"] {
        let answers = join_all((0..200).map(|_| pest.get(path))).await;
        assert!(answers.into_iter().any(|answer| answer.unwrap().status == 429), "{path}");
    }
    let probes = join_all((0..100).map(|_| pest.get("/readyz"))).await;
    assert!(probes.into_iter().all(|answer| answer.unwrap().status == 200));
    assert_eq!(server.via_proxy("192.0.2.2").get("/").await.unwrap().status, 200);
}

#[tokio::test]
async fn a_whole_ipv6_network_keeps_only_a_few_addresses_worth_in_the_database() {
    let server = Server::start(&["--max-tournaments-per-address=2", "--max-shared-modes-per-address=2"]);
    for (network, allowed) in [("2001:db8:1::N", 2), ("2001:db8:2:N::1", 4), ("2001:db8:3:N00::1", 8)] {
        let (mut tournaments, mut modes) = (0, 0);
        for n in 1..=20 {
            let from = server.via_proxy(&network.replace('N', &n.to_string()));
            tournaments += usize::from(Organiser::create(&from, json!({})).await.is_ok());
            let mode = format!("timer.seconds = {}", 100 * allowed + n);
            modes += usize::from(author(&from, 1).post("/api/modes", mode).await.unwrap().status == 200);
        }
        assert_eq!((tournaments, modes), (allowed, allowed), "{network}");
    }
}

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

/// Within the rate limit, it raises a neighbour's traffic to four times the usual at most.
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

#[tokio::test]
async fn a_compact_player_has_the_same_view_from_fewer_updates() {
    let server = Server::start(&["--broadcast-hz", "5"]);
    let (code, []) = server.room_with("classic", []).await;
    let enter = async |compact| {
        let mut join = join(code, "Finger");
        (join.format, join.compact) = (Format::Binary, compact);
        server.endpoint.join(join).await.unwrap()
    };
    let mut players = [enter(true).await, enter(false).await];
    start_match(&mut players).await;
    let (seat, mut paddle_updates, mut own_acks) = (players[0].seat().unwrap(), [0, 0], 0);
    for step in 0..12 {
        for player in &mut players {
            player.steer(Steering::Target(256 * (300 + 15 * step))).await.unwrap();
        }
        let batches = [players[0].batch().await, players[1].batch().await];
        assert_eq!(players[0].view().unwrap().snapshot(), players[1].view().unwrap().snapshot());
        for (count, batch) in paddle_updates.iter_mut().zip(&batches) {
            *count +=
                batch.updates.iter().filter(|update| matches!(update.event, Event::Paddle { .. })).count();
        }
        for update in &batches[0].updates {
            if let Event::Ack { seat: acked, .. } = update.event {
                assert_eq!(acked, seat);
                own_acks += 1;
            }
        }
    }
    assert!(own_acks > 0 && paddle_updates[0] < paddle_updates[1], "{own_acks} {paddle_updates:?}");
}
