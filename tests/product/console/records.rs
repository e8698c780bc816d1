//! Removing scores and matches.

use super::operator::{Operator, enter, with_console};
use crate::contests::player::Player;
use crate::support::continuity::assert_kept;
use crate::support::{Expect, Server, new_room, refusal, start_match};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::admin::ScoreTable;
use brickpong_protocol::api::{MatchPage, Profile};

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
