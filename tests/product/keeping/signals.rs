//! Signals at random moments around the end of a match. `SIGNAL_ROUNDS` says how many.

use super::Database;
use crate::support::continuity::{assert_kept, come_back, play_until};
use crate::support::{Expect, Server, patiently, start_match};
use brickpong_client::Client;
use brickpong_protocol::{GameOver, ServerMessage};
use futures_util::future::join_all;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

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
