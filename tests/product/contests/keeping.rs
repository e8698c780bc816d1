//! Contests through a crash, a backup and forgetting, on SQLite.

use super::SHORT_MODES;
use super::organiser::Organiser;
use super::player::{Player, reserved, sit, walkover};
use super::ranked::{changes, search};
use crate::support::{Expect, Server, brickpong, eventually, patiently};
use brickpong_client::{Client, Endpoint};
use brickpong_protocol::GameOver;
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::TournamentPhase;
use futures_util::future::join_all;
use serde_json::json;
use sqlx::{Connection, SqliteConnection};
use std::path::Path;
use tempfile::TempDir;

fn serve(database: &Path, listen: &str) -> Server {
    Server::start(
        &[&SHORT_MODES[..], &["--database", &format!("sqlite:{}", database.display()), "--listen", listen]]
            .concat(),
    )
}

#[tokio::test]
async fn a_tournament_outlives_kill_9_in_a_match_and_at_a_result() {
    let folder = TempDir::new().unwrap();
    let database = folder.path().join("kept.db");
    let mut server = serve(&database, "127.0.0.1:0");
    let (nodes, listen) = ([server.endpoint.clone()], server.address.to_string());
    let organiser = Organiser::create(&nodes[0], json!({ "mode": "duel", "rounds": 2, "break_seconds": 1 }))
        .await
        .unwrap();
    join_all((0..5).map(|number| Player(number).enter(&nodes[0], organiser.code))).await;
    organiser.start().await;

    let crashes = async {
        eventually("a match runs", async || (server.metric("playing_rooms").await > 0.0).then_some(())).await;
        for _ in 0..2 {
            server.signal("KILL");
            server.exited().await;
            server = serve(&database, &listen);
            organiser.sees(|seen| seen.rounds[0].matches.iter().any(|table| table.finished)).await;
        }
    };
    let entrants = join_all((0..5).map(|number| Player(number).play_through(&nodes, organiser.code)));
    patiently(async { tokio::join!(crashes, entrants) }).await;
    let finished = organiser.sees(|seen| seen.summary.phase == TournamentPhase::Finished).await;
    assert!(finished.rounds.iter().flat_map(|round| &round.matches).all(|table| !table.replayed));
    organiser.assert_points_follow_from_the_matches(&finished).await;
}

#[tokio::test]
async fn a_backup_has_tournaments_and_ratings_and_forgetting_takes_a_player_out_of_both() {
    let folder = TempDir::new().unwrap();
    let [original, copy] = ["original.db", "copy.db"].map(|name| folder.path().join(name));
    let server = serve(&original, "127.0.0.1:0");
    let endpoint = &server.endpoint;
    let (mut ada, mut bo) = (search(Player(0), endpoint).await, search(Player(1), endpoint).await);
    let duel = walkover((endpoint, &reserved(&mut ada).await), (endpoint, &reserved(&mut bo).await)).await;
    let rated = changes(endpoint, &duel.id).await;
    let mut organiser = Organiser::create(endpoint, json!({ "mode": "duel", "rounds": 1 })).await.unwrap();
    join_all([0, 1].map(|number| Player(number).enter(endpoint, organiser.code))).await;
    organiser.start().await;
    let database = format!("sqlite:{}", original.display());
    assert!(
        brickpong()
            .arg("backup")
            .arg(&copy)
            .args(["--database", &database])
            .output()
            .unwrap()
            .status
            .success()
    );

    let restored = serve(&copy, "127.0.0.1:0");
    let endpoint = &restored.endpoint;
    organiser.endpoint = endpoint.clone();
    assert_eq!(changes(endpoint, &duel.id).await, rated);
    let [mut ada, mut bo] =
        [Player(0).enter(endpoint, organiser.code).await, Player(1).enter(endpoint, organiser.code).await];
    walkover((endpoint, &reserved(&mut ada).await), (endpoint, &reserved(&mut bo).await)).await;
    organiser.sees(|seen| seen.summary.phase == TournamentPhase::Finished).await;

    assert_eq!(Player(0).bearing_key(endpoint).delete("/api/me").await.unwrap().status, 200);
    let winner = organiser.sees(|_| true).await.standings.remove(0);
    assert_eq!((&*winner.name, winner.points), ("Anonymous", 1.0));
    for path in [
        format!("/api/tournaments/{}", organiser.code),
        "/api/leaderboard".to_owned(),
        format!("/api/matches/{}/ratings", duel.id),
    ] {
        let text = endpoint.get(&path).await.unwrap().text();
        assert!(
            !text.contains(&Player(0).id().to_string()) && text.contains(&Player(1).id().to_string()),
            "{text}"
        );
    }
}

#[tokio::test]
async fn a_result_that_was_told_outlives_kill_9_at_once() {
    let folder = TempDir::new().unwrap();
    let database = folder.path().join("kept.db");
    let mut server = serve(&database, "127.0.0.1:0");
    for pair in [0, 2, 4] {
        let told = ranked_walkover(&server.endpoint, pair, async || {}).await.game_over().await;
        server.signal("KILL");
        server.exited().await;
        assert!(!told.unsaved);
        server = serve(&database, "127.0.0.1:0");
        let kept = server.endpoint.get(&format!("/api/matches/{}", told.id)).await.unwrap();
        assert_eq!(kept.json::<MatchRecord>().unwrap().result, told);
    }
}

#[tokio::test]
async fn a_result_is_shown_as_unsaved_for_as_long_as_the_database_takes_no_writes() {
    let folder = TempDir::new().unwrap();
    let database = folder.path().join("kept.db");
    let server = serve(&database, "127.0.0.1:0");
    let mut lock = SqliteConnection::connect(&format!("sqlite:{}", database.display())).await.unwrap();
    let take_lock = async || _ = sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut lock).await.unwrap();
    let mut winner = ranked_walkover(&server.endpoint, 0, take_lock).await;
    let told = winner.game_over().await;
    assert!(told.unsaved);
    lock.close().await.unwrap();
    assert_eq!(winner.game_over().await, GameOver { unsaved: false, ..told });
}

/// Of this player over the next. Gives the winner's socket.
async fn ranked_walkover(endpoint: &Endpoint, first: usize, before_the_end: impl AsyncFnOnce()) -> Client {
    let (mut ada, mut bo) =
        (search(Player(first), endpoint).await, search(Player(first + 1), endpoint).await);
    let (winners_seat, losers_seat) = (reserved(&mut ada).await, reserved(&mut bo).await);
    sit(endpoint, &losers_seat).await.leave().await.unwrap();
    before_the_end().await;
    sit(endpoint, &winners_seat).await
}
