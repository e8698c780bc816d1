//! Tournaments, as their entrants and their organiser meet them, and what is refused.

use super::SHORT_MODES;
use super::organiser::Organiser;
use super::player::{Player, news, reserved, seat_join, sit, walkover};
use crate::support::{Expect, Server, patiently, refusal, spectate};
use brickpong_client::Client;
use brickpong_protocol::contest::{ContestKind, EntrantStatus, Tournament, TournamentPhase};
use brickpong_protocol::{EndCause, ErrorCode, Phase, Refusal, ServerMessage};
use futures_util::future::join_all;
use serde_json::{Value, json};

#[tokio::test]
async fn a_swiss_runs_by_itself_with_byes_and_a_latecomer() {
    let server = Server::start(&SHORT_MODES);
    let asked = json!({ "mode": "duel", "format": "swiss", "rounds": 2, "break_seconds": 0 });
    let (organiser, nodes) =
        (Organiser::create(&server.endpoint, asked).await.unwrap(), [server.endpoint.clone()]);
    join_all((0..4).map(|number| Player(number).enter(&server.endpoint, organiser.code))).await;
    let started = organiser.start().await;
    assert!(
        started.rounds[0].matches.len() == 2
            && started.rounds[0].matches.iter().all(|table| table.id.is_none())
    );
    Player(4).enter(&server.endpoint, organiser.code).await;

    patiently(join_all((0..5).map(|number| Player(number).play_through(&nodes, organiser.code)))).await;
    let finished = organiser.sees(|_| true).await;
    assert_eq!(
        (finished.summary.phase, finished.rounds.len(), finished.rounds[1].byes.len()),
        (TournamentPhase::Finished, 2, 1)
    );
    assert_eq!(finished.standings.iter().find(|row| row.name == "P4").unwrap().played, 1);
    organiser.assert_points_follow_from_the_matches(&finished).await;
}

#[tokio::test]
async fn a_no_show_forfeits_and_the_walkover_has_a_replay() {
    let server = Server::start(&SHORT_MODES);
    let asked = json!({ "mode": "duel", "format": "knockout", "no_show_seconds": 3 });
    let organiser = Organiser::create(&server.endpoint, asked).await.unwrap();
    let mut ada = Player(0).enter(&server.endpoint, organiser.code).await;
    Player(1).enter(&server.endpoint, organiser.code).await;
    organiser.start().await;
    let result = sit(&server.endpoint, &reserved(&mut ada).await).await.game_over().await;
    assert_eq!((result.outcome.cause, result.participants.len()), (EndCause::Forfeit, 1));

    let last = news(&mut ada, |news| news.summary.phase == TournamentPhase::Finished).await;
    let podium = Vec::from_iter(last.leaders.iter().map(|row| (&*row.name, row.points, row.status)));
    assert_eq!(podium, [("P0", 1.0, EntrantStatus::Active), ("P1", 0.0, EntrantStatus::Eliminated)]);
    let table = last.you.unwrap().table.unwrap();
    assert_eq!((table.id, table.walkover), (Some(result.id.clone()), true));
    let listed = Player(0).matches(&server.endpoint).await.remove(0);
    assert_eq!(listed.tournament.unwrap().absent, ["P1"]);
    let replay = server.endpoint.get(&format!("/api/matches/{}/replay", result.id)).await.unwrap();
    brickpong_driver::replay::verify_replay(&replay.body).unwrap();
}

#[tokio::test]
async fn a_dropped_entrant_is_sent_their_seat_again_and_bots_take_no_place() {
    let server = Server::start(&SHORT_MODES);
    let organiser =
        Organiser::create(&server.endpoint, json!({ "mode": "arena", "rounds": 1 })).await.unwrap();
    let (endpoint, code) = (&server.endpoint, organiser.code);
    let (mut ada, mut bo) = (Player(0).enter(endpoint, code).await, Player(1).enter(endpoint, code).await);
    let room = organiser.start().await.rounds[0].matches[0].room.unwrap();
    let (first, mut bo) = (reserved(&mut ada).await, sit(endpoint, &reserved(&mut bo).await).await);
    let seat = sit(endpoint, &first).await.seat();
    drop(ada);

    let again = reserved(&mut Player(0).enter(endpoint, code).await).await;
    let ada = sit(endpoint, &again).await;
    assert_eq!((again, ada.seat()), (first, seat));
    let mut screen = endpoint.join(spectate(room)).await.unwrap();
    assert_eq!(screen.phase(Phase::Playing).await.contest, Some(ContestKind::Tournament));
    assert_eq!(bo.game_over().await.participants.iter().filter(|stay| stay.bot).count(), 2);
    let standings = organiser.sees(|seen| seen.summary.phase == TournamentPhase::Finished).await.standings;
    assert_eq!((standings.len(), standings[0].points + standings[1].points), (2, 3.0));
}

#[tokio::test]
async fn a_whole_party_enters_from_one_address_and_gets_its_seats() {
    let server = Server::start(&["--ping-timeout", "10m"]);
    let wifi = server.via_proxy("192.0.2.7");
    let organiser =
        Organiser::create(&wifi, json!({ "mode": "duel", "no_show_seconds": 600 })).await.unwrap();
    let mut entrants = Vec::new();
    for first in (0..256).step_by(64) {
        entrants.extend(
            join_all((first..first + 64).map(|number| Player(number).enter(&wifi, organiser.code))).await,
        );
    }
    let mut extra = Player(256).ask(&wifi, |join| join.tournament = Some(organiser.code.to_string())).await;
    assert_eq!(extra.ending().await, (Some(ErrorCode::TournamentFull), Some(1008)));

    assert_eq!(organiser.start().await.rounds[0].matches.len(), 128);
    let mut seated = Vec::new();
    for entrant in &mut entrants {
        seated.push(wifi.join(seat_join(&reserved(entrant).await)).await.unwrap());
    }
    assert!(seated.iter().all(|client| client.seat().is_some()));
}

#[tokio::test]
async fn names_stay_text_in_the_spreadsheet() {
    let server = Server::start(&[]);
    let code = Organiser::create(&server.endpoint, json!({})).await.unwrap().code;
    for (number, name) in ["=1+1", "@SUM(A1)", "-2", "007", "Zoë \"Z\", Jr;=1"].into_iter().enumerate() {
        let entry = Player(number).ask(&server.endpoint, |join| {
            (join.tournament, join.name) = (Some(code.to_string()), name.to_owned())
        });
        news(&mut entry.await, |_| true).await;
    }
    let csv = server.endpoint.get(&format!("/api/tournaments/{code}/standings.csv")).await.unwrap().text();
    let rows = Vec::from_iter(csv.lines().skip(1).map(|line| line.split_once(",0.0,").unwrap().0));
    assert_eq!(
        rows,
        [r#"1,"'=1+1""#, r#"2,"'@SUM(A1)""#, r#"3,"'-2""#, r#"4,"'007""#, r#"5,"Zoë ""Z"", Jr;=1""#]
    );
    let path = format!("/api/tournaments/{code}/standings.csv?separator=");
    let csv = server.endpoint.get(&format!("{path}semicolon")).await.unwrap().text();
    assert!(csv.contains(r#"5;"Zoë ""Z"", Jr;=1";"0,0";"#), "{csv}");
    assert_eq!(server.endpoint.get(&format!("{path}tab")).await.unwrap().status, 400);
}

#[tokio::test]
async fn a_join_that_resumes_enters_nobody_and_brings_nobody_back() {
    let server = Server::start(&[]);
    let (at, asked) = (&server.endpoint, json!({ "mode": "duel", "no_show_seconds": 600 }));
    let organiser = Organiser::create(at, asked).await.unwrap();
    let mut entrants = join_all((0..4).map(|number| Player(number).enter(at, organiser.code))).await;
    organiser.start().await;
    entrants.remove(0).leave().await.unwrap();
    organiser.sees(|seen| seen.standings.iter().any(|row| row.status == EntrantStatus::Withdrawn)).await;
    for (number, status) in [(0, Some(EntrantStatus::Withdrawn)), (9, None)] {
        let resume = Player(number)
            .ask(at, |join| (join.tournament, join.resume) = (Some(organiser.code.to_string()), true));
        let mut client = resume.await;
        assert_eq!(news(&mut client, |_| true).await.you.map(|you| you.standing.status), status);
        if status.is_some() {
            sit(at, &reserved(&mut client).await).await;
        }
    }
}

fn points(tournament: &Tournament) -> Vec<(&str, f64)> {
    tournament.standings.iter().map(|row| (&*row.name, row.points)).collect()
}

/// The organiser and the two entrants each use a node of their own.
pub(crate) async fn the_organiser_holds_replays_corrects_and_removes([own, first, second]: [&Server; 3]) {
    let asked = json!({ "mode": "duel", "rounds": 3, "break_seconds": 0 });
    let (organiser, first, second) =
        (Organiser::create(&own.endpoint, asked).await.unwrap(), &first.endpoint, &second.endpoint);
    let mut ada = Player(0).enter(first, organiser.code).await;
    assert_eq!(refusal(organiser.order("start", json!({})).await), ErrorCode::Conflict);
    let mut bo = Player(1).enter(second, organiser.code).await;
    let impostor = Organiser { host_key: "0".repeat(32), endpoint: first.clone(), ..organiser };
    assert_eq!(refusal(impostor.order("start", json!({})).await), ErrorCode::Unauthorized);
    organiser.start().await;
    organiser.order("hold", json!({ "held": true })).await.unwrap();
    let is_waiting = |seen: &Tournament| seen.summary.next_round_in_ms.is_some();

    walkover((first, &reserved(&mut ada).await), (second, &reserved(&mut bo).await)).await;
    assert_eq!(points(&organiser.sees(is_waiting).await), [("P0", 1.0), ("P1", 0.0)]);

    organiser.order("replay", json!({ "round": 1, "table": 1 })).await.unwrap();
    let again = walkover((second, &reserved(&mut bo).await), (first, &reserved(&mut ada).await)).await;
    let seen = organiser.sees(is_waiting).await;
    assert_eq!(points(&seen), [("P1", 1.0), ("P0", 0.0)]);
    assert!(
        seen.rounds.len() == 1
            && seen.rounds[0].matches[0].replayed
            && seen.rounds[0].matches[0].id == Some(again.id)
    );

    let correction = |places| json!({ "round": 1, "table": 1, "places": places });
    let [one, other] = [0, 1].map(|number| Player(number).id().to_string());
    assert_eq!(
        refusal(organiser.order("correct", correction(json!({ &one: 1 }))).await),
        ErrorCode::BadMessage
    );
    organiser.order("correct", correction(json!({ &one: 1, &other: 1 }))).await.unwrap();
    let you = news(&mut ada, |news| news.leaders[0].points == 0.5).await.you.unwrap();
    assert!(you.table.unwrap().corrected && you.names.len() == 2);
    // In a cluster's test, the same player is in other contests meanwhile.
    let mut matches = Player(0).matches(first).await;
    matches.retain(|record| record.contest == Some(ContestKind::Tournament));
    let [kept] = matches.try_into().unwrap();
    let counted = kept.tournament.unwrap();
    assert_eq!(
        (counted.code, counted.round, counted.corrected, counted.place),
        (organiser.code, 1, true, Some(1))
    );

    assert_eq!(organiser.order("hold", json!({ "held": false })).await.unwrap().summary.round, 2);
    let last = organiser.order("remove", json!({ "player": other })).await.unwrap();
    assert_eq!(
        (last.summary.phase, points(&last)),
        (TournamentPhase::Finished, vec![("P0", 1.5), ("P1", 0.5)])
    );
    assert_eq!(bo.ending().await, (Some(ErrorCode::Kicked), Some(1008)));
}

#[tokio::test]
async fn the_organiser_has_the_last_word() {
    the_organiser_holds_replays_corrects_and_removes([&Server::start(&SHORT_MODES); 3]).await;
}

fn assert_names(refusal: &Refusal, code: ErrorCode, cause: &str) {
    assert!(refusal.code == code && refusal.message.contains(cause), "{refusal:?}");
}

async fn assert_refused(mut client: Client, code: ErrorCode, cause: &str) {
    let refusal =
        client.until(|message| if let ServerMessage::Error(error) = message { Some(error) } else { None });
    assert_names(&refusal.await, code, cause);
}

#[tokio::test]
async fn creating_has_limits_and_each_refusal_names_its_cause() {
    let limits = "--max-tournaments 2 --max-tournaments-per-address 1 --max-new-tournaments 2";
    let server = Server::start(&Vec::from_iter(limits.split(' ')));
    let create = async |address: &str, body: Value| Organiser::create(&server.via_proxy(address), body).await;
    let refused = async |address, body, code, cause| {
        assert_names(create(address, body).await.err().unwrap().refusal().unwrap(), code, cause);
    };
    refused("192.0.2.1", json!({ "mode": "chess" }), ErrorCode::UnknownMode, "chess").await;
    refused("192.0.2.1", json!({ "mode": "rush" }), ErrorCode::BadMessage, "one side").await;
    refused("192.0.2.1", json!({ "format": "league" }), ErrorCode::BadMessage, "swiss or knockout").await;
    refused("192.0.2.1", json!({ "rounds": 0 }), ErrorCode::BadMessage, "`rounds` must be from 1 to 20")
        .await;
    refused("192.0.2.1", json!({ "no_show_seconds": 601 }), ErrorCode::BadMessage, "no_show_seconds").await;

    let first = create("192.0.2.1", json!({})).await.unwrap();
    refused("192.0.2.1", json!({}), ErrorCode::TooManyTournaments, "Your address has its limit of 1").await;
    refused("192.0.2.1", json!({}), ErrorCode::RateLimited, "2 tournaments a minute").await;
    create("192.0.2.2", json!({})).await.unwrap();
    refused("192.0.2.3", json!({}), ErrorCode::TooManyTournaments, "The server has its limit of 2").await;
    first.order("finish", json!({})).await.unwrap();
    create("192.0.2.3", json!({})).await.unwrap();
}

#[tokio::test]
async fn entering_has_limits_and_each_refusal_names_its_cause() {
    let server = Server::start(&["--max-entries", "2", "--max-wrong-codes", "1"]);
    let (local, wifi) = (&server.endpoint, &server.via_proxy("192.0.2.7"));
    let organiser = Organiser::create(local, json!({ "format": "knockout" })).await.unwrap();
    let entry = async |number, endpoint, code: &str| {
        Player(number).ask(endpoint, |join| join.tournament = Some(code.to_owned())).await
    };
    let code = organiser.code.as_str();
    Player(0).enter(wifi, organiser.code).await;
    Player(1).enter(wifi, organiser.code).await;
    assert_refused(entry(2, wifi, code).await, ErrorCode::RateLimited, "2 entries a minute").await;
    assert_refused(entry(2, wifi, "AAAAAA").await, ErrorCode::NotFound, "AAAAAA").await;
    assert_refused(entry(2, wifi, "AAAAAB").await, ErrorCode::RateLimited, "wrong").await;
    // Neither limit keeps an entrant from coming back.
    Player(0).enter(wifi, organiser.code).await;

    organiser.start().await;
    assert_refused(entry(2, local, code).await, ErrorCode::EntryClosed, "has started").await;
    let keyless = Player(2).ask(local, |join| (join.ranked, join.key) = (true, None));
    assert_refused(keyless.await, ErrorCode::BadMessage, "`key`").await;
    let unranked = Player(2).ask(local, |join| (join.ranked, join.mode) = (true, Some("classic".to_owned())));
    assert_refused(unranked.await, ErrorCode::UnknownMode, "duel, arena").await;
    assert_refused(
        Player(2).ask(local, |join| (join.ranked, join.daily) = (true, true)).await,
        ErrorCode::BadMessage,
        "only one",
    )
    .await;
}
