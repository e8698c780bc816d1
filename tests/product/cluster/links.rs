//! The link between two nodes, over a network that is watched, narrow or stalled.

use super::node;
use super::postgres::{Postgres, free_port};
use super::proxy::Proxy;
use super::wire::Wire;
use crate::console::operator::{Operator, with_console};
use crate::support::continuity::{assert_kept, come_back, fresh_batch, last_tick, play_until};
use crate::support::{Expect, Server, eventually, join, patiently, refusal, spectate, start_match};
use brickpong_client::Client;
use brickpong_protocol::admin::RoomDetail;
use brickpong_protocol::{ClientMessage, ErrorCode, GameOver, ServerMessage};
use futures_util::future::join_all;
use serde_json::{Value, json};
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::sleep;

const NARROW: u32 = 12_000;

/// Two nodes, each reached only through a wire. The edge has the console.
struct Pair {
    owner: Server,
    edge: Server,
    wires: [Wire; 2],
    /// The owner's way to the database.
    database: Proxy,
    postgres: Postgres,
}

impl Pair {
    async fn start() -> Pair {
        let (postgres, ports) = (Postgres::shared(), [free_port(), free_port()]);
        let database = Proxy::to(&postgres, Duration::ZERO).await;
        let wires = [Wire::to(ports[0]).await, Wire::to(ports[1]).await];
        let (listen, url) = (format!("127.0.0.1:{}", ports[1]), postgres.url());
        let place = ["--listen", &listen, "--advertise", &wires[1].address, "--database", &url];
        let edge = with_console(&[&place[..], &["--workers", "2", "--log-format", "json"]].concat());
        let owner = node(&database.url(), ports[0], &["--advertise", &wires[0].address, "--workers", "3"]);
        Pair { owner, edge, wires, database, postgres }
    }

    fn limit(&self, bytes_a_second: Option<u32>) {
        self.wires.iter().for_each(|wire| wire.limit(bytes_a_second));
    }

    fn bytes_crossed(&self) -> usize {
        self.wires.iter().flat_map(Wire::recorded).map(|direction| direction.bytes.len()).sum()
    }
}

/// Waits for the line of the log that has this text.
async fn line_with(node: &Server, text: &str) -> Value {
    let find = async || serde_json::from_str(node.log().lines().find(|line| line.contains(text))?).ok();
    eventually(text, find).await
}

async fn watch_for(watcher: &mut Client, ticks: u32) {
    let first = watcher.batch().await.tick;
    while watcher.batch().await.tick < first + ticks {}
}

#[tokio::test(flavor = "multi_thread")]
async fn two_nodes_share_one_link_in_both_directions_and_a_frame_crosses_it_once() {
    let pair = Pair::start().await;
    let Pair { owner, edge, .. } = &pair;
    let (code, [ada]) = owner.room_with("classic", ["Ada"]).await;
    let watchers = join_all((0..10).map(|_| edge.endpoint.join(spectate(code)))).await;
    let mut watchers: Vec<_> = watchers.into_iter().map(Result::unwrap).collect();
    let mut players = [ada, edge.endpoint.join(join(code, "Bo")).await.unwrap()];
    let (other_way, []) = edge.room_with("classic", []).await;
    let _cy = owner.endpoint.join(join(other_way, "Cy")).await.unwrap();
    assert_eq!([owner.metric("links").await, edge.metric("links").await], [1.0, 1.0]);

    start_match(&mut players).await;
    let (crossed_before, heard_before) = (pair.bytes_crossed(), watchers[0].bytes_received());
    join_all(watchers.iter_mut().map(|watcher| watch_for(watcher, 240))).await;
    let (crossed, heard) =
        ((pair.bytes_crossed() - crossed_before) as u64, watchers[0].bytes_received() - heard_before);
    assert!(crossed < 3 * heard, "{crossed} bytes crossed for 11 clients, of whom one got {heard}");
    assert_eq!(pair.wires.iter().flat_map(Wire::recorded).count(), 2, "there was not one connection");
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_between_nodes_is_in_the_clear_after_the_upgrade() {
    let pair = Pair::start().await;
    let Pair { owner, edge, .. } = &pair;
    let (code, [ada]) = owner.room_with("arena", ["Ada"]).await;
    let mut players = [ada, edge.endpoint.join(join(code, "Bartholomew")).await.unwrap()];
    start_match(&mut players).await;
    let detail: RoomDetail = Operator::at(edge.address).get(&format!("rooms/{code}")).await;
    assert!(detail.summary.live);
    pair.database.silence();
    assert_eq!(line_with(owner, "its rooms go to the others").await["saved"], true);
    // Without the database, this join is looked up through the other node.
    come_back(&mut players[0], &owner.endpoint).await;
    fresh_batch(&mut players[0]).await;

    let mut connection = pair.postgres.execute("").await;
    let secret: String =
        sqlx::query_scalar("SELECT link_secret FROM cluster").fetch_one(&mut connection).await.unwrap();
    assert!(!owner.log().contains(&secret) && pair.bytes_crossed() > 0);
    for wire in &pair.wires {
        for (index, direction) in wire.recorded().iter().enumerate() {
            let text = String::from_utf8_lossy(&direction.bytes);
            let (head, _) = text.split_once("\r\n\r\n").unwrap();
            if index % 2 == 0 {
                let (host, upgrade) = (&wire.address, "connection: upgrade\r\nupgrade: brickpong-link/2");
                assert_eq!(head, format!("GET /peer/link HTTP/1.1\r\nhost: {host}\r\n{upgrade}"));
            } else {
                assert!(head.starts_with("HTTP/1.1 101 "), "{head}");
            }
            assert_is_tls(&direction.bytes[head.len() + 4..]);
            for private in ["Bartholomew", "welcome", code.as_str(), &secret] {
                assert!(!text.contains(private), "{private} crossed in the clear");
            }
        }
    }
}

/// In TLS 1.3 one hello comes first. All after it is encrypted, but for a record of one fixed byte.
fn assert_is_tls(mut bytes: &[u8]) {
    const CHANGE_CIPHER_SPEC: u8 = 20;
    const HANDSHAKE: u8 = 22;
    const ENCRYPTED: u8 = 23;
    let mut records = Vec::new();
    while let [kind, _, _, high, low, rest @ ..] = bytes {
        let length = usize::from(u16::from_be_bytes([*high, *low]));
        records.push((*kind, length));
        bytes = rest.get(length..).unwrap_or_default();
    }
    assert!(records.len() > 2 && records[0].0 == HANDSHAKE, "{records:?}");
    assert!(records[1..].iter().all(|record| matches!(record, (ENCRYPTED, _) | (CHANGE_CIPHER_SPEC, 1))));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_node_that_is_cut_off_stores_every_result_that_it_has_shown_through_a_slow_peer() {
    let pair = Pair::start().await;
    let Pair { owner, edge, .. } = &pair;
    let (running, [mut ada]) = owner.room_with("arena", ["Ada"]).await;
    start_match(std::slice::from_mut(&mut ada)).await;
    let mut rooms = join_all((0..48).map(|_| owner.room_with("sprint", ["Bo"]))).await;
    pair.limit(Some(NARROW / 2));

    // Matches end one after another, from when the database is lost until the node has stopped its rooms.
    let playing = rooms.iter_mut().zip(0..).map(async |((_, [player]), turn)| {
        sleep(Duration::from_millis(125) * turn).await;
        _ = player.send(&ClientMessage::Ready).await;
        let mut shown = None::<GameOver>;
        while let Ok(message) = patiently(player.next()).await {
            if let ServerMessage::GameOver(result) = message {
                shown = Some(*result);
                pair.database.silence();
            }
        }
        shown
    });
    let (shown, last_seen) = tokio::join!(join_all(playing), last_tick(&mut ada));

    let handover = line_with(owner, "this node alone has lost the database").await;
    assert!(handover["saved"] == true && handover["bytes"].as_u64() > Some(32 << 10), "{handover}");
    assert_eq!(owner.metric("store_dropped_matches_total").await, 0.0);
    let resumed = edge.logged("room restored", running).await;
    assert_eq!((resumed.tick, &resumed), (last_seen, &owner.logged("room saved", running).await));
    assert!(shown.iter().flatten().count() > 1);
    for ((_, [player]), shown) in rooms.iter_mut().zip(shown) {
        let Some(shown) = shown else { continue };
        assert_kept(&edge.endpoint, &shown).await;
        come_back(player, &edge.endpoint).await;
        assert_eq!(player.game_over().await, shown);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_join_or_a_kick_that_was_refused_over_a_stalled_link_is_not_carried_out_later() {
    let pair = Pair::start().await;
    let Pair { owner, edge, .. } = &pair;
    let (code, [ada]) = owner.room_with("arena", ["Ada"]).await;
    let operator = Operator::at(edge.address);
    let id = operator.get::<RoomDetail>(&format!("rooms/{code}")).await.people[0].id;

    pair.limit(Some(0));
    let kick = format!("rooms/{code}/kick");
    let (joined, kicked) = tokio::join!(
        edge.endpoint.join(ada.rejoin_message().unwrap()),
        operator.post(&kick, json!({ "id": id }))
    );
    assert_eq!([refusal(joined), refusal(kicked)], [ErrorCode::Unavailable; 2]);
    pair.limit(None);

    // This join comes after the refused ones, on the same link.
    let bo = eventually("the link works", async || edge.endpoint.join(join(code, "Bo")).await.ok()).await;
    assert_eq!(pair.wires[0].recorded().len(), 2);
    let mut players = [ada, bo];
    start_match(&mut players).await;
    fresh_batch(&mut players[0]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_narrow_link_skips_batches_and_says_so_instead_of_falling_ever_further_behind() {
    let pair = Pair::start().await;
    let Pair { owner, edge, .. } = &pair;
    let rooms = (0..4).map(async |_| {
        let (code, [ada]) = owner.room_with("arena", ["Ada"]).await;
        let mut players = [ada, edge.endpoint.join(join(code, "Bo")).await.unwrap()];
        start_match(&mut players).await;
        players
    });
    let mut rooms = join_all(rooms).await;
    pair.limit(Some(NARROW));

    let playing = rooms.iter_mut().map(async |[direct, relayed]| {
        tokio::join!(play_until(direct, 10 * 120), play_until(relayed, 10 * 120));
        fresh_batch(relayed).await;
        direct.bytes_received()
    });
    let wanted: u64 = join_all(playing).await.into_iter().sum();
    let backlog = pair.wires[0].recorded()[1].deepest_backlog;
    assert!(wanted > 20 * u64::from(NARROW), "{wanted} bytes would have fitted");
    assert!(backlog < 4 * NARROW as usize, "{backlog} bytes waited");
    assert_eq!(line_with(owner, "does not keep up").await["node"], pair.wires[1].address);
}

#[tokio::test]
async fn nodes_of_different_link_versions_tell_each_other_so() {
    let postgres = Postgres::shared();
    let node = node(&postgres.url(), free_port(), &[]);
    for version in [1, 3] {
        let mut stream = TcpStream::connect(node.address).await.unwrap();
        let head = format!("host: x\r\nconnection: upgrade, close\r\nupgrade: brickpong-link/{version}");
        stream.write_all(format!("GET /peer/link HTTP/1.1\r\n{head}\r\n\r\n").as_bytes()).await.unwrap();
        let mut answer = String::new();
        patiently(stream.read_to_string(&mut answer)).await.unwrap();
        assert!(
            answer.starts_with("HTTP/1.1 426 ") && answer.contains("upgrade: brickpong-link/2"),
            "{answer}"
        );
    }
    let joins = "INSERT INTO nodes (id, address, draining, rooms, seen, steady_since, link_version)
                 VALUES (1, '127.0.0.1:1', FALSE, 0, now(), now(), 3)";
    postgres.execute(joins).await;
    let warning = line_with(&node, "a different link version").await;
    assert_eq!(json!([warning["node"], warning["theirs"], warning["ours"]]), json!(["127.0.0.1:1", 3, 2]));
}
