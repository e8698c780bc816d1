//! What an operator removes from the records: scores, matches and shared modes.

use super::operator::{Operator, enter, with_console};
use crate::contests::player::Player;
use crate::support::continuity::assert_kept;
use crate::support::{Expect, Server, new_room, refusal, start_match};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::admin::{ReportKind, ReportPage, ScoreTable, SharedBoard, SharedModePage};
use brickpong_protocol::api::{MatchPage, Profile};
use serde_json::{Value, json};

pub(crate) async fn a_score_and_a_match_are_removed(playing: &Server, console: &Server) {
    let (operator, at, cheat) = (Operator::at(console.address), &playing.endpoint, Player(21));
    let play = async |public| {
        let code = at.create_room(&new_room("sprint", public)).await.unwrap();
        let mut players = [
            enter(cheat, at, code, "Cheat").await.unwrap(),
            enter(Player(22), at, code, "Bo").await.unwrap(),
        ];
        start_match(&mut players).await;
        let result = players[0].game_over().await;
        assert_kept(&console.endpoint, &result).await;
        result.id
    };
    let (public, private) = tokio::join!(play(true), play(false));
    for path in ["matches?mode=sprint".to_owned(), format!("matches?player={}", cheat.id())] {
        assert!(operator.get::<MatchPage>(&path).await.matches.iter().any(|each| each.result.id == private));
    }
    let scores = async || {
        let table: ScoreTable = operator.get("scores?mode=sprint").await;
        table.scores.into_iter().filter(|score| score.best.id == public).collect::<Vec<_>>()
    };
    let seat =
        scores().await.iter().find(|score| score.best.player == Some(cheat.id())).unwrap().seat.index();
    operator.delete(&format!("scores/{public}/{seat}")).await.unwrap();
    assert_eq!(refusal(operator.delete(&format!("scores/{public}/{seat}")).await), ErrorCode::NotFound);
    assert_eq!(scores().await.len(), 1);
    let profile: Profile = at.get(&format!("/api/players/{}", cheat.id())).await.unwrap().json().unwrap();
    assert_eq!(profile.totals[0].best_score, None);

    operator.delete(&format!("matches/{public}")).await.unwrap();
    assert_eq!(scores().await, []);
    assert_eq!(at.get(&format!("/api/matches/{public}/replay")).await.unwrap().status, 404);
    assert_eq!(operator.get::<Profile>(&format!("players/{}", cheat.id())).await.recent.len(), 1);
}

#[tokio::test]
async fn removals_on_one_server() {
    let server = with_console(&[]);
    a_score_and_a_match_are_removed(&server, &server).await;
}

pub(crate) async fn a_shared_mode_is_reported_featured_and_removed(front: &Server, console: &Server) {
    let (operator, author) = (Operator::at(console.address), Player(31));
    let share = async |number: u32| {
        let text = format!("name = 'Board-{number}'\n[timer]\nseconds = {}\non_expire = 'end'", 30 + number);
        author.bearing_key(&front.endpoint).post("/api/modes", text).await.unwrap().json::<Value>()
    };
    let mut ids = Vec::new();
    for number in 0..13 {
        ids.push(share(number).await.unwrap()["id"].as_str().unwrap().to_owned());
    }
    let find = async |query: &str| operator.get::<SharedModePage>(&format!("modes?{query}")).await;
    let first = find(&format!("q={}&limit=10", author.id())).await;
    let rest = find(&format!("after={}", first.next.unwrap())).await;
    assert_eq!((first.modes.len(), rest.modes.len(), rest.next), (10, 3, None));
    let found = find("q=board-0").await.modes;
    assert_eq!((found.len(), &found[0].id, &found[0].authors), (1, &ids[0], &vec![author.id()]));
    let board: SharedBoard = operator.get(&format!("modes/{}", ids[0])).await;
    assert_eq!((&board.row, &board.file.unwrap()["timer"]["seconds"]), (&found[0], &json!(30)));

    let feature = async |id: &str| operator.post(&format!("modes/{id}/feature"), json!({})).await;
    let is_offered =
        async |id: &str| front.endpoint.modes().await.unwrap().iter().any(|mode| mode.name == id);
    for id in &ids[..12] {
        feature(id).await.unwrap();
    }
    assert_eq!(refusal(feature(&ids[12]).await), ErrorCode::Conflict);
    operator.delete(&format!("modes/{}/feature", ids[1])).await.unwrap();
    assert!(is_offered(&ids[0]).await && !is_offered(&ids[1]).await);

    let report = json!({ "mode": ids[0] }).to_string();
    assert_eq!(
        Player(32).bearing_key(&front.endpoint).post("/api/reports", report).await.unwrap().status,
        200
    );
    let reports = operator.get::<ReportPage>("reports").await.reports;
    assert_eq!(
        (reports[0].kind, &*reports[0].text, reports[0].player),
        (ReportKind::Mode, "Board-0", Some(author.id()))
    );
    operator.delete(&format!("modes/{}", ids[0])).await.unwrap();
    assert!(!is_offered(&ids[0]).await && share(0).await.is_err());
    assert_eq!(front.endpoint.get(&format!("/api/modes/{}", ids[0])).await.unwrap().status, 404);
    assert_eq!(operator.get::<ReportPage>("reports").await.reports, []);
}

#[tokio::test]
async fn shared_modes_on_one_server() {
    let server = with_console(&[]);
    a_shared_mode_is_reported_featured_and_removed(&server, &server).await;
}
