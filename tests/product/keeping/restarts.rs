//! A match outlives its server.

use super::Database;
use crate::support::continuity::{assert_kept, come_back, last_tick, play_until};
use crate::support::{Expect, Server, join, new_room, patiently, start_match};
use brickpong_client::Client;
use brickpong_protocol::{ErrorCode, GameOver, Phase, ServerMessage};
use futures_util::future::join_all;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

#[tokio::test]
async fn a_restart_resumes_at_the_exact_tick_and_the_match_is_stored_once() {
    let database = Database::new();
    let mut first = database.serve();
    let (code, mut players) = first.match_with("stint", ["Ada", "Bo"]).await;
    play_until(&mut players[0], 120).await;

    first.signal("TERM");
    for player in &mut players {
        assert_eq!(player.ending().await, (Some(ErrorCode::Restarting), Some(1012)));
    }
    assert!(first.exited().await.success());
    let saved = first.logged("room saved", code).await;
    assert_eq!(last_tick(&mut players[0]).await, saved.tick);

    let second = database.serve();
    assert_eq!(second.logged("room restored", code).await, saved);
    let [ada, bo] = &mut players;
    come_back(ada, &second.endpoint).await;
    let room = ada.room_where(|_| true).await;
    assert!(room.phase == Phase::Paused && room.waiting, "the match waits for Bo: {room:?}");
    come_back(bo, &second.endpoint).await;
    assert!(ada.batch().await.tick.0 >= saved.tick);

    play_until(ada, saved.tick + 120).await;
    let (result, seen_by_bo) = tokio::join!(ada.game_over(), bo.game_over());
    assert_eq!((&result, result.outcome.ticks), (&seen_by_bo, 8 * 120));
    assert_kept(&second.endpoint, &result).await;
    second.has_written_all().await;
    assert_eq!(database.matches().await, 1);
}

#[tokio::test]
async fn ctrl_c_keeps_lobbies_and_rooms_that_nobody_has_joined() {
    let database = Database::new();
    let mut first = database.serve();
    let (_, [mut host]) = first.room_with("arena", ["Ada"]).await;
    let unused = first.endpoint.create_room(&new_room("arena", false)).await.unwrap();
    first.signal("INT");
    assert!(first.exited().await.success());

    let second = database.serve();
    come_back(&mut host, &second.endpoint).await;
    assert_eq!(host.phase(Phase::Lobby).await.host, host.seat());
    second.endpoint.join(join(unused, "Bo")).await.unwrap();
}

#[tokio::test]
async fn a_restored_match_goes_on_without_a_player_who_stays_away() {
    let database = Database::new();
    let mut first = database.serve();
    let (_, mut players) = first.match_with("arena", ["Ada", "Bo"]).await;
    first.stop().await;

    let second = database.serve();
    let [ada, bo] = &mut players;
    come_back(ada, &second.endpoint).await;
    let room = ada.phase(Phase::Playing).await;
    assert!(room.seats.iter().flatten().any(|occupant| occupant.name == "Bo" && occupant.away));
    come_back(bo, &second.endpoint).await;
}

#[tokio::test]
async fn kill_9_loses_three_seconds_at_most() {
    let database = Database::new();
    let mut first = database.serve();
    let (code, mut players) = first.match_with("stint", ["Ada"]).await;
    let [ada] = &mut players;
    play_until(ada, 4 * 120).await;
    first.signal("KILL");
    let played = last_tick(ada).await;
    first.exited().await;

    let second = database.serve();
    let restored = second.logged("room restored", code).await.tick;
    assert!(played - restored <= 3 * 120, "played to {played}, restored at {restored}");
    come_back(ada, &second.endpoint).await;
    play_until(ada, restored + 120).await;
    assert_kept(&second.endpoint, &ada.game_over().await).await;
}

#[tokio::test]
async fn a_token_is_in_no_file_and_no_log() {
    let database = Database::new();
    let server = database.serve();
    let (_, mut players) = server.match_with("sprint", ["Adalovelace"]).await;
    let [ada] = &mut players;
    come_back(ada, &server.endpoint).await;
    assert_kept(&server.endpoint, &ada.game_over().await).await;
    server.has_written_all().await;

    let mut written = server.log().into_bytes();
    let files = [database.0.path(), &database.backups()].map(|folder| std::fs::read_dir(folder).unwrap());
    for file in files.into_iter().flatten().map(|file| file.unwrap().path()).filter(|file| file.is_file()) {
        written.extend(std::fs::read(file).unwrap());
    }
    let holds = |needle: &[u8]| written.windows(needle.len()).any(|window| window == needle);
    let token = ada.welcome().unwrap().token.as_deref().unwrap();
    assert!(holds(b"Adalovelace"), "the seat is stored");
    assert!(!holds(token.as_bytes()) && !holds(&u128::from_str_radix(token, 16).unwrap().to_be_bytes()));
}

const SERVERS_AT_ONCE: usize = 10;
const ROOMS: usize = 4;

/// Reads to the end of the connection.
async fn shown_to(player: &mut Client) -> Option<GameOver> {
    let mut shown = None;
    while let Ok(message) = patiently(player.next()).await {
        if let ServerMessage::GameOver(result) = message {
            shown = Some(*result);
        }
    }
    shown
}

/// Returns in how many of the rooms a result was shown before the server went.
async fn round(signal: &str) -> usize {
    let database = Database::new();
    let mut first = database.serve_with(Server::with_default_sighup);
    let mut players = Vec::new();
    for _ in 0..ROOMS {
        players.extend(first.room_with("sprint", ["Ada"]).await.1);
    }
    join_all(players.chunks_mut(1).map(start_match)).await;
    // The match ends about 300 ms after this tick. Which side of the end the signal falls on is left to chance.
    play_until(&mut players[0], 204).await;
    let delay = Duration::from_micros(RandomState::new().hash_one(()) % 400_000);
    tokio::time::sleep(delay).await;
    first.signal(signal);
    let shown = join_all(players.iter_mut().map(shown_to)).await;
    assert_eq!(first.exited().await.success(), signal != "KILL");
    let results = shown.iter().flatten().count();
    if signal != "KILL" {
        assert_eq!(database.matches().await, results as i64, "{signal} after {delay:?}");
    }

    let second = database.serve();
    let checks = players.iter_mut().zip(shown).map(async |(player, shown)| {
        come_back(player, &second.endpoint).await;
        let result = player.game_over().await;
        assert!(signal == "KILL" || shown.is_none_or(|shown| shown == result), "{signal} after {delay:?}");
        assert_kept(&second.endpoint, &result).await;
    });
    join_all(checks).await;
    second.has_written_all().await;
    assert_eq!(database.matches().await, ROOMS as i64, "{signal} after {delay:?}");
    results
}

/// Signals at random moments around the end of a match. `SIGNAL_ROUNDS` says how many.
#[test]
fn a_result_that_was_shown_is_stored_once_and_any_other_match_resumes() {
    let rounds: usize = std::env::var("SIGNAL_ROUNDS").map_or(6, |rounds| rounds.parse().unwrap());
    let share = |first: usize| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let numbers = (first..rounds).step_by(SERVERS_AT_ONCE);
        numbers.map(|number| runtime.block_on(round(["TERM", "HUP", "KILL"][number % 3]))).sum::<usize>()
    };
    let shown: usize = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..SERVERS_AT_ONCE).map(|first| scope.spawn(move || share(first))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    println!(
        "{rounds} signals, {} matches stored once each, {shown} shown before their signal",
        rounds * ROOMS
    );
}
