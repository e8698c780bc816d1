//! Bans, and names that are reported, reset and locked.

use super::operator::{Operator, enter, last_words, with_console};
use crate::contests::organiser::Organiser;
use crate::contests::player::Player;
use crate::keeping::players::as_served;
use crate::support::continuity::{assert_kept, fresh_batch, play_until};
use crate::support::{Expect, Server, eventually, join, new_room, patiently, refusal, spectate, start_match};
use brickpong_protocol::admin::{Action, BanPage, FoundPlayers, NameLockPage, ReportPage, imposed_name};
use brickpong_protocol::{ClientMessage, ErrorCode, Join, ServerMessage};
use futures_util::StreamExt;
use serde_json::{Value, json};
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

/// The room is on the first node, the players' sockets on the second, and the console on the third.
pub(crate) async fn a_reported_name_is_reset_everywhere([owner, edge, console]: [&Server; 3]) {
    let (operator, rude, at) = (Operator::at(console.address), Player(11), &edge.endpoint);
    let code = owner.endpoint.create_room(&new_room("sprint", true)).await.unwrap();
    let mut players = [
        enter(rude, at, code, "Foulmouth").await.unwrap(),
        at.join(join(code, "Foul \"guest\"")).await.unwrap(),
    ];
    start_match(&mut players).await;
    let before = players[0].game_over().await;
    assert_kept(&console.endpoint, &before).await;
    let organiser = Organiser::create(at, json!({})).await.unwrap();
    let mut entrant = rude.enter(at, organiser.code).await;
    entrant.send(&ClientMessage::Rename { name: "Foulmouth".to_owned() }).await.unwrap();
    organiser.sees(|tournament| tournament.standings[0].name == "Foulmouth").await;

    let report = async |by: usize, body: Value| {
        Player(by).bearing_key(at).post("/api/reports", body.to_string()).await.unwrap().json::<Value>()
    };
    let [rude_id, guest_id] = [0, 1].map(|index| players[index].welcome().unwrap().id);
    report(1, json!({ "room": code, "person": guest_id })).await.unwrap();
    report(1, json!({ "room": code, "person": rude_id, "note": "look" })).await.unwrap();
    for note in ["", "one", "two", "two", ""] {
        report(2, json!({ "player": rude.id(), "note": note })).await.unwrap();
    }
    assert_eq!(refusal(report(1, json!({ "player": Player(99).id() })).await), ErrorCode::NotFound);
    let reports = operator.get::<ReportPage>("reports").await.reports;
    let listed: Vec<_> =
        reports.iter().map(|each| (&*each.text, each.player, each.count, each.notes.len())).collect();
    assert_eq!(listed, [("Foulmouth", Some(rude.id()), 2, 3), ("Foul \"guest\"", None, 1, 0)]);
    assert_eq!(reports[0].notes, ["two", "one", "look"]);
    console.metric_becomes("waiting_reports", 2.0).await;
    assert_eq!(operator.get::<FoundPlayers>("players?q=fOUL").await.players[0].player, rude.id());
    operator.delete(&format!("reports/{}", reports[1].id)).await.unwrap();

    players[1].game_over().await;
    start_match(&mut players).await;
    play_until(&mut players[0], before.outcome.ticks + 20).await;
    let lock = operator.post("names", json!({ "player": rude.id() })).await.unwrap();
    operator.post("names", json!({ "name": "FOUL \"guest\"" })).await.unwrap();
    let imposed = imposed_name(Some(rude.id()));
    players[1]
        .room_where(|room| {
            [&*imposed, "Guest"].iter().all(|name| room.seats.iter().flatten().any(|each| each.name == *name))
        })
        .await;
    for client in [&mut players[0], &mut entrant] {
        client.send(&ClientMessage::Rename { name: "Foulmouth 2".to_owned() }).await.unwrap();
        client.until(|message| matches!(message, ServerMessage::Ignored { .. }).then_some(())).await;
    }
    let mut returned = enter(rude, at, code, "Foulmouth").await.unwrap();
    let room = returned.room_where(|_| true).await;
    let mut shown = format!("{room:?}") + &as_served(console, &before.id).await;
    organiser.sees(|tournament| tournament.standings[0].name == imposed).await;
    for path in ["/api/scores?mode=sprint".to_owned(), format!("/api/players/{}", rude.id())] {
        shown += &at.get(&path).await.unwrap().text();
    }
    assert!(shown.contains(&imposed) && !shown.contains("Foul"), "{shown}");
    assert_eq!(operator.get::<ReportPage>("reports").await.reports, []);

    operator.delete(&format!("names/{}", lock["id"])).await.unwrap();
    assert_eq!(operator.get::<NameLockPage>("names").await.names.len(), 1);
    returned.send(&ClientMessage::Rename { name: "Sorry".to_owned() }).await.unwrap();
    returned.until(|message| format!("{message:?}").contains("Sorry").then_some(())).await;
}

#[tokio::test]
async fn names_on_one_server() {
    a_reported_name_is_reset_everywhere([&with_console(&[]); 3]).await;
}

#[tokio::test]
async fn a_result_that_is_on_the_screen_is_told_again_when_a_name_in_it_is_reset() {
    let server = with_console(&[]);
    let (code, []) = server.room_with("sprint", []).await;
    let mut players = [enter(Player(1), &server.endpoint, code, "Foulmouth").await.unwrap()];
    start_match(&mut players).await;
    let first = players[0].game_over().await;
    Operator::at(server.address).post("names", json!({ "player": Player(1).id() })).await.unwrap();
    let again = players[0].game_over().await;
    assert!(again.id == first.id && !format!("{again:?}").contains("Foul"), "{again:?}");
}

#[tokio::test]
async fn a_name_that_is_reset_in_mid_match_is_not_in_its_replay() {
    let server = with_console(&[]);
    let (code, []) = server.room_with("stint", []).await;
    let mut players = [enter(Player(1), &server.endpoint, code, "Foulmouth").await.unwrap()];
    start_match(&mut players).await;
    Operator::at(server.address).post("names", json!({ "player": Player(1).id() })).await.unwrap();
    let served = as_served(&server, &players[0].game_over().await.id).await;
    assert!(served.contains(&imposed_name(Some(Player(1).id()))) && !served.contains("Foul"));
}

#[tokio::test]
async fn reports_are_limited_by_address_and_by_player() {
    let server = with_console(&["--max-reports", "2"]);
    let (code, []) = server.room_with("duel", []).await;
    let mut people = Vec::new();
    for number in 1..=21 {
        people.push(enter(Player(number), &server.endpoint, code, "Someone").await.unwrap());
    }
    for (from, by, allowed) in
        [(server.via_proxy("192.0.2.1"), Player(50), 2), (server.endpoint.clone(), Player(51), 20)]
    {
        for person in 1..=allowed + 1 {
            let body = json!({ "room": code, "person": person }).to_string();
            let answer = by.bearing_key(&from).post("/api/reports", body).await.unwrap();
            assert_eq!(answer.status, if person <= allowed { 200 } else { 429 }, "{person} of {allowed}");
        }
    }
    assert_eq!(server.endpoint.post("/api/reports", "").await.unwrap().status, 401);
    let page: ReportPage = Operator::at(server.address).get("reports?limit=15").await;
    let rest: ReportPage =
        Operator::at(server.address).get(&format!("reports?after={}", page.next.unwrap())).await;
    assert_eq!((page.reports.len(), rest.reports.len(), rest.next), (15, 5, None));
}
