//! The console across nodes. Only the third has the token.

use super::Cluster;
use super::postgres::{Postgres, free_port};
use crate::console::operator::{Operator, last_words, with_console};
use crate::console::{records, rooms, sanctions};
use crate::support::continuity::{come_back, fresh_batch, last_tick, play_until};
use crate::support::{Expect, eventually, join, refusal, spectate, until};
use brickpong_protocol::admin::{Action, NodeState, Overview, RoomDetail, RoomPage};
use brickpong_protocol::{ErrorCode, Join, Phase};
use serde_json::json;

fn start(postgres: Postgres) -> (Cluster, Operator) {
    let [one, two] = [(); 2].map(|()| super::node(&postgres.url(), free_port(), &[]));
    let console = with_console(&["--database", &postgres.url(), "--log-format", "json"]);
    let operator = Operator::at(console.address);
    (Cluster { nodes: [one, two, console], postgres }, operator)
}

async fn state_of(operator: &Operator, node: &str) -> Option<NodeState> {
    operator
        .get::<Overview>("overview")
        .await
        .nodes
        .iter()
        .find(|each| each.node == node)
        .map(|each| each.state)
}

#[tokio::test]
async fn all_that_works_on_one_server_works_across_nodes() {
    let (cluster, _) = start(Postgres::shared());
    let nodes = cluster.nodes.each_ref();
    rooms::a_private_room_is_found_watched_and_closed(nodes).await;
    rooms::an_announcement_reaches_everyone(nodes).await;
    tokio::join!(
        sanctions::a_ban_ends_every_connection_and_keeps_them_out(nodes),
        sanctions::a_reported_name_is_reset_everywhere(nodes),
        records::a_score_and_a_match_are_removed(nodes[0], nodes[2]),
    );
    records::a_shared_mode_is_reported_featured_and_removed(nodes[0], nodes[2]).await;
}

#[tokio::test]
async fn a_drained_node_hands_its_match_on_and_still_relays_until_that_is_undone() {
    let (cluster, operator) = start(Postgres::shared());
    let (code, mut players) = cluster.match_across_nodes("arena").await;
    play_until(&mut players[1], 60).await;
    let [drained, second, console] = &cluster.nodes;
    let paths = cluster.nodes.each_ref().map(|node| format!("nodes/{}/drain", node.address));
    operator.post(&paths[0], json!({})).await.unwrap();
    let saved = drained.logged("room saved", code).await;
    for player in &mut players {
        assert_eq!(player.ending().await, (Some(ErrorCode::Restarting), Some(1012)));
        assert_eq!(last_tick(player).await, saved.tick);
        come_back(player, &drained.endpoint).await;
    }
    assert_eq!(cluster.owner(code).await.logged("room restored", code).await, saved);
    play_until(&mut players[0], saved.tick + 60).await;
    let (created, [_host]) = drained.room_with("duel", ["Di"]).await;
    assert_ne!(cluster.owner(created).await.address, drained.address);
    let _newcomer = drained.endpoint.join(Join::new("Cy")).await.unwrap();
    assert_eq!(
        (drained.metric("rooms").await, drained.endpoint.get("/readyz").await.unwrap().status),
        (0.0, 503)
    );
    assert_eq!(state_of(&operator, &drained.address.to_string()).await, Some(NodeState::Draining));

    operator.post(&paths[2], json!({})).await.unwrap();
    assert_eq!(refusal(operator.post(&paths[1], json!({})).await), ErrorCode::Conflict);
    operator.delete(&paths[0]).await.unwrap();
    assert_eq!(cluster.owner(drained.room_with("duel", []).await.0).await.address, drained.address);

    // With no other node left, the console's own takes rooms again.
    [drained, second].iter().for_each(|node| node.signal("TERM"));
    until("the last node has every room", async || console.metric("rooms").await >= 3.0).await;
    assert_eq!(operator.actions().await, [Action::Drain, Action::Drain, Action::Undrain, Action::Undrain]);
}

#[tokio::test]
async fn the_rooms_of_a_node_that_cannot_be_asked_are_read_and_closed_through_the_database() {
    let (cluster, operator) = start(Postgres::start());
    let (code, [mut ada, _bo]) = cluster.match_across_nodes("arena").await;
    fresh_batch(&mut ada).await;
    let (owner, name) = (&cluster.nodes[0], cluster.nodes[0].address.to_string());
    owner.has_written_all().await;
    // A ban that no node is told of.
    let mut watcher = cluster.nodes[2].via_proxy("192.0.2.9").join(spectate(code)).await.unwrap();
    let ban =
        "INSERT INTO sanctions (kind, subject, reason, created_at_ms) VALUES ('ban', '192.0.2.9', '', 0)";
    cluster.postgres.execute(&format!("{ban}; UPDATE moderation SET revision = revision + 1")).await;
    assert_eq!(last_words(&mut watcher).await.code, ErrorCode::Banned);

    owner.signal("STOP");
    let path = format!("rooms/{code}");
    let (state, detail, RoomPage { rooms, missing, .. }) =
        tokio::join!(state_of(&operator, &name), operator.get::<RoomDetail>(&path), operator.get("rooms"));
    assert_eq!(
        (rooms[0].code, rooms[0].phase, rooms[0].live, missing),
        (code, Phase::Playing, false, vec![name.clone()])
    );
    assert_eq!((state, detail.summary.live), (Some(NodeState::Silent), false));
    assert_eq!(detail.summary.names, ["Ada", "Bo"]);
    eventually("the room is closed", async || operator.delete(&path).await.ok()).await;
    owner.signal("CONT");
    last_words(&mut ada).await;
    assert_eq!(refusal(cluster.nodes[1].endpoint.join(join(code, "Cy")).await), ErrorCode::RoomNotFound);
    assert_eq!(cluster.postgres.number("SELECT count(*) FROM checkpoints").await, 0);

    let (code, []) = cluster.nodes[1].room_with("duel", []).await;
    cluster.postgres.stop();
    until("the loss of the database shows", async || !operator.get::<Overview>("overview").await.database)
        .await;
    assert_eq!(operator.search("").await, [code]);
    assert!(operator.get::<RoomDetail>(&format!("rooms/{code}")).await.summary.live);
    assert_eq!(
        refusal(operator.post("bans", json!({ "address": "192.0.2.1" })).await),
        ErrorCode::Unavailable
    );
}
