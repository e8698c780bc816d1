//! A database that is far away, silent, out of one node's reach, or failing over.

use super::postgres::{Postgres, free_port};
use super::proxy::Proxy;
use super::{Cluster, node};
use crate::support::continuity::{assert_kept, come_back, play_until};
use crate::support::{Expect, Server, eventually, join, new_room, refusal, start_match, until};
use brickpong_protocol::{ClientMessage, ErrorCode, Join, RoomCode};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use std::sync::Arc;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinSet, block_in_place};
use tokio::time::{Instant, sleep};

/// The first node reaches the database through the proxy.
async fn cluster_with_proxy(round_trip: Duration, flags: &[&str]) -> (Cluster, Proxy) {
    let postgres = Postgres::shared();
    let proxy = Proxy::to(&postgres, round_trip).await;
    let [second, third] = [(); 2].map(|()| node(&postgres.url(), free_port(), flags));
    (Cluster { nodes: [node(&proxy.url(), free_port(), flags), second, third], postgres }, proxy)
}

/// `DISTANT_MATCHES` and `DISTANT_MS` say how many, and how long a round trip takes.
#[tokio::test(flavor = "multi_thread")]
async fn matches_that_end_together_far_from_the_database_are_each_stored_once() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse::<u64>().unwrap());
    let (matches, round_trip) =
        (setting("DISTANT_MATCHES", 100), Duration::from_millis(setting("DISTANT_MS", 35)));
    let (cluster, _proxy) =
        cluster_with_proxy(round_trip, &["--physics-hz", "30", "--broadcast-hz", "2"]).await;
    let far = &cluster.nodes[0];
    let seated = stream::iter(0..matches).map(async |number| {
        let code = eventually("a room opens", async || {
            far.endpoint.create_room(&new_room("sprint", true)).await.ok()
        });
        let mut join = join(code.await, "Ada");
        join.key = Some(format!("{number:032x}"));
        far.endpoint.join(join).await.unwrap()
    });
    let mut players: Vec<_> = seated.buffer_unordered(200).collect().await;
    for player in &mut players {
        player.send(&ClientMessage::Ready).await.unwrap();
    }
    let ids = join_all(players.iter_mut().map(async |player| player.game_over().await.id)).await;

    let count =
        async |rows: &str| cluster.postgres.number(&format!("SELECT count(*) FROM {rows}")).await as u64;
    let seconds_until = async |rows: &str| {
        until(rows, async || count(rows).await == matches).await;
        let since_first_end =
            "SELECT (extract(epoch FROM now()) * 1000)::bigint - min(ended_at_ms) FROM matches";
        cluster.postgres.number(since_first_end).await as f64 / 1000.0
    };
    let (stored, replayed) =
        (seconds_until("matches").await, seconds_until("matches WHERE replay <> ''").await);
    assert_eq!(count(&format!("matches WHERE id IN ('{}')", ids.join("','"))).await, matches);
    assert_eq!(count("totals WHERE matches = 1").await, matches);
    assert_eq!(count("rooms WHERE epoch > 1 OR owner IS NULL").await, 0);
    assert_eq!(far.metric("store_dropped_matches_total").await, 0.0);
    let spread = cluster.postgres.number("SELECT max(ended_at_ms) - min(ended_at_ms) FROM matches").await;
    println!(
        "{matches} matches ended within {spread} ms, {round_trip:?} from the database. From the first end, all were \
         stored in {stored} s and had replays in {replayed} s. Failed writes: {}.",
        far.metric("store_write_failures_total").await
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn whatever_needs_a_silent_database_is_refused() {
    let postgres = Postgres::shared();
    let proxy = Proxy::to(&postgres, Duration::ZERO).await;
    let Server { endpoint, .. } = &node(&proxy.url(), free_port(), &[]);
    let keyed = endpoint.clone().with_header("authorization", format!("Bearer {:032x}", 1));
    proxy.silence();
    let began = Instant::now();
    let requests = (0..20).map(async |number| {
        let mut quick_play = Join::new("Ada");
        quick_play.mode = Some(["arena", "classic", "rush", "sprint", "stint"][number % 5].to_owned());
        let room = new_room("arena", false);
        let refusals = tokio::join!(
            endpoint.create_room(&room),
            endpoint.join(quick_play),
            endpoint.join(join(RoomCode::from_entropy(number as u64), "Ada")),
        );
        assert_eq!(
            [refusal(refusals.0), refusal(refusals.1), refusal(refusals.2)],
            [ErrorCode::Unavailable; 3]
        );
    });
    let paths =
        ["/api/matches", "/api/matches/ab", "/api/matches/ab/replay", "/api/scores", "/api/me"].repeat(10);
    let reads =
        paths.iter().map(async |path| assert_eq!(keyed.get(path).await.unwrap().status, 503, "{path}"));
    let (.., forgetting) = tokio::join!(join_all(requests), join_all(reads), keyed.delete("/api/me"));
    assert_eq!(forgetting.unwrap().status, 503);
    println!("The last of 111 refusals came after {:?}.", began.elapsed());

    proxy.resume();
    eventually("rooms open again", async || endpoint.create_room(&new_room("arena", false)).await.ok()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_node_that_alone_loses_the_database_sends_its_players_to_the_new_owner() {
    let (cluster, proxy) = cluster_with_proxy(Duration::ZERO, &[]).await;
    let [cut_off, other, _] = &cluster.nodes;
    let ((_, [mut ada, mut bo]), (_, [mut cy, _di])) =
        tokio::join!(cluster.match_across_nodes("stint"), cluster.match_across_nodes("sprint"));
    play_until(&mut cy, 120).await;
    proxy.silence();

    // A match that ends meanwhile is stored as it was shown.
    let shown = cy.game_over().await;
    assert_eq!(cy.ending().await, (Some(ErrorCode::Restarting), Some(1012)));
    assert_kept(&other.endpoint, &shown).await;
    come_back(&mut cy, &other.endpoint).await;
    assert_eq!(cy.game_over().await, shown);

    // One that is running goes on elsewhere, and is reached through the same node.
    assert_eq!(ada.ending().await, (Some(ErrorCode::Restarting), Some(1012)));
    tokio::join!(come_back(&mut ada, &cut_off.endpoint), come_back(&mut bo, &other.endpoint));
    let (result, seen_by_bo) = tokio::join!(ada.game_over(), bo.game_over());
    assert_eq!(result, seen_by_bo);
    assert_kept(&other.endpoint, &result).await;
    assert_eq!((cluster.matches().await, cut_off.metric("store_dropped_matches_total").await), (2, 0.0));

    proxy.resume();
    cut_off.has_written_all().await;
    cut_off.endpoint.create_room(&new_room("arena", false)).await.unwrap();
}

const ROOMS: u32 = 30;
const STALE_NAME: Duration = Duration::from_secs(5);

/// A URL that leads to the port in `target`. As with a name in DNS, a change leaves open connections as they are.
async fn name_for(target: Arc<AtomicU16>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("postgres://brickpong@{}/postgres", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let Ok(mut far) = TcpStream::connect(("127.0.0.1", target.load(Relaxed))).await else { continue };
            near.set_nodelay(true).and(far.set_nodelay(true)).unwrap();
            tokio::spawn(async move { tokio::io::copy_bidirectional(&mut near, &mut far).await });
        }
    });
    url
}

/// A standby is promoted, and for a while the database's name still leads to the old primary.
#[tokio::test(flavor = "multi_thread")]
async fn every_result_is_stored_once_and_rooms_open_again_within_ten_seconds_of_the_name_moving() {
    let old = Postgres::start();
    let new = old.standby();
    let target = Arc::new(AtomicU16::new(old.port));
    let url = name_for(target.clone()).await;
    // The players read nothing, pings included, until all the rooms are open.
    let mut nodes = [(); 3].map(|()| node(&url, free_port(), &["--ping-timeout", "5m"]));
    let mut rooms = Vec::new();
    for node in nodes.iter().cycle().take(ROOMS as usize) {
        rooms.push(node.room_with("sprint", ["Ada", "Bo"]).await.1);
    }
    // Matches end before the failover, all through it, and after it.
    let mut matches = JoinSet::new();
    for (number, mut players) in (0..).zip(rooms) {
        matches.spawn(async move {
            sleep(Duration::from_millis(350) * number).await;
            start_match(&mut players).await;
            let [ada, bo] = &mut players;
            (tokio::join!(ada.game_over(), bo.game_over()).0, players)
        });
    }
    let stored = async |postgres: &Postgres| postgres.number("SELECT count(*) FROM matches").await;
    until("results are being stored", async || stored(&old).await > 0).await;

    block_in_place(|| old.hand_over_to(&new));
    sleep(STALE_NAME).await;
    for node in &nodes {
        assert_eq!(node.metric("store_up").await, 0.0);
        assert!(node.metric("store_queued").await > 0.0);
    }
    assert!(stored(&new).await < ROOMS.into());
    target.store(new.port, Relaxed);
    let moved = Instant::now();
    for node in &nodes {
        eventually("a room opens", async || node.endpoint.create_room(&new_room("arena", false)).await.ok())
            .await;
    }
    let took = moved.elapsed();
    println!("every node opened a room {took:?} after the name moved");
    assert!(took < Duration::from_secs(10), "{took:?}");

    let ended = matches.join_all().await;
    for (result, _) in &ended {
        assert_kept(&nodes[0].endpoint, result).await;
    }
    for node in &mut nodes {
        node.stop().await;
    }
    assert_eq!(stored(&new).await, i64::from(ROOMS));
}
