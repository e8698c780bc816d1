//! The rooms of contests: they close when their match is called off, and count against an address.

use super::organiser::Organiser;
use super::player::{Player, reserved, seat_join, sit, walkover};
use super::{daily, ranked};
use crate::console::operator::{Operator, last_words, with_console};
use crate::support::{Expect, Server, refusal};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::admin::{Action, TournamentPage};
use brickpong_protocol::contest::{Tournament, TournamentPhase};
use futures_util::future::join_all;
use serde_json::json;

/// The nodes have the console, and no other rooms.
pub(crate) async fn every_way_of_dropping_a_table_closes_its_room(
    nodes @ [own, first, second]: [&Server; 3],
) {
    let [ada, bo] = [0, 1].map(|number| Player(number).id().to_string());
    let operator = Operator::at(second.address);
    for (action, body) in [
        ("replay", json!({ "round": 1, "table": 1 })),
        ("correct", json!({ "round": 1, "table": 1, "places": { &ada: 1, &bo: 2 } })),
        ("remove", json!({ "player": bo })),
        ("finish", json!({})),
        ("delete", json!({})),
    ] {
        let asked = json!({ "mode": "duel", "rounds": 1, "no_show_seconds": 600 });
        let organiser = Organiser::create(&own.endpoint, asked).await.unwrap();
        let mut entrants =
            join_all([0, 1].map(|number| Player(number).enter(&first.endpoint, organiser.code))).await;
        organiser.start().await;
        let seats = [reserved(&mut entrants[0]).await, reserved(&mut entrants[1]).await];
        let mut seated = [sit(&first.endpoint, &seats[0]).await, sit(&second.endpoint, &seats[1]).await];
        if action == "delete" {
            operator.delete(&format!("tournaments/{}", organiser.code)).await.unwrap();
            assert_eq!(entrants[0].ending().await.0, Some(ErrorCode::NotFound));
        } else {
            organiser.order(action, body).await.unwrap();
        }
        for client in &mut seated {
            let told = last_words(client).await;
            assert!(
                told.code == ErrorCode::RoomClosed && told.message.contains("called off"),
                "{action}: {told:?}"
            );
        }
        if action == "replay" {
            first.endpoint.join(seat_join(&reserved(&mut entrants[0]).await)).await.unwrap();
            organiser.order("finish", json!({})).await.unwrap();
        }
    }
    for node in nodes {
        node.metric_becomes("rooms", 0.0).await;
    }
    assert_eq!(Player(0).matches(&own.endpoint).await, []);
    assert_eq!(operator.actions().await, [Action::DeleteTournament]);
}

#[tokio::test]
async fn a_dropped_table_loses_its_room_and_its_players_are_told() {
    every_way_of_dropping_a_table_closes_its_room([&with_console(&[]); 3]).await;
}

/// Flags that leave an address four rooms for contests, each of which closes soon after its match.
pub(crate) const FOUR_ROOMS: [&str; 4] = ["--max-rooms-per-address", "1", "--seat-grace", "3s"];

/// The nodes have [`FOUR_ROOMS`], and believe `X-Forwarded-For`.
pub(crate) async fn an_address_has_one_limit_for_all_its_contests(nodes: [&Server; 3]) {
    let [first, second, third] = nodes.map(|node| node.via_proxy("192.0.2.7"));
    let asked = json!({ "mode": "duel", "rounds": 1, "no_show_seconds": 600 });
    let organiser = Organiser::create(&first, asked).await.unwrap();
    let players: Vec<_> = (10..20).map(Player).collect();
    join_all(players.iter().map(|player| player.enter(&second, organiser.code))).await;
    let has_room =
        |seen: &Tournament| Vec::from_iter(seen.rounds[0].matches.iter().map(|table| table.room.is_some()));
    let started = organiser.start().await;
    assert_eq!(has_room(&started), [true, true, true, true, false]);

    let mut refused = Player(20).ask(&third, |join| join.daily = true).await;
    assert_eq!(refused.ending().await.0, Some(ErrorCode::TooManyRooms));
    let mut pair = [ranked::search(Player(21), &second).await, ranked::search(Player(22), &third).await];
    while ranked::searching(&mut pair[0]).await.waiting < 2 {}
    assert_eq!(ranked::searching(&mut pair[0]).await.waiting, 2);
    join_all(pair.map(|client| client.leave())).await;
    daily::book(Player(23), &nodes[2].via_proxy("192.0.2.8")).await;

    let at_first_table =
        players.iter().filter(|player| started.rounds[0].matches[0].players.contains(&player.id()));
    let seat = async |player: &Player| reserved(&mut player.enter(&third, organiser.code).await).await;
    let seats = join_all(at_first_table.map(seat)).await;
    walkover((&first, &seats[0]), (&second, &seats[1])).await;
    let later = organiser.sees(|seen| has_room(seen) == [false, true, true, true, true]).await;
    assert!(!later.rounds[0].matches[4].replayed);

    organiser.order("finish", json!({})).await.unwrap();
    join_all([21, 22].map(async |number| reserved(&mut ranked::search(Player(number), &first).await).await))
        .await;
}

#[tokio::test]
async fn tables_wait_while_their_address_has_its_limit_of_rooms() {
    an_address_has_one_limit_for_all_its_contests([&with_console(&FOUR_ROOMS); 3]).await;
}

/// The node has the console, and no tournament has `Cup` in its name or is of `doubles`.
pub(crate) async fn the_console_finds_and_deletes_tournaments(node: &Server) {
    let (operator, mut codes) = (Operator::at(node.address), Vec::new());
    for asked in
        [json!({ "name": "Spring Cup" }), json!({ "name": "Cup 100%" }), json!({ "mode": "doubles" })]
    {
        codes.push(Organiser::create(&node.endpoint, asked).await.unwrap().code);
    }
    Player(0).enter(&node.endpoint, codes[0]).await;
    let page = async |query: &str| operator.get::<TournamentPage>(&format!("tournaments?{query}")).await;
    let found = async |query: &str| Vec::from_iter(page(query).await.tournaments.iter().map(|row| row.code));
    assert_eq!(found("q=%25").await, [codes[1]]);
    assert_eq!(found("q=doubles").await, [codes[2]]);
    let [row] =
        page(&format!("q={}", codes[0].as_str().to_lowercase())).await.tournaments.try_into().unwrap();
    assert_eq!(
        (row.name.as_deref(), row.phase, row.entrants, row.playing),
        (Some("Spring Cup"), TournamentPhase::Entry, 1, 0)
    );
    let newest = page("q=cup&limit=1").await;
    let older = page(&format!("q=cup&limit=1&after={}", newest.next.unwrap())).await;
    assert!(older.next.is_none() && older.tournaments[0].code != newest.tournaments[0].code);

    let path = format!("tournaments/{}?reason=spam", codes[0]);
    let entry = operator.delete(&path).await.unwrap();
    assert_eq!((entry.target, &*entry.reason), (format!("Spring Cup ({})", codes[0]), "spam"));
    assert_eq!(refusal(operator.delete(&path).await), ErrorCode::NotFound);
    assert_eq!(found("q=cup").await, [codes[1]]);
}

#[tokio::test]
async fn an_operator_finds_a_tournament_and_deletes_it() {
    the_console_finds_and_deletes_tournaments(&with_console(&[])).await;
}
