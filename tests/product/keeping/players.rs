//! The history of matches, and players' records in it.

use super::Database;
use crate::support::continuity::{assert_kept, play_until, replay_command};
use crate::support::{Expect, Server, join, new_room, start_match, until};
use brickpong_client::Endpoint;
use brickpong_protocol::api::{BestScore, ForgottenPlayer, MatchPage, MatchRecord, Profile};
use brickpong_protocol::{ClientMessage, ErrorCode, GameOver, PlayerId, PlayerKey, Refusal};
use futures_util::future::join_all;
use serde::de::DeserializeOwned;
use std::collections::BTreeSet;
use std::io::Read;

async fn play_alone(server: &Server, name: &str, public: bool) -> GameOver {
    let code = server.endpoint.create_room(&new_room("sprint", public)).await.unwrap();
    let mut players = [server.endpoint.join(join(code, name)).await.unwrap()];
    start_match(&mut players).await;
    play_until(&mut players[0], 60).await;
    let result = players[0].game_over().await;
    assert_kept(&server.endpoint, &result).await;
    server.has_written_all().await;
    result
}

async fn page(server: &Server, query: &str) -> MatchPage {
    server.endpoint.get(&format!("/api/matches?{query}")).await.unwrap().json().unwrap()
}

#[tokio::test]
async fn pages_list_each_public_match_once_and_no_private_one() {
    let server = Server::start(&[]);
    let games = [("Ada", true), ("Bo", true), ("Cy", true), ("Hermit", false)];
    let results = join_all(games.map(|(name, public)| play_alone(&server, name, public))).await;

    let first = page(&server, "limit=2").await;
    let second = page(&server, &format!("limit=2&before={}", first.next.unwrap())).await;
    assert_eq!((first.matches.len(), second.matches.len(), second.next), (2, 1, None));
    let listed = [first.matches, second.matches].concat();
    assert!(listed.is_sorted_by(|newer, older| newer.ended_at_ms >= older.ended_at_ms));
    let ids: BTreeSet<_> = listed.iter().map(|record| &record.result.id).collect();
    assert_eq!(ids, results[..3].iter().map(|result| &result.id).collect());
    assert_eq!(page(&server, "mode=arena").await.matches, []);
    assert_eq!(server.endpoint.get("/api/matches?before=yesterday").await.unwrap().status, 400);

    let best: Vec<BestScore> = server.endpoint.get("/api/scores?mode=sprint").await.unwrap().json().unwrap();
    assert!(best.is_sorted_by(|higher, lower| higher.score >= lower.score));
    assert_eq!(best.iter().map(|best| &*best.name).collect::<BTreeSet<_>>(), ["Ada", "Bo", "Cy"].into());
}

#[tokio::test]
async fn a_match_is_listed_as_soon_as_it_is_over() {
    let server = Server::start(&["--log-format", "json"]);
    let code = server.endpoint.create_room(&new_room("sprint", true)).await.unwrap();
    let mut players = [server.endpoint.join(join(code, "Ada")).await.unwrap()];
    start_match(&mut players).await;
    let result = players[0].game_over().await;

    let (listed, best) = tokio::join!(page(&server, ""), server.endpoint.get("/api/scores?mode=sprint"));
    let best: Vec<BestScore> = best.unwrap().json().unwrap();
    assert_eq!(Vec::from_iter(best.iter().map(|best| &best.id)), [&result.id]);
    assert_eq!(Vec::from_iter(listed.matches.into_iter().map(|record| record.result)), [result]);
    assert!(server.log().contains(r#""mode":"sprint""#), "{}", server.log());
}

#[tokio::test]
async fn the_replay_command_prints_a_name_as_it_was_typed() {
    let server = Server::start(&[]);
    let name = "O'Brien \"\u{1f469}\u{200d}\u{1f680}\"";
    let result = play_alone(&server, name, false).await;
    let file = server.endpoint.get(&format!("/api/matches/{}/replay", result.id)).await.unwrap().body;
    let printed = String::from_utf8(replay_command(&file).await.stdout).unwrap();
    assert!(printed.contains(&format!("  {name}\n")), "{printed}");
}

#[tokio::test]
async fn only_the_newest_matches_are_kept() {
    let server = Server::start(&["--keep-matches", "1"]);
    let (older, newer) = (play_alone(&server, "Ada", true).await, play_alone(&server, "Bo", true).await);
    let kept: Vec<_> = page(&server, "").await.matches.into_iter().map(|record| record.result).collect();
    assert_eq!(kept, [newer]);
    assert_eq!(server.endpoint.get(&format!("/api/matches/{}/replay", older.id)).await.unwrap().status, 404);
}

#[tokio::test]
async fn a_replay_that_is_not_as_it_was_recorded_is_refused() {
    use flate2::{Compression, read::GzDecoder, write::GzEncoder};
    use std::io::Write;

    let server = Server::start(&[]);
    let result = play_alone(&server, "Ada", false).await;
    let file = server.endpoint.get(&format!("/api/matches/{}/replay", result.id)).await.unwrap().body;
    let (magic_and_version, packed) = file.split_at(5);
    let mut parts = Vec::new();
    GzDecoder::new(packed).read_to_end(&mut parts).unwrap();
    let with = |recorded: &str, edited: &str| {
        let mut parts = parts.clone();
        let at = parts.windows(recorded.len()).position(|window| window == recorded.as_bytes()).unwrap();
        parts[at..at + edited.len()].copy_from_slice(edited.as_bytes());
        let mut packer = GzEncoder::new(magic_and_version.to_vec(), Compression::fast());
        packer.write_all(&parts).unwrap();
        packer.finish().unwrap()
    };

    assert!(replay_command(&with(r#""ticks":240"#, r#""ticks":240"#)).await.status.success());
    for bad in
        [with(r#""ticks":240"#, r#""ticks":239"#), file[..file.len() / 2].to_vec(), b"not a replay".to_vec()]
    {
        let verdict = replay_command(&bad).await;
        assert!(verdict.status.code() == Some(1) && !verdict.stderr.is_empty(), "{verdict:?}");
    }
    let other_simulation = replay_command(&with(r#""sim_version":"#, r#""sim_version":0"#)).await;
    let complaint = String::from_utf8_lossy(&other_simulation.stderr);
    assert!(!other_simulation.status.success() && complaint.contains("simulation"), "{complaint}");
}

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
    until("the stored replays are rewritten", async || database.rows_in("replay_jobs").await == 0).await;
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
