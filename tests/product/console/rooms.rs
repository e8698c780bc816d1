//! Finding, watching and closing rooms, kicks and announcements.

use super::operator::{Operator, enter, last_words, with_console};
use crate::contests::organiser::Organiser;
use crate::contests::player::{Player, reserved, seat_join, sit};
use crate::support::{Expect, Server, eventually, join, refusal, start_match, until};
use brickpong_client::Client;
use brickpong_protocol::admin::{Action, Notices, RoomDetail, RoomPage};
use brickpong_protocol::{ClientMessage, ErrorCode, Phase, ServerMessage};
use serde_json::json;

async fn announcement(client: &mut Client) -> String {
    client
        .until(|message| if let ServerMessage::Announcement(news) = message { Some(news.text) } else { None })
        .await
}

/// The room is on the first node, Bo's socket on the second, and the console on the third.
pub(crate) async fn a_private_room_is_found_watched_and_closed([owner, edge, console]: [&Server; 3]) {
    let operator = Operator::at(console.address);
    let (code, [mut ada]) = owner.room_with("arena", ["Ada Lövelace"]).await;
    let mut bo = enter(Player(1), &edge.via_proxy("2001:db8::7"), code, "Bo").await.unwrap();
    let mut cy = enter(Player(2), &edge.endpoint, code, "Cy").await.unwrap();
    let mut all = vec![code];
    for node in [owner, edge, console, edge] {
        all.push(node.room_with("classic", []).await.0);
    }
    for term in [&code.as_str().to_lowercase(), "L%C3%96VE", &Player(1).id().to_string(), "2001:db8::8"] {
        until("the room is found", async || operator.search(term).await == [code]).await;
    }
    let (mut listed, mut after) = (Vec::new(), Some(String::new()));
    while let Some(cursor) = after {
        let page: RoomPage = operator.get(&format!("rooms?limit=2&after={cursor}")).await;
        assert!(page.missing.is_empty() && (1..=2).contains(&page.rooms.len()));
        listed.extend(page.rooms.iter().map(|room| room.code));
        after = page.next;
    }
    all.sort();
    assert_eq!(listed, all);

    let cy_id = cy.welcome().unwrap().id;
    operator.post(&format!("rooms/{code}/kick"), json!({ "id": cy_id, "reason": "idle" })).await.unwrap();
    let kicked = last_words(&mut cy).await;
    assert_eq!((kicked.code, kicked.reason.as_deref()), (ErrorCode::Kicked, Some("idle")));
    assert_eq!(refusal(enter(Player(2), &owner.endpoint, code, "Cy").await), ErrorCode::Kicked);
    assert_eq!(
        refusal(operator.post(&format!("rooms/{code}/kick"), json!({ "id": cy_id })).await),
        ErrorCode::NotFound
    );

    // Clients answer pings only while they read.
    let path = format!("rooms/{code}");
    let measured = eventually("both have a round trip", async || {
        let detail: RoomDetail = operator.get(&path).await;
        detail.people.iter().all(|person| person.round_trip_ms.is_some()).then_some(detail)
    });
    let RoomDetail { summary, people, .. } = tokio::select! {
        detail = measured => detail,
        _ = async { tokio::join!(ada.closed(), bo.closed()) } => unreachable!(),
    };
    assert_eq!((summary.node, summary.public, summary.players), (Some(owner.address.to_string()), false, 2));
    let people: Vec<_> =
        people.iter().map(|each| (&*each.name, each.host, each.address.as_deref())).collect();
    assert_eq!(people, [("Ada Lövelace", true, Some("127.0.0.1")), ("Bo", false, Some("2001:db8::7"))]);

    ada.send(&ClientMessage::Lock { locked: true }).await.unwrap();
    ada.room_where(|room| room.locked).await;
    let mut view = operator.watch(code).await;
    view.sees(|message| matches!(message, ServerMessage::Welcome(_))).await;
    let mut players = [ada, bo];
    start_match(&mut players).await;
    view.sees(|message| matches!(message, ServerMessage::Batch(_))).await;
    assert_eq!(players[0].room().unwrap().spectators, 0);

    let entry = operator.delete(&format!("rooms/{code}?reason=a%20complaint")).await.unwrap();
    assert_eq!((&*entry.target, &*entry.reason), (code.as_str(), "a complaint"));
    for player in &mut players {
        let closed = last_words(player).await;
        assert!(
            closed.code == ErrorCode::RoomClosed && closed.message.ends_with("a complaint"),
            "{closed:?}"
        );
    }
    assert_eq!(refusal(edge.endpoint.join(join(code, "Di")).await), ErrorCode::RoomNotFound);
    assert_eq!(refusal(operator.delete(&path).await), ErrorCode::RoomNotFound);
    assert_eq!(operator.actions().await, [Action::Kick, Action::CloseRoom]);
}

pub(crate) async fn an_announcement_reaches_everyone([owner, edge, console]: [&Server; 3]) {
    let operator = Operator::at(console.address);
    let (code, [mut ada]) = owner.room_with("arena", ["Ada"]).await;
    let mut bo = edge.endpoint.join(join(code, "Bo")).await.unwrap();
    let mut searching = Player(3).ask(&edge.endpoint, |join| join.ranked = true).await;
    for bad in
        [json!({ "text": " " }), json!({ "text": "x".repeat(281) }), json!({ "text": "x", "seconds": 0 })]
    {
        assert_eq!(refusal(operator.post("announcement", bad).await), ErrorCode::BadMessage);
    }
    operator.post("announcement", json!({ "text": "Back\nat <b>six</b>" })).await.unwrap();
    let mut late = edge.endpoint.join(join(code, "Cy")).await.unwrap();
    for client in [&mut ada, &mut bo, &mut searching, &mut late] {
        assert_eq!(announcement(client).await, "Back at <b>six</b>");
    }
    let notices =
        async || edge.endpoint.get("/api/notices").await.unwrap().json::<Notices>().unwrap().announcement;
    assert!((590..=600).contains(&notices().await.unwrap().seconds_left));
    operator.delete("announcement").await.unwrap();
    for client in [&mut bo, &mut searching] {
        while !announcement(client).await.is_empty() {}
    }
    assert_eq!(notices().await, None);
}

#[tokio::test]
async fn rooms_and_announcements_on_one_server() {
    let server = with_console(&[]);
    a_private_room_is_found_watched_and_closed([&server; 3]).await;
    an_announcement_reaches_everyone([&server; 3]).await;
    let drain = format!("nodes/{}/drain", server.address);
    assert_eq!(refusal(Operator::at(server.address).post(&drain, json!({})).await), ErrorCode::Conflict);
}

#[tokio::test]
async fn a_closed_table_is_booked_again_and_a_kicked_entrant_forfeits() {
    let server = with_console(&[]);
    let (operator, at) = (Operator::at(server.address), &server.endpoint);
    let organiser = Organiser::create(at, json!({ "mode": "duel" })).await.unwrap();
    let (mut one, mut two) =
        (Player(1).enter(at, organiser.code).await, Player(2).enter(at, organiser.code).await);
    organiser.start().await;
    let first = reserved(&mut one).await;
    reserved(&mut two).await;
    let mut seated = sit(at, &first).await;
    operator.delete(&format!("rooms/{}", first.room)).await.unwrap();
    assert_eq!(last_words(&mut seated).await.code, ErrorCode::RoomClosed);

    let seats = [reserved(&mut one).await, reserved(&mut two).await];
    assert_ne!(seats[0].room, first.room);
    let mut pest = sit(at, &seats[1]).await;
    let kick = json!({ "id": pest.welcome().unwrap().id });
    operator.post(&format!("rooms/{}/kick", seats[1].room), kick).await.unwrap();
    assert_eq!(last_words(&mut pest).await.code, ErrorCode::Kicked);
    assert_eq!(refusal(at.join(seat_join(&seats[1])).await), ErrorCode::BadToken);
    let mut winner = sit(at, &seats[0]).await;
    assert_eq!(winner.game_over().await.outcome.winners, Vec::from_iter(winner.seat()));
    winner.phase(Phase::Results).await;
}
