//! A player may arrive at any node, and finds the same records there.

use super::Cluster;
use super::postgres::Postgres;
use crate::datagrams;
use crate::keeping::adapting::{meets_bots_of, play_at_level_ten};
use crate::keeping::backup::{assert_private, back_up_under_load, restore};
use crate::keeping::players::records_are_kept_and_then_forgotten;
use crate::shared_modes::playing::an_id_works_wherever_a_name_does;
use crate::shared_modes::sharing::a_mode_goes_with_its_last_author;
use crate::support::continuity::{assert_kept, come_back, play_until};
use crate::support::{Expect, join, new_room, patiently, refusal, spectate, start_match, until};
use brickpong_protocol::api::MatchPage;
use brickpong_protocol::{ClientMessage, ErrorCode, Format, Join, RoomCode};
use futures_util::future::join_all;

#[tokio::test]
async fn a_match_is_played_watched_and_looked_up_from_every_node() {
    let cluster = Cluster::start();
    let [a, b, c] = &cluster.nodes;
    let code = a.endpoint.create_room(&new_room("sprint", true)).await.unwrap();
    let private = a.endpoint.create_room(&new_room("sprint", false)).await.unwrap();
    let mut in_binary = join(code, "Cy");
    in_binary.format = Format::Binary;
    let mut players =
        [b.endpoint.join(join(code, "Bo")).await.unwrap(), c.endpoint.join(in_binary).await.unwrap()];
    let mut watcher = c.endpoint.join(spectate(code)).await.unwrap();
    assert_eq!(
        [a.metric("relays").await, b.metric("relays").await, c.metric("relays").await],
        [0.0, 1.0, 2.0]
    );
    for node in &cluster.nodes {
        let listed = async || {
            let rooms = node.endpoint.rooms().await.unwrap();
            assert!(rooms.len() == 1 && rooms[0].code != private);
            rooms[0].players == 2
        };
        until("both players are listed", listed).await;
    }

    start_match(&mut players).await;
    play_until(&mut players[1], 60).await;
    let result = players[0].game_over().await;
    for node in [c, b, a] {
        assert_kept(&node.endpoint, &result).await;
        let page: MatchPage = node.endpoint.get("/api/matches").await.unwrap().json().unwrap();
        assert_eq!(page.matches.len(), 1);
    }
    assert_eq!([players[1].game_over().await, watcher.game_over().await], [result.clone(), result]);
}

#[tokio::test]
async fn a_relayed_client_is_treated_as_a_direct_one_is() {
    let cluster = Cluster::start();
    let [a, b, c] = &cluster.nodes;
    let (code, [mut host]) = a.room_with("arena", ["Ada"]).await;
    assert_eq!(
        refusal(b.endpoint.join(join(RoomCode::from_entropy(0), "Bo")).await),
        ErrorCode::RoomNotFound
    );
    let mut forged = join(code, "Bo");
    forged.token = Some("forged".to_owned());
    assert_eq!(refusal(b.endpoint.join(forged).await), ErrorCode::BadToken);

    let mut first = b.endpoint.join(join(code, "Bo")).await.unwrap();
    first.send_text("nonsense").await.unwrap();
    assert_eq!(first.error().await, ErrorCode::BadMessage);
    let mut second = c.endpoint.join(first.rejoin_message().unwrap()).await.unwrap();
    assert_eq!(first.ending().await, (Some(ErrorCode::Replaced), Some(1008)));

    // A lost connection keeps the seat. `leave` frees it, and so does a normal close in the lobby.
    second.send_raw(b"\xff\xff no frame at all").await.unwrap();
    host.room_where(|room| room.seats.iter().flatten().any(|seat| seat.name == "Bo" && seat.away)).await;
    come_back(&mut second, &b.endpoint).await;
    second.send(&ClientMessage::Leave).await.unwrap();
    assert_eq!(second.ending().await, (None, Some(1000)));
    let mut third = b.endpoint.join(join(code, "Cy")).await.unwrap();
    host.room_where(|room| room.seats.iter().flatten().any(|seat| seat.name == "Cy")).await;
    third.close(1000).await.unwrap();
    host.room_where(|room| room.seats.iter().flatten().all(|seat| seat.name != "Cy")).await;
    assert_eq!(refusal(c.endpoint.join(third.rejoin_message().unwrap()).await), ErrorCode::BadToken);
    b.metric_becomes("relays", 0.0).await;
}

#[tokio::test]
async fn a_relayed_client_that_stalls_skips_batches_and_resumes() {
    let cluster = Cluster::with(&["--keyframe-every", "1", "--ping-timeout", "2m"]);
    let [a, b, _] = &cluster.nodes;
    let (code, mut players) = a.room_with("arena", ["Ada"]).await;
    let mut staller = b.endpoint.clone().with_receive_buffer(2048).join(spectate(code)).await.unwrap();
    start_match(&mut players).await;
    patiently(async {
        while a.metric("skipped_batches_total").await == 0.0 {
            assert!(!players[0].batch().await.skipped);
        }
    })
    .await;
    patiently(async { while !staller.batch().await.skipped {} }).await;
}

#[tokio::test]
async fn lone_players_who_arrive_at_once_on_different_nodes_meet() {
    let cluster = Cluster::start();
    let players = join_all(cluster.nodes.iter().map(|node| node.endpoint.join(Join::new("Lone")))).await;
    let rooms: Vec<_> =
        players.iter().map(|player| player.as_ref().unwrap().welcome().unwrap().room).collect();
    assert_eq!(rooms, [rooms[0]; 3]);
}

#[tokio::test]
async fn a_busy_node_fills_its_own_rooms() {
    let cluster = Cluster::start();
    let [quiet, busy, _] = &cluster.nodes;
    let mut players = vec![quiet.endpoint.join(Join::new("Lone")).await.unwrap()];
    for _ in 0..7 {
        players.push(busy.endpoint.join(Join::new("Crowd")).await.unwrap());
    }
    assert_eq!((busy.metric("relays").await, busy.metric("rooms").await), (3.0, 1.0));

    players.push(quiet.endpoint.join(Join::new("Lone")).await.unwrap());
    quiet.has_written_all().await;
    players.push(busy.endpoint.join(Join::new("Crowd")).await.unwrap());
    assert_eq!((busy.metric("relays").await, busy.metric("rooms").await), (3.0, 2.0));
}

#[tokio::test]
async fn a_relayed_player_has_datagrams_from_the_node_that_has_its_socket() {
    let cluster = Cluster::start();
    let [owner, edge, _] = &cluster.nodes;
    let (code, []) = owner.room_with("classic", []).await;
    let mut players = [edge.endpoint.join(datagrams::join(code)).await.unwrap()];
    start_match(&mut players).await;
    datagrams::play_until_on_datagrams(&mut players[0], true).await;
    datagrams::steer_once(&mut players[0]).await;
    assert_eq!([owner.metric("datagram_clients").await, edge.metric("datagram_clients").await], [0.0, 1.0]);
}

#[tokio::test]
async fn silence_and_a_lock_reach_across_nodes() {
    let cluster = Cluster::start();
    crate::rooms::check_silence_and_lock(&cluster.nodes[0].endpoint, &cluster.nodes[1].endpoint).await;
}

#[tokio::test]
async fn a_player_is_the_same_on_every_node_and_is_forgotten_on_all() {
    records_are_kept_and_then_forgotten(Cluster::start().nodes.each_ref()).await;
}

#[tokio::test]
async fn a_players_stars_are_the_same_on_every_node() {
    crate::journeys::stars_follow_the_key(Cluster::start().nodes.each_ref()).await;
}

#[tokio::test]
async fn a_shared_mode_is_played_and_withdrawn_on_every_node() {
    let cluster = Cluster::start();
    an_id_works_wherever_a_name_does(cluster.nodes.each_ref()).await;
    a_mode_goes_with_its_last_author(cluster.nodes.each_ref()).await;
}

#[tokio::test]
async fn a_backup_taken_under_load_restores_results_and_running_matches() {
    let (original, restored) = (Postgres::shared(), Postgres::shared());
    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("backup.dump");
    let url = original.url().replace("brickpong@", "brickpong:unused@");
    let backed_up = back_up_under_load(&url, &file).await;
    assert_private(&file);
    assert!(restore(&file, &original.url()).unwrap_err().contains("they are kept"));
    let cut = folder.path().join("cut.dump");
    std::fs::write(&cut, std::fs::read(&file).unwrap().split_last_chunk::<500>().unwrap().0).unwrap();
    assert!(restore(&cut, &restored.url()).unwrap_err().contains("pg_restore"));
    restore(&file, &restored.url()).unwrap();
    backed_up.assert_restored_in(&restored.url()).await;
}

#[tokio::test]
async fn bots_meet_a_player_at_the_same_level_on_another_node() {
    let cluster = Cluster::start();
    meets_bots_of(&cluster.nodes[1], play_at_level_ten(&cluster.nodes[0]).await).await;
}
