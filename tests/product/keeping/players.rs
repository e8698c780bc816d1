//! A player's records, and being forgotten.

use super::Database;
use crate::support::continuity::{assert_kept, play_until, replay_command};
use crate::support::{Expect, Server, eventually, join, new_room, start_match};
use brickpong_client::Endpoint;
use brickpong_protocol::api::{BestScore, ForgottenPlayer, MatchPage, MatchRecord, Profile};
use brickpong_protocol::{ClientMessage, ErrorCode, GameOver, PlayerId, PlayerKey, Refusal};
use serde::de::DeserializeOwned;
use std::io::Read;

const ADA: &str = "ada0ada0ada0ada0ada0ada0ada0ada0";
const BO: &str = "b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0";

fn id_of(key: &str) -> PlayerId {
    key.parse::<PlayerKey>().unwrap().player_id()
}

fn bearing(server: &Server, key: &str) -> Endpoint {
    server.endpoint.clone().with_header("authorization", format!("Bearer {key}"))
}

async fn get<T: DeserializeOwned>(endpoint: &Endpoint, path: &str) -> T {
    endpoint.get(path).await.unwrap().json().unwrap()
}

/// Ada and Bo play a match, in which she changes her name.
async fn play(server: &Server, public: bool) -> GameOver {
    let code = server.endpoint.create_room(&new_room("sprint", public)).await.unwrap();
    let mut players = Vec::new();
    for (name, key) in [("Augusta", ADA), ("Bo", BO)] {
        let mut join = join(code, name);
        join.key = Some(key.to_owned());
        players.push(server.endpoint.join(join).await.unwrap());
    }
    start_match(&mut players).await;
    play_until(&mut players[0], 60).await;
    players[0].send(&ClientMessage::Rename { name: "Lovelace".to_owned() }).await.unwrap();
    players[0].game_over().await
}

/// A match's record and its unpacked replay, which must verify.
pub(crate) async fn as_served(server: &Server, id: &str) -> String {
    let file = server.endpoint.get(&format!("/api/matches/{id}/replay")).await.unwrap().body;
    let verdict = replay_command(&file).await;
    assert!(verdict.status.success(), "{verdict:?}");
    let mut served = server.endpoint.get(&format!("/api/matches/{id}")).await.unwrap().body;
    flate2::read::GzDecoder::new(&file[5..]).read_to_end(&mut served).unwrap();
    String::from_utf8_lossy(&served).into_owned()
}

/// Matches are played on the first server, and read and forgotten on the others. They may all be the same one.
pub(crate) async fn records_are_kept_and_then_forgotten([playing, reading, forgetting]: [&Server; 3]) {
    let ada = bearing(reading, ADA);
    let before: Profile = get(&ada, "/api/me").await;
    assert_eq!((before.player, before.name, before.totals.len()), (id_of(ADA), None, 0));
    let (public, private) = tokio::join!(play(playing, true), play(playing, false));
    assert_kept(&reading.endpoint, &public).await;
    assert_kept(&reading.endpoint, &private).await;

    let own: Profile = get(&ada, "/api/me").await;
    let best = public.outcome.scores[0].max(private.outcome.scores[0]);
    assert_eq!((own.name.as_deref(), own.recent.len()), (Some("Lovelace"), 2));
    assert_eq!(
        (&*own.totals[0].mode, own.totals[0].matches, own.totals[0].best_score),
        ("sprint", 2, Some(best))
    );
    let first: MatchPage = get(&ada, "/api/me/matches?limit=1&mode=Sprint").await;
    let second: MatchPage = get(&ada, &format!("/api/me/matches?before={}", first.next.unwrap())).await;
    let results = [&first.matches[0].result, &second.matches[0].result];
    assert!(results.contains(&&public) && results.contains(&&private) && second.next.is_none());

    let her_page = format!("/api/players/{}", id_of(ADA));
    let seen: Profile = get(&reading.endpoint, &her_page).await;
    assert_eq!((seen.totals[0].matches, &seen.recent[0].id, seen.recent.len()), (1, &public.id, 1));
    let seen: MatchPage = get(&reading.endpoint, &format!("{her_page}/matches")).await;
    assert_eq!(Vec::from_iter(seen.matches.iter().map(|record| &record.result)), [&public]);
    let traces = ["Augusta".to_owned(), "Lovelace".to_owned(), id_of(ADA).to_string()];
    let served = as_served(reading, &public.id).await;
    assert!(traces.iter().all(|trace| served.contains(trace)) && !served.contains(ADA));

    let forgotten: ForgottenPlayer =
        bearing(forgetting, ADA).delete("/api/me").await.unwrap().json().unwrap();
    assert_eq!(forgotten.player, id_of(ADA));
    let scores = reading.endpoint.get("/api/scores?mode=sprint").await.unwrap();
    for served in [as_served(reading, &public.id).await, as_served(playing, &private.id).await, scores.text()]
    {
        assert!(traces.iter().all(|trace| !served.contains(trace)) && served.contains("Anonymous"));
        assert!(served.contains(r#""name":"Bo""#) && served.contains(&id_of(BO).to_string()));
    }
    let record: MatchRecord = get(&reading.endpoint, &format!("/api/matches/{}", public.id)).await;
    assert_eq!(record.result.outcome, public.outcome);
    assert_eq!(scores.json::<Vec<BestScore>>().unwrap().len(), 1);
    assert_eq!(reading.endpoint.get(&her_page).await.unwrap().status, 404);
    assert_eq!(get::<MatchPage>(&ada, "/api/me/matches").await.matches, []);
    assert_eq!(get::<Profile>(&bearing(reading, BO), "/api/me").await.totals[0].matches, 2);
    assert!([playing, reading, forgetting].iter().all(|server| !server.log().contains(ADA)));
}

#[tokio::test]
async fn a_players_records_are_kept_and_then_forgotten() {
    let database = Database::new();
    let server = database.serve();
    records_are_kept_and_then_forgotten([&server; 3]).await;
    eventually("the stored replays are rewritten", async || {
        (database.rows_in("replay_jobs").await == 0).then_some(())
    })
    .await;
    assert_eq!(database.rows_in(&format!("matches WHERE record LIKE '%{}%'", id_of(ADA))).await, 0);
}

#[tokio::test]
async fn a_missing_or_bad_key_gets_401_and_an_unused_one_is_not_stored() {
    let database = Database::new();
    let server = database.serve();
    let basic = server.endpoint.clone().with_header("authorization", format!("Basic {ADA}"));
    for (endpoint, cause) in [
        (server.endpoint.clone(), "Authorization: Bearer KEY"),
        (basic, "Authorization: Bearer KEY"),
        (bearing(&server, &ADA[1..]), "32 hexadecimal digits"),
        (bearing(&server, &ADA.replace('d', "x")), "32 hexadecimal digits"),
    ] {
        let asked = tokio::join!(
            endpoint.get("/api/me"),
            endpoint.get("/api/me/matches"),
            endpoint.delete("/api/me")
        );
        for answer in [asked.0, asked.1, asked.2].map(Result::unwrap) {
            let refusal: Refusal = serde_json::from_slice(&answer.body).unwrap();
            assert_eq!((answer.status, refusal.code), (401, ErrorCode::Unauthorized));
            assert!(
                refusal.message.contains(cause) && answer.header("www-authenticate").is_some(),
                "{refusal}"
            );
        }
    }
    let shouting =
        server.endpoint.clone().with_header("authorization", format!("bearer {}", ADA.to_uppercase()));
    assert_eq!(get::<Profile>(&shouting, "/api/me").await.player, id_of(ADA));
    assert_eq!(shouting.delete("/api/me").await.unwrap().status, 200);
    for id in [&id_of(ADA).to_string(), "nonsense", ADA] {
        assert_eq!(server.endpoint.get(&format!("/api/players/{id}")).await.unwrap().status, 404);
    }
    assert_eq!(database.rows_in("totals").await, 0);
}

#[tokio::test]
async fn a_player_who_is_forgotten_during_their_first_match_is_not_recorded() {
    let database = Database::new();
    let server = database.serve();
    let forgetting = async {
        server.metric_becomes("playing_rooms", 1.0).await;
        assert_eq!(bearing(&server, ADA).delete("/api/me").await.unwrap().status, 200);
    };
    let (result, ()) = tokio::join!(play(&server, true), forgetting);
    assert_eq!(get::<Profile>(&bearing(&server, ADA), "/api/me").await.name, None);
    let served = as_served(&server, &result.id).await;
    assert!(served.contains("Anonymous") && !served.contains("Lovelace") && !served.contains("Augusta"));
}
