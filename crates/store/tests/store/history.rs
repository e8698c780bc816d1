//! Finished matches and their replays.

use crate::backend::Backend;
use crate::samples::{
    best, between, changed, finished, first_table, guest, listed, pending_replay, store_all,
};
use brickpong_store::{FinishedMatch, MatchFilter, Replay, StoreError};

on_both_databases!(
    a_match_is_stored_once,
    a_replay_is_made_after_its_match_is_stored_and_after_a_restart,
    pages_cover_every_public_match_newest_first,
    a_private_match_is_found_only_by_its_id,
    odd_text_stays_text,
);

fn in_mode(mode: &str) -> MatchFilter<'_> {
    MatchFilter { mode: Some(mode), ..MatchFilter::default() }
}

async fn a_match_is_stored_once(backend: Backend) {
    let store = backend.open().await.store;
    store_all(&store, [finished("a", 1), finished("a", 2)]).await;
    store_all(&store, [finished("a", 3)]).await;
    assert_eq!(store.history().match_record("a").await, Ok(Some(finished("a", 1).record)));
    assert_eq!((backend.rows_in("matches").await, backend.rows_in("scores").await), (1, 2));
}

async fn a_replay_is_made_after_its_match_is_stored_and_after_a_restart(backend: Backend) {
    let store = backend.open().await.store;
    store_all(&store, [finished("a", 1)]).await;
    store.release().await.unwrap();

    let store = backend.open().await.store;
    let job = store.history().next_replay_jobs().await.pop().unwrap();
    assert_eq!((&job.record, &job.input[..]), (&finished("a", 1).record, &b"source of a"[..]));
    assert_eq!(pending_replay(&store, "a").await, job);
    store_all(&store, [finished("b", 2)]).await;
    assert_eq!(store.history().next_replay_jobs().await, [pending_replay(&store, "b").await]);

    let long_replay = b"replay".repeat(1 << 20);
    store.history().save_replays(&[job.done(long_replay.clone())]).await.unwrap();
    assert!(store.history().replay("a").await == Ok(Some(Replay::Ready(long_replay))));
    assert_eq!(backend.rows_in("replay_jobs").await, 1);
}

async fn pages_cover_every_public_match_newest_first(backend: Backend) {
    let mut matches =
        [("c", 5), ("a", 1), ("e", 9), ("b", 5), ("d", 5)].map(|(id, ended)| finished(id, ended));
    matches[0].record.mode = "arena".to_owned();
    let store = backend.open().await.store;
    store_all(&store, matches).await;
    assert_eq!(listed(&store, MatchFilter::default()).await, ["e", "d", "c", "b", "a"]);
    assert_eq!(listed(&store, in_mode("classic")).await, ["e", "d", "b", "a"]);
    assert_eq!(listed(&store, in_mode("arena")).await, ["c"]);
    for cursor in ["", "soon", "x.y", "99999999999999999999.a"] {
        let filter = MatchFilter { before: Some(cursor), ..MatchFilter::default() };
        assert_eq!(store.history().matches(filter).await, Err(StoreError::BadCursor));
    }
}

async fn a_private_match_is_found_only_by_its_id(backend: Backend) {
    let store = backend.open().await.store;
    store_all(&store, [FinishedMatch { public: false, ..finished("secret", 1) }]).await;
    assert!(listed(&store, MatchFilter::default()).await.is_empty());
    assert!(listed(&store, in_mode("classic")).await.is_empty() && best(&store).await.is_empty());
    assert!(store.history().match_record("secret").await.unwrap().is_some());
    assert_eq!(store.history().replay("another").await, Ok(None));
}

async fn odd_text_stays_text(backend: Backend) {
    let text = "'); DROP TABLE matches; -- $1 ? {rows} \0 🧱";
    let odd = changed(between(text, 1, vec![guest(text, 0, 1)]), |odd| odd.record.mode = text.to_owned());
    let store = backend.open().await.store;
    store_all(&store, [odd.clone()]).await;
    assert_eq!(store.history().match_record(text).await, Ok(Some(odd.record)));
    assert_eq!(listed(&store, in_mode(text)).await, [text]);
    assert_eq!(
        first_table(&store, text, Default::default(), 1).await[0].name,
        text.replace('\0', "\u{fffd}")
    );
}
