//! The stars of journeys.

use crate::backend::{Backend, Opened};
use crate::samples::{TICKS, best, between, bot, changed, id_of, player, store_all};
use brickpong_protocol::{BoardResult, Participant};
use brickpong_store::{FinishedMatch, Store, now_ms};
use std::time::Duration;

on_both_databases!(
    stars_add_up_and_outlast_their_matches_until_the_player_is_forgotten,
    stars_are_for_whoever_steered_and_feats_only_for_teams_of_people,
    a_forgotten_player_gets_no_stars_from_a_match_that_was_paused_for_hours,
);

/// A match on the board "gate" of a journey that is called `classic`.
fn board(id: &str, ended_at_ms: u64, stars: [bool; 3], stays: Vec<Participant>) -> FinishedMatch {
    let result = BoardResult { number: 2, name: "gate".to_owned(), stars: stars.into() };
    changed(between(id, ended_at_ms, stays), |finished| finished.record.result.outcome.journey = Some(result))
}

async fn stars(store: &Store, names: &[&str]) -> [bool; 3] {
    let players: Vec<_> = names.iter().map(|name| id_of(name)).collect();
    let kept = store.history().stars("classic", &players).await.unwrap();
    [0, 1, 2].map(|star| kept.has("gate", star))
}

async fn stars_add_up_and_outlast_their_matches_until_the_player_is_forgotten(backend: Backend) {
    let store = Opened::at(&backend.url(), "node:1", 1).await.unwrap().store;
    let (ada, bo) = (player("Ada", 0, 9), player("Bo", 1, 9));
    store_all(&store, [board("a", 1, [true, true, false], vec![ada.clone(), bo])]).await;
    let later = [board("b", 2, [true, false, true], vec![ada.clone()]), board("c", 3, [false; 3], vec![ada])];
    store_all(&store, later).await;
    assert_eq!((backend.rows_in("matches").await, best(&store).await.len()), (1, 0));
    assert_eq!(
        [stars(&store, &["Ada"]).await, stars(&store, &["Cy", "Bo"]).await],
        [[true; 3], [true, true, false]]
    );
    assert_eq!(stars(&store, &[]).await, [false; 3]);
    assert!(!store.history().stars("other", &[id_of("Ada")]).await.unwrap().has("gate", 0));

    assert!(store.history().forget(id_of("Ada")).await.unwrap());
    assert_eq!((stars(&store, &["Ada"]).await, backend.rows_in("stars").await), ([false; 3], 1));
}

async fn stars_are_for_whoever_steered_and_feats_only_for_teams_of_people(backend: Backend) {
    let store = backend.open().await.store;
    let team = vec![
        changed(player("Half", 0, 9), |stay| (stay.to, stay.left) = (TICKS / 2, true)),
        changed(player("Late", 1, 9), |stay| stay.from = TICKS / 2 + 1),
        changed(player("Away", 2, 9), |stay| stay.minded = TICKS),
    ];
    let helped = vec![player("Helped", 0, 9), bot(1, 9)];
    store_all(&store, [board("a", 1, [true; 3], team), board("b", 2, [true; 3], helped)]).await;
    assert_eq!(
        [stars(&store, &["Half"]).await, stars(&store, &["Late", "Away"]).await],
        [[true, false, false], [false; 3]]
    );
    assert_eq!(stars(&store, &["Helped"]).await, [true, false, false]);

    // She has left before the end, so she has no totals, and her match may go.
    backend.execute("DELETE FROM matches").await;
    assert!(store.history().forget(id_of("Half")).await.unwrap());
    assert_eq!(stars(&store, &["Half"]).await, [false; 3]);
}

async fn a_forgotten_player_gets_no_stars_from_a_match_that_was_paused_for_hours(backend: Backend) {
    let store = backend.open().await.store;
    store.history().forget(id_of("Ada")).await.unwrap();
    let paused_alone = Duration::from_hours(11);
    let ended_at_ms = now_ms() as u64 + paused_alone.as_millis() as u64;
    let finished = board("a", ended_at_ms, [true; 3], vec![player("Ada", 0, 9)]);
    store_all(&store, [FinishedMatch { paused_alone, ..finished }]).await;
    assert_eq!((backend.rows_in("stars").await, backend.rows_in("totals").await), (0, 0));
}
