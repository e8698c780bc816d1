//! A node that is told to stop hands its rooms on.

use super::Cluster;
use crate::support::continuity::{assert_kept, come_back, fresh_batch, last_tick, play_until};
use crate::support::{Expect, eventually};
use brickpong_protocol::ErrorCode;

#[tokio::test]
async fn a_match_moves_at_the_exact_tick_and_has_one_result() {
    let mut cluster = Cluster::start();
    let (code, mut players) = cluster.match_across_nodes("stint").await;
    play_until(&mut players[1], 120).await;

    cluster.nodes[0].signal("TERM");
    let saved = cluster.nodes[0].logged("room saved", code).await;
    for (player, node) in players.iter_mut().zip(&cluster.nodes[1..]) {
        assert_eq!(player.ending().await, (Some(ErrorCode::Restarting), Some(1012)));
        assert_eq!(last_tick(player).await, saved.tick);
        come_back(player, &node.endpoint).await;
    }
    assert!(cluster.nodes[0].exited().await.success());
    assert_eq!(cluster.owner(code).await.logged("room restored", code).await, saved);

    let [ada, bo] = &mut players;
    play_until(ada, saved.tick + 120).await;
    let (result, seen_by_bo) = tokio::join!(ada.game_over(), bo.game_over());
    assert_eq!(result, seen_by_bo);
    for node in &cluster.nodes[1..] {
        assert_kept(&node.endpoint, &result).await;
    }
    assert_eq!(cluster.matches().await, 1);
}

#[tokio::test]
async fn a_node_that_only_relays_sends_its_players_to_another() {
    let cluster = Cluster::start();
    let (_, [mut ada, mut bo]) = cluster.match_across_nodes("arena").await;
    cluster.nodes[1].signal("TERM");
    assert_eq!(bo.ending().await, (Some(ErrorCode::Restarting), Some(1012)));
    come_back(&mut bo, &cluster.nodes[2].endpoint).await;
    bo.batch().await;
    fresh_batch(&mut ada).await;
}

#[tokio::test]
async fn a_stopping_node_is_not_ready_and_takes_no_new_room() {
    let cluster = Cluster::start();
    let node = &cluster.nodes[0];
    assert_eq!(node.endpoint.get("/readyz").await.unwrap().status, 200);
    // The node cannot leave while this is held, which keeps it answering for long enough to be asked.
    let _lock = cluster.postgres.execute("BEGIN; LOCK nodes IN SHARE MODE").await;
    node.signal("TERM");
    eventually("it is not ready", async || {
        (node.endpoint.get("/readyz").await.unwrap().status == 503).then_some(())
    })
    .await;
    assert_eq!(node.endpoint.post("/api/rooms", "").await.unwrap().status, 503);
    assert_eq!(node.endpoint.connect().await.unwrap_err().refusal().unwrap().code, ErrorCode::Restarting);
}

#[tokio::test]
async fn the_last_node_leaves_its_rooms_for_the_next() {
    let mut cluster = Cluster::start();
    let (code, mut players) = cluster.match_across_nodes("arena").await;
    for node in cluster.nodes.iter_mut().rev() {
        node.signal("TERM");
        assert!(node.exited().await.success());
    }
    let saved = cluster.nodes[0].logged("room saved", code).await;

    cluster.replace(2);
    assert_eq!(cluster.nodes[2].logged("room restored", code).await, saved);
    for player in &mut players {
        come_back(player, &cluster.nodes[2].endpoint).await;
    }
    play_until(&mut players[0], saved.tick + 1).await;
}
