//! A standby is promoted, and for a while the database's name still leads to the old primary.

use super::node;
use super::postgres::{Postgres, free_port};
use crate::support::continuity::assert_kept;
use crate::support::{Expect, eventually, new_room, start_match};
use std::sync::Arc;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinSet, block_in_place};
use tokio::time::{Instant, sleep};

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
    eventually("results are being stored", async || (stored(&old).await > 0).then_some(())).await;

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
        node.signal("TERM");
        assert!(node.exited().await.success());
    }
    assert_eq!(stored(&new).await, i64::from(ROOMS));
}
