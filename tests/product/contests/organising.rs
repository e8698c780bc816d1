//! What the organiser can do.

use super::SHORT_MODES;
use super::organiser::Organiser;
use super::player::{Player, news, reserved, walkover};
use crate::support::{Expect, Server, refusal};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::contest::{ContestKind, Tournament, TournamentPhase};
use serde_json::json;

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
