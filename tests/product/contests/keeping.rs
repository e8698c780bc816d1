//! Contests through a crash, a backup, forgetting and damage, on SQLite.

use super::organiser::Organiser;
use super::player::{Player, reserved, seat_join, sit, walkover};
use super::ranked::{changes, played_duel, search, searching};
use super::{SHORT_MODES, daily};
use crate::console::operator::{Operator, with_console};
use crate::support::{Expect, Server, brickpong, eventually, patiently, refusal, until};
use brickpong_client::{Client, Endpoint};
use brickpong_protocol::admin::SetAsideRooms;
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::TournamentPhase;
use brickpong_protocol::{ErrorCode, GameOver, Refusal};
use futures_util::future::join_all;
use serde_json::json;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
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
        until("a match runs", async || server.metric("playing_rooms").await > 0.0).await;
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
    let duel = played_duel([(Player(0), endpoint), (Player(1), endpoint)]).await;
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
async fn a_search_does_not_outlive_a_crash() {
    let folder = TempDir::new().unwrap();
    let database = folder.path().join("kept.db");
    for number in [0, 1] {
        let mut server = serve(&database, "127.0.0.1:0");
        let mut alone = search(Player(number), &server.endpoint).await;
        for _ in 0..3 {
            assert_eq!(searching(&mut alone).await.waiting, 1);
        }
        server.signal("KILL");
        server.exited().await;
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

/// A server with the console, and a connection to its database.
async fn serve_in(folder: &TempDir) -> (Server, SqliteConnection) {
    let database = format!("sqlite:{}", folder.path().join("kept.db").display());
    let server = with_console(&[&SHORT_MODES[..], &["--database", &database]].concat());
    (server, SqliteConnection::connect(&database).await.unwrap())
}

#[tokio::test]
async fn every_contests_match_counts_against_an_address() {
    let folder = TempDir::new().unwrap();
    let (server, mut database) = serve_in(&folder).await;
    let at = &server.via_proxy("192.0.2.7");
    let organiser = Organiser::create(at, json!({ "mode": "duel", "rounds": 1 })).await.unwrap();
    let mut entrants =
        join_all([0, 1].map(|number| Player(number).enter(&server.endpoint, organiser.code))).await;
    organiser.start().await;
    let mut searches = join_all([0, 1].map(|number| search(Player(number), at))).await;
    for pair in [&mut entrants, &mut searches] {
        walkover((at, &reserved(&mut pair[0]).await), (at, &reserved(&mut pair[1]).await)).await;
    }
    sit(at, &daily::book(Player(0), at).await).await.leave().await.unwrap();

    let sql = "SELECT count(*), count(source), count(DISTINCT source) FROM matches WHERE NOT EXISTS (SELECT 1 FROM bookings)";
    let counted = async || {
        let counts: (i64, i64, i64) = sqlx::query_as(sql).fetch_one(&mut database).await.unwrap();
        (counts.0 > 0).then_some(counts)
    };
    assert_eq!(eventually("all three are counted", counted).await, (3, 3, 1));
}

#[tokio::test]
async fn a_damaged_tournament_is_logged_and_named_and_holds_up_no_other() {
    let folder = TempDir::new().unwrap();
    let (server, mut database) = serve_in(&folder).await;
    let (at, operator) = (&server.endpoint, Operator::at(server.address));
    let play_after = async |database: &mut SqliteConnection, sql: &str| {
        let organiser = Organiser::create(at, json!({ "mode": "duel", "rounds": 1 })).await.unwrap();
        let mut pair = join_all([0, 1].map(|number| Player(number).enter(at, organiser.code))).await;
        organiser.start().await;
        let seats = [reserved(&mut pair[0]).await, reserved(&mut pair[1]).await];
        sqlx::raw_sql(AssertSqlSafe(format!("{sql} = '{}'", organiser.code)))
            .execute(database)
            .await
            .unwrap();
        walkover((at, &seats[0]), (at, &seats[1])).await;
        (organiser, pair)
    };
    let mut damaged = Vec::new();
    for (sql, cause) in [
        ("UPDATE tournaments SET state = substr(state, 1, 40) WHERE code", "EOF"),
        (
            r#"UPDATE tournaments SET state = replace(state, '"players":[', '"players":[7,') WHERE code"#,
            "never entered",
        ),
        ("UPDATE tournaments SET no_show_seconds = 'soon' WHERE code", "mismatched types"),
        ("DELETE FROM entrants WHERE number = 1 AND tournament", "entrants are missing"),
    ] {
        let (organiser, mut entrants) = play_after(&mut database, sql).await;
        assert_eq!(entrants[0].ending().await, (Some(ErrorCode::Damaged), Some(1011)));
        let code = organiser.code;
        for answer in [
            at.get(&format!("/api/tournaments/{code}")).await.unwrap(),
            organiser.send("finish", &json!({})).await,
        ] {
            let refusal: Refusal = serde_json::from_str(&answer.text()).unwrap();
            assert_eq!((answer.status, refusal.code), (500, ErrorCode::Damaged));
            assert!(
                refusal.message.contains(code.as_str()) && refusal.message.contains(cause),
                "{refusal:?}"
            );
        }
        let mut latecomer = Player(2).ask(at, |join| join.tournament = Some(code.to_string())).await;
        assert_eq!(latecomer.ending().await, (Some(ErrorCode::Damaged), Some(1011)));
        damaged.push(code);
    }
    let (sound, _) = play_after(&mut database, "SELECT 1 FROM tournaments WHERE code").await;
    sound.sees(|seen| seen.summary.phase == TournamentPhase::Finished).await;
    assert_eq!(Player(0).matches(at).await.len(), 5);

    for code in damaged {
        let is_its = |line: &&str| line.contains("damaged") && line.contains(code.as_str());
        let logged = async || Some(server.log().lines().filter(is_its).count()).filter(|&lines| lines > 0);
        assert_eq!(eventually("it is logged", logged).await, 1);
        operator.delete(&format!("tournaments/{code}")).await.unwrap();
    }
    assert_eq!(
        sqlx::query_scalar::<_, i64>("SELECT count(*) FROM bookings").fetch_one(&mut database).await.unwrap(),
        0
    );
}

#[tokio::test]
async fn a_ranked_room_that_cannot_be_read_is_set_aside_and_its_players_are_told_and_freed() {
    let folder = TempDir::new().unwrap();
    let database = folder.path().join("kept.db");
    let url = format!("sqlite:{}", database.display());
    let mut server = serve(&database, "127.0.0.1:0");
    let (mut ada, _bo) =
        (search(Player(0), &server.endpoint).await, search(Player(1), &server.endpoint).await);
    let seat = reserved(&mut ada).await;
    server.stop().await;
    let mut editor = SqliteConnection::connect(&url).await.unwrap();
    sqlx::raw_sql("UPDATE rooms SET setup = x'6300'").execute(&mut editor).await.unwrap();
    editor.close().await.unwrap();

    let server = with_console(&[&SHORT_MODES[..], &["--database", &url]].concat());
    let listed =
        async || Operator::at(server.address).get::<SetAsideRooms>("/set-aside-rooms").await.rooms.pop();
    let room = eventually("the room is set aside", listed).await;
    assert_eq!((&*room.code, room.booked), (seat.room.as_str(), true));
    assert_eq!(room.cause, "it has format 99, from a newer version of brickpong");
    assert_eq!(refusal(server.endpoint.join(seat_join(&seat)).await), ErrorCode::RoomCrashed);

    let (mut ada, _bo) =
        (search(Player(0), &server.endpoint).await, search(Player(1), &server.endpoint).await);
    assert_ne!(reserved(&mut ada).await.room, seat.room);
}
