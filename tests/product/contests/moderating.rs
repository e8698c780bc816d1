//! What an operator's decisions do to a tournament, and what an organiser's do to players' totals.

use super::organiser::Organiser;
use super::player::{Player, news, reserved, sit, walkover};
use crate::console::operator::{Operator, last_words, with_console};
use crate::support::{Server, join, new_room, refusal};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::admin::BanPage;
use brickpong_protocol::api::Profile;
use brickpong_protocol::contest::{EntrantStatus, Tournament, TournamentPhase};
use futures_util::future::join_all;
use serde_json::{Value, json};

fn status_of(player: Player, seen: &Tournament) -> EntrantStatus {
    seen.standings.iter().find(|row| row.player == player.id()).unwrap().status
}

pub(crate) async fn a_ban_takes_an_entrant_out_until_it_ends([own, edge, console]: [&Server; 3]) {
    let (operator, cheat) = (Operator::at(console.address), Player(40));
    let asked = json!({ "mode": "duel", "rounds": 3, "break_seconds": 0, "no_show_seconds": 600 });
    let organiser = Organiser::create(&own.endpoint, asked).await.unwrap();
    join_all((40..44).map(|number| Player(number).enter(&edge.endpoint, organiser.code))).await;
    organiser.start().await;
    let decide = async |round: usize| {
        let seen = organiser.sees(|seen| seen.rounds.len() == round).await;
        let open = seen.rounds[round - 1].matches.iter().find(|table| !table.finished).unwrap();
        let places = json!({ open.players[0].to_string(): 1, open.players[1].to_string(): 2 });
        let next = organiser
            .order("correct", json!({ "round": round, "table": open.table, "places": places }))
            .await;
        next.unwrap().rounds[round].matches.iter().any(|table| table.players.contains(&cheat.id()))
    };

    let ban = operator.post("bans", json!({ "player": cheat.id() })).await.unwrap();
    let seen = organiser.sees(|seen| status_of(cheat, seen) == EntrantStatus::Removed).await;
    let table = seen.rounds[0].matches.iter().find(|table| table.players.contains(&cheat.id())).unwrap();
    assert!(
        table.results.len() == 2
            && table.results.iter().all(|own| own.place.is_none() == (own.player == cheat.id()))
    );
    assert_eq!((seen.standings[3].player, decide(1).await), (cheat.id(), false));

    // The shorter ban outlasts the lifting of the other, and then ends by itself.
    operator.post("bans", json!({ "player": cheat.id(), "seconds": 3 })).await.unwrap();
    operator.delete(&format!("bans/{}", ban["id"])).await.unwrap();
    organiser.sees(|seen| status_of(cheat, seen) == EntrantStatus::Active).await;
    let ban = operator.post("bans", json!({ "player": cheat.id() })).await.unwrap();
    organiser.sees(|seen| status_of(cheat, seen) == EntrantStatus::Removed).await;
    operator.delete(&format!("bans/{}", ban["id"])).await.unwrap();
    organiser.sees(|seen| status_of(cheat, seen) == EntrantStatus::Active).await;
    assert!(decide(2).await);
    organiser.order("finish", json!({})).await.unwrap();
}

pub(crate) async fn totals_follow_the_organiser([own, first, second]: [&Server; 3]) {
    let asked = json!({ "mode": "duel", "rounds": 1, "no_show_seconds": 600 });
    let (organiser, players) =
        (Organiser::create(&own.endpoint, asked).await.unwrap(), [Player(44), Player(45)]);
    let mut entrants = join_all(players.map(|player| player.enter(&first.endpoint, organiser.code))).await;
    organiser.start().await;
    let seats = join_all(entrants.iter_mut().map(reserved)).await;
    walkover((&first.endpoint, &seats[0]), (&second.endpoint, &seats[1])).await;
    organiser.sees(|seen| seen.summary.phase == TournamentPhase::Finished).await;
    let totals = || {
        join_all(players.map(async |player| {
            let me: Profile =
                player.bearing_key(&second.endpoint).get("/api/me").await.unwrap().json().unwrap();
            let counts = me.totals.first().map(|totals| (totals.matches, totals.wins));
            (counts, me.recent.first().map(|recent| recent.won))
        }))
    };
    assert_eq!(totals().await, [(Some((1, 1)), Some(true)), (None, Some(false))]);
    for (places, expected) in [
        ([Some(2), Some(1)], [(Some((1, 0)), Some(false)), (Some((1, 1)), Some(true))]),
        ([Some(1), None], [(Some((1, 1)), Some(true)), (None, Some(false))]),
    ] {
        let places =
            json!({ players[0].id().to_string(): places[0], players[1].id().to_string(): places[1] });
        organiser.order("correct", json!({ "round": 1, "table": 1, "places": places })).await.unwrap();
        assert_eq!(totals().await, expected);
    }
    // An End now that comes too late changes nothing.
    organiser.order("finish", json!({})).await.unwrap();
    organiser.order("replay", json!({ "round": 1, "table": 1 })).await.unwrap();
    assert_eq!(totals().await, [(None, None); 2]);
    organiser.order("finish", json!({})).await.unwrap();
}

pub(crate) async fn a_removed_mode_is_played_and_shown_nowhere([own, edge, console]: [&Server; 3]) {
    let (operator, at) = (Operator::at(console.address), &edge.endpoint);
    let text = "name = 'Vile'\nsides = [[3], [1]]\n[timer]\nseconds = 90\non_expire = 'end'";
    let shared: Value = Player(46).bearing_key(at).post("/api/modes", text).await.unwrap().json().unwrap();
    let id = shared["id"].as_str().unwrap();
    let room = own.endpoint.create_room(&new_room(id, false)).await.unwrap();
    let mut guest = at.join(join(room, "Guest")).await.unwrap();
    assert_eq!([operator.search(id).await, operator.search("vILE").await], [[room]; 2]);

    let asked = json!({ "mode": id, "rounds": 2, "break_seconds": 0, "no_show_seconds": 600 });
    let organiser = Organiser::create(&own.endpoint, asked).await.unwrap();
    let mut entrants = join_all([46, 47].map(|number| Player(number).enter(at, organiser.code))).await;
    organiser.start().await;
    let seats = join_all(entrants.iter_mut().map(reserved)).await;
    let replay = format!("/api/matches/{}/replay", walkover((at, &seats[0]), (at, &seats[1])).await.id);
    let mut seated = sit(at, &reserved(&mut entrants[0]).await).await;
    assert_eq!(at.get(&replay).await.unwrap().status, 200);

    operator.delete(&format!("modes/{id}")).await.unwrap();
    let told = last_words(&mut guest).await;
    assert!(told.code == ErrorCode::RoomClosed && told.message.contains("removed the mode"), "{told:?}");
    assert_eq!(last_words(&mut seated).await.code, ErrorCode::RoomClosed);
    let last = news(&mut entrants[0], |news| news.summary.phase == TournamentPhase::Finished).await;
    assert_eq!(last.you.unwrap().standing.points, 1.0);
    assert_eq!(
        refusal(organiser.order("replay", json!({ "round": 2, "table": 1 })).await),
        ErrorCode::Conflict
    );
    assert_eq!(at.get(&replay).await.unwrap().status, 404);
    assert_eq!(refusal(at.join(join(room, "Guest")).await), ErrorCode::RoomNotFound);
}

#[tokio::test]
async fn a_ban_on_one_server() {
    a_ban_takes_an_entrant_out_until_it_ends([&with_console(&[]); 3]).await;
}

#[tokio::test]
async fn totals_on_one_server() {
    totals_follow_the_organiser([&Server::start(&[]); 3]).await;
}

#[tokio::test]
async fn a_removed_mode_on_one_server() {
    a_removed_mode_is_played_and_shown_nowhere([&with_console(&[]); 3]).await;
}

#[tokio::test]
async fn a_ban_says_how_many_others_would_still_hold() {
    let server = with_console(&[]);
    let (operator, ada) = (Operator::at(server.address), Player(1).id());
    for ban in [
        json!({ "player": ada }),
        json!({ "player": ada, "address": "192.0.2.7" }),
        json!({ "address": "192.0.2.0/24" }),
        json!({ "player": Player(2).id(), "address": "198.51.100.1" }),
    ] {
        operator.post("bans", ban).await.unwrap();
    }
    let bans = operator.get::<BanPage>("bans").await.bans;
    assert_eq!(Vec::from_iter(bans.iter().rev().map(|ban| ban.others)), [1, 2, 1, 0]);
}
