//! Finished matches, their pages and their replays.

use crate::support::continuity::{assert_kept, play_until, replay_command};
use crate::support::{Expect, Server, join, new_room, start_match};
use brickpong_protocol::GameOver;
use brickpong_protocol::api::{BestScore, MatchPage};
use futures_util::future::join_all;
use std::collections::BTreeSet;

async fn play(server: &Server, name: &str, public: bool) -> GameOver {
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
    let results = join_all(games.map(|(name, public)| play(&server, name, public))).await;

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
    let result = play(&server, name, false).await;
    let file = server.endpoint.get(&format!("/api/matches/{}/replay", result.id)).await.unwrap().body;
    let printed = String::from_utf8(replay_command(&file).await.stdout).unwrap();
    assert!(printed.contains(&format!("  {name}\n")), "{printed}");
}

#[tokio::test]
async fn only_the_newest_matches_are_kept() {
    let server = Server::start(&["--keep-matches", "1"]);
    let (older, newer) = (play(&server, "Ada", true).await, play(&server, "Bo", true).await);
    let kept: Vec<_> = page(&server, "").await.matches.into_iter().map(|record| record.result).collect();
    assert_eq!(kept, [newer]);
    assert_eq!(server.endpoint.get(&format!("/api/matches/{}/replay", older.id)).await.unwrap().status, 404);
}

#[tokio::test]
async fn a_replay_that_is_not_as_it_was_recorded_is_refused() {
    use flate2::{Compression, read::GzDecoder, write::GzEncoder};
    use std::io::{Read, Write};

    let server = Server::start(&[]);
    let result = play(&server, "Ada", false).await;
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
