//! Bans.

use super::operator::{Operator, enter, last_words, with_console};
use crate::contests::organiser::Organiser;
use crate::contests::player::Player;
use crate::support::continuity::fresh_batch;
use crate::support::{Expect, Server, eventually, join, new_room, patiently, refusal, spectate, start_match};
use brickpong_protocol::admin::{Action, BanPage};
use brickpong_protocol::{ErrorCode, Join, ServerMessage};
use futures_util::StreamExt;
use serde_json::json;
use tokio::net::TcpStream;
use tokio_tungstenite::client_async;
use tokio_tungstenite::tungstenite::ClientRequestBuilder;

/// The room is on the first node, most sockets on the second, and the console on the third.
pub(crate) async fn a_ban_ends_every_connection_and_keeps_them_out([owner, edge, console]: [&Server; 3]) {
    let (operator, pest) = (Operator::at(console.address), Player(7));
    let (code, [ada]) = owner.room_with("duel", ["Ada"]).await;
    let mut players = [ada, enter(pest, &edge.endpoint, code, "Pest").await.unwrap()];
    start_match(&mut players).await;
    let [mut ada, mut playing] = players;
    let mut queueing = enter(pest, &owner.endpoint, code, "Pest").await.unwrap();
    let tournament = Organiser::create(&owner.endpoint, json!({})).await.unwrap().code;
    let mut entrant = pest.enter(&edge.endpoint, tournament).await;
    let mut searching = pest.ask(&edge.endpoint, |join| join.ranked = true).await;
    searching.until(|message| matches!(message, ServerMessage::Searching(_)).then_some(())).await;

    let ban = operator
        .post("bans", json!({ "player": pest.id(), "known_as": "Pest", "seconds": 3600, "reason": "spam" }))
        .await
        .unwrap();
    assert_eq!(operator.get::<BanPage>("bans").await.bans[0].known_as.as_deref(), Some("Pest"));
    for client in [&mut playing, &mut queueing, &mut entrant, &mut searching] {
        let banned = last_words(client).await;
        assert_eq!((banned.code, banned.reason.as_deref()), (ErrorCode::Banned, Some("spam")));
        assert!((3500..=3600).contains(&banned.seconds_left.unwrap()));
    }
    fresh_batch(&mut ada).await;
    let mut without_key = playing.rejoin_message().unwrap();
    without_key.key = None;
    assert_eq!(refusal(playing.rejoin().await), ErrorCode::Banned);
    assert_eq!(refusal(edge.endpoint.join(without_key).await), ErrorCode::Banned);
    let bearing = pest.bearing_key(&edge.endpoint);
    assert_eq!(bearing.post("/api/rooms", "").await.unwrap().status, 403);
    assert_eq!(bearing.delete("/api/me").await.unwrap().status, 200);
    assert_eq!(refusal(enter(pest, &edge.endpoint, code, "Pest").await), ErrorCode::Banned);
    operator.delete(&format!("bans/{}", ban["id"])).await.unwrap();
    enter(pest, &edge.endpoint, code, "Pest").await.unwrap();

    let (home, next_door) = (edge.via_proxy("2001:db8:0:1::1"), edge.via_proxy("2001:db8:0:2::1"));
    let mut theirs = [home.join(spectate(code)).await.unwrap(), home.connect().await.unwrap()];
    let mut neighbour = next_door.join(spectate(code)).await.unwrap();
    let ban = operator.post("bans", json!({ "address": " 2001:db8:0:1::99" })).await.unwrap();
    assert_eq!((&ban["address"], &ban["seconds_left"]), (&json!("2001:db8:0:1::/64"), &json!(null)));
    for client in &mut theirs {
        assert_eq!(client.ending().await, (Some(ErrorCode::Banned), Some(1008)));
    }
    fresh_batch(&mut neighbour).await;
    assert_eq!(refusal(home.create_room(&new_room("duel", false)).await), ErrorCode::Banned);
    assert_eq!(home.get("/api/rooms").await.unwrap().status, 200);
    assert_eq!(operator.get::<BanPage>("bans").await.bans.len(), 1);
}

#[tokio::test]
async fn bans_on_one_server() {
    let server = with_console(&[]);
    a_ban_ends_every_connection_and_keeps_them_out([&server; 3]).await;
    let operator = Operator::at(server.address);
    for bad in [
        json!({ "seconds": 5 }),
        json!({ "player": "Ada" }),
        json!({ "address": "8.0.0.0/6" }),
        json!({ "address": "127.0.0.1" }),
        json!({ "address": "192.0.2.0/33" }),
        json!({ "address": "192.0.2.1", "seconds": 0 }),
        json!({ "address": "192.0.2.1", "reason": "x".repeat(201) }),
    ] {
        assert_eq!(refusal(operator.post("bans", bad.clone()).await), ErrorCode::BadMessage, "{bad}");
    }
    operator.post("bans", json!({ "address": "192.0.2.1", "seconds": 1 })).await.unwrap();
    eventually("the ban ends", async || server.via_proxy("192.0.2.1").join(Join::new("Ada")).await.ok())
        .await;
    assert_eq!(operator.actions().await, [Action::Ban, Action::LiftBan, Action::Ban, Action::Ban]);

    for (seconds, in_force) in [(600, 1), (900, 1), (300, 2)] {
        operator.post("bans", json!({ "player": Player(8).id(), "seconds": seconds })).await.unwrap();
        let bans = operator.get::<BanPage>("bans").await.bans;
        assert_eq!(bans.iter().filter(|ban| ban.player.is_some()).count(), in_force);
    }
}

#[tokio::test]
async fn a_pongo_client_is_banned_by_its_address() {
    let server = with_console(&[]);
    let connect = async || {
        let stream = TcpStream::connect(server.address).await.unwrap();
        let request =
            ClientRequestBuilder::new(format!("ws://{}/subscribe", server.address).parse().unwrap());
        client_async(request.with_header("x-forwarded-for", "192.0.2.1"), stream).await.unwrap().0
    };
    let mut playing = connect().await;
    playing.next().await;
    Operator::at(server.address).post("bans", json!({ "address": "192.0.2.1" })).await.unwrap();
    for mut socket in [playing, connect().await] {
        patiently(async { while !socket.next().await.unwrap().unwrap().to_string().contains("banned") {} })
            .await;
    }
}

#[tokio::test]
async fn a_crash_undoes_nothing_and_an_operator_who_bans_themselves_keeps_the_console() {
    let folder = tempfile::tempdir().unwrap();
    let database = format!("sqlite:{}", folder.path().join("kept.db").display());
    let mut server = with_console(&["--database", &database]);
    let operator = Operator::at(server.address);
    let ((closed, []), (kept, [])) = (server.room_with("duel", []).await, server.room_with("duel", []).await);
    server.has_written_all().await;
    let ban = operator.post("bans", json!({ "address": "192.0.2.1", "seconds": 600 })).await.unwrap();
    operator.delete(&format!("rooms/{closed}")).await.unwrap();
    server.signal("KILL");
    server.exited().await;

    let server = with_console(&["--database", &database]);
    let (operator, home) =
        (Operator::at(server.address).via_proxy("192.0.2.1"), server.via_proxy("192.0.2.1"));
    assert_eq!(refusal(home.join(join(kept, "Ada")).await), ErrorCode::Banned);
    assert_eq!(operator.search("").await, [kept]);
    operator.watch(kept).await.sees(|message| matches!(message, ServerMessage::Room(_))).await;
    operator.delete(&format!("bans/{}", ban["id"])).await.unwrap();
    home.join(join(kept, "Ada")).await.unwrap();
    assert_eq!(operator.actions().await, [Action::Ban, Action::CloseRoom, Action::LiftBan]);
}
