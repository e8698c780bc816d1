//! Rooms move on when a node is told to stop, dies or freezes, and stay when the database goes away.

use super::{Cluster, Postgres};
use crate::evening::Evening;
use crate::support::continuity::{assert_kept, come_back, fresh_batch, last_tick, play_until};
use crate::support::{Expect, join, new_room, refusal, until};
use brickpong_protocol::{ClientMessage, ErrorCode, Join, ServerMessage};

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
async fn a_run_moves_with_its_offers_and_a_player_who_never_answers_finishes_it() {
    let cluster = Cluster::start();
    let (_, mut players) = cluster.match_across_nodes("dash").await;
    let offer =
        |message| if let ServerMessage::Offer { options, .. } = message { Some(options) } else { None };
    let offered = players[0].until(offer).await;

    cluster.nodes[0].signal("TERM");
    for (player, node) in players.iter_mut().zip(&cluster.nodes[1..]) {
        player.ending().await;
        come_back(player, &node.endpoint).await;
    }
    let [ada, bo] = &mut players;
    assert_eq!(ada.until(offer).await, offered);
    ada.send(&ClientMessage::Choose { option: 1 }).await.unwrap();
    let (result, seen_by_bo) = tokio::join!(ada.game_over(), bo.game_over());
    assert_eq!((&result, result.outcome.won), (&seen_by_bo, Some(true)));
    let builds = &result.outcome.run.as_ref().unwrap().builds;
    assert_eq!(builds[ada.seat().unwrap().index()], [offered[1].name.clone()]);
    assert_eq!(builds[bo.seat().unwrap().index()].len(), 1);
    assert_kept(&cluster.nodes[1].endpoint, &result).await;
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
    until("it is not ready", async || node.endpoint.get("/readyz").await.unwrap().status == 503).await;
    assert_eq!(node.endpoint.post("/api/rooms", "").await.unwrap().status, 503);
    assert_eq!(refusal(node.endpoint.connect().await), ErrorCode::Restarting);
}

#[tokio::test]
async fn the_last_node_leaves_its_rooms_for_the_next() {
    let mut cluster = Cluster::start();
    let (code, mut players) = cluster.match_across_nodes("arena").await;
    for node in cluster.nodes.iter_mut().rev() {
        node.stop().await;
    }
    let saved = cluster.nodes[0].logged("room saved", code).await;

    cluster.replace(2);
    assert_eq!(cluster.nodes[2].logged("room restored", code).await, saved);
    for player in &mut players {
        come_back(player, &cluster.nodes[2].endpoint).await;
    }
    play_until(&mut players[0], saved.tick + 1).await;
}

#[tokio::test]
async fn an_evening_outlasts_a_move_between_nodes() {
    let cluster = Cluster::start();
    let evening = Evening::begin(&cluster.nodes[0].endpoint).await;
    cluster.nodes[0].signal("TERM");
    evening.go_on(&cluster.nodes[1].endpoint).await;
}

#[tokio::test]
async fn a_dead_nodes_match_is_adopted_from_its_checkpoint() {
    let cluster = Cluster::start();
    let (code, [mut ada, mut bo]) = cluster.match_across_nodes("stint").await;
    play_until(&mut ada, 4 * 120).await;
    cluster.nodes[0].signal("KILL");
    assert_eq!(bo.ending().await, (Some(ErrorCode::Unavailable), Some(1013)));
    let played = last_tick(&mut ada).await;

    tokio::join!(
        come_back(&mut ada, &cluster.nodes[1].endpoint),
        come_back(&mut bo, &cluster.nodes[2].endpoint)
    );
    let heir = cluster.owner(code).await;
    let restored = heir.logged("room restored", code).await.tick;
    assert!(played - restored <= 3 * 120, "played to {played}, restored at {restored}");
    assert_kept(&heir.endpoint, &bo.game_over().await).await;
}

#[tokio::test]
async fn a_frozen_node_that_thaws_drops_its_twin_and_rejoins() {
    let cluster = Cluster::start();
    let [frozen, other, _] = &cluster.nodes;
    let (_, [mut ada, mut bo]) = cluster.match_across_nodes("stint").await;
    play_until(&mut ada, 120).await;
    frozen.has_written_all().await;
    frozen.signal("STOP");
    assert_eq!(bo.ending().await, (Some(ErrorCode::Unavailable), Some(1013)));
    come_back(&mut bo, &other.endpoint).await;

    frozen.signal("CONT");
    assert_eq!(ada.ending().await, (Some(ErrorCode::Restarting), Some(1012)));
    come_back(&mut ada, &frozen.endpoint).await;
    assert_eq!((frozen.metric("rooms").await, frozen.metric("relays").await), (0.0, 1.0));
    let (result, seen_by_bo) = tokio::join!(ada.game_over(), bo.game_over());
    assert_eq!(result, seen_by_bo);
    assert_kept(&frozen.endpoint, &result).await;
    assert_eq!(cluster.matches().await, 1);
    frozen.endpoint.create_room(&new_room("arena", false)).await.unwrap();
}

#[tokio::test]
async fn a_node_with_another_nodes_address_says_so() {
    let cluster = Cluster::with(&["--advertise", "127.0.0.1:1"]);
    until("it warns", async || cluster.nodes[0].log().contains("give each its own --advertise")).await;
}

#[tokio::test]
async fn a_missed_heartbeat_evicts_nobody() {
    let cluster = Cluster::start();
    let (code, [mut ada, mut bo]) = cluster.match_across_nodes("arena").await;
    let some_node = async |condition: &str| {
        let sql = format!("SELECT count(*) FROM nodes WHERE {condition}");
        until(condition, async || cluster.postgres.number(&sql).await > 0).await;
    };
    some_node("steady_since < seen - interval '6 s'").await;
    cluster.nodes[0].signal("STOP");
    some_node("seen < now() - interval '2.2 s'").await;
    cluster.nodes[0].signal("CONT");

    tokio::join!(fresh_batch(&mut ada), fresh_batch(&mut bo));
    cluster.nodes[0].has_written_all().await;
    assert_eq!(cluster.postgres.number(&format!("SELECT epoch FROM rooms WHERE code = '{code}'")).await, 1);
}

#[tokio::test]
async fn matches_outlast_the_database_and_no_room_changes_hands() {
    let cluster = Cluster::on(Postgres::start(), &[]);
    let [a, b, c] = &cluster.nodes;
    let (_, [_cy]) = c.room_with("arena", ["Cy"]).await;
    let (code, [mut ada, mut bo]) = cluster.match_across_nodes("stint").await;
    cluster.postgres.stop();

    for node in &cluster.nodes {
        node.metric_becomes("store_up", 0.0).await;
        assert_eq!(node.endpoint.get("/readyz").await.unwrap().status, 200);
    }
    let wish = new_room("arena", false);
    let refusals = tokio::join!(
        b.endpoint.create_room(&wish),
        b.endpoint.join(Join::new("Di")),
        c.endpoint.join(join(code, "Di")),
        b.endpoint.get("/api/matches"),
    );
    for error in [refusals.0.unwrap_err(), refusals.1.unwrap_err(), refusals.2.unwrap_err()] {
        let refusal = error.refusal().unwrap();
        assert!(
            refusal.code == ErrorCode::Unavailable && refusal.message.contains("database"),
            "{refusal:?}"
        );
    }
    assert_eq!(refusals.3.unwrap().status, 503);
    come_back(&mut ada, &a.endpoint).await;

    // The match is longer than a lease.
    let (result, _) = tokio::join!(ada.game_over(), bo.game_over());
    cluster.postgres.start_again();
    for node in &cluster.nodes {
        node.has_written_all().await;
    }
    assert_kept(&c.endpoint, &result).await;
    assert_eq!(
        cluster.postgres.number("SELECT count(*) FROM rooms WHERE epoch = 1 AND owner IS NOT NULL").await,
        2
    );
    c.endpoint.join(join(code, "Di")).await.unwrap();
}
