//! The limit on one address's bytes, and the limits on its wider networks.

use crate::contests::organiser::Organiser;
use crate::shared_modes::author;
use crate::support::continuity::fresh_batch;
use crate::support::{Expect, Server, join, spectate, start_match};
use brickpong_protocol::{ErrorCode, Format};
use futures_util::future::{join_all, select_all};
use serde_json::json;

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
