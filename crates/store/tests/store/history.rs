//! Finished matches.

use crate::backend::{Backend, Opened, flushed};
use crate::samples::{finished, room};
use brickpong_store::{FinishedMatch, Store, StoreError};

on_both_databases!(
    a_match_is_stored_once,
    pages_cover_every_public_match_newest_first,
    a_private_match_is_found_only_by_its_id,
    best_scores_are_those_of_people,
    the_oldest_matches_are_retired,
    odd_text_stays_text,
);

async fn with_matches(store: Store, matches: impl IntoIterator<Item = FinishedMatch>) -> Store {
    let lease = room(&store, 1).await;
    matches.into_iter().for_each(|finished| store.finish_match(lease, finished));
    store.close_room(lease);
    flushed(&store).await;
    store
}

async fn listed(store: &Store, mode: Option<&str>) -> Vec<String> {
    let (mut ids, mut before) = (Vec::new(), None);
    loop {
        let page = store.matches(mode, before.as_deref(), 2).await.unwrap();
        assert!(page.matches.len() == 2 || page.next.is_none());
        ids.extend(page.matches.into_iter().map(|record| record.result.id));
        match page.next {
            Some(next) => before = Some(next),
            None => return ids,
        }
    }
}

async fn a_match_is_stored_once(backend: Backend) {
    let store = with_matches(backend.open().await.store, [finished("a", 1), finished("a", 2)]).await;
    let store = with_matches(store, [finished("a", 3)]).await;
    assert_eq!(store.match_record("a").await, Ok(Some(finished("a", 1).record)));
    assert_eq!(store.replay("a").await, Ok(Some(b"replay of a".into())));
    assert_eq!((backend.rows_in("matches").await, backend.rows_in("scores").await), (1, 2));
}

async fn pages_cover_every_public_match_newest_first(backend: Backend) {
    let mut matches =
        [("c", 5), ("a", 1), ("e", 9), ("b", 5), ("d", 5)].map(|(id, ended)| finished(id, ended));
    matches[0].record.mode = "arena".to_owned();
    let store = with_matches(backend.open().await.store, matches).await;
    assert_eq!(listed(&store, None).await, ["e", "d", "c", "b", "a"]);
    assert_eq!(listed(&store, Some("classic")).await, ["e", "d", "b", "a"]);
    assert_eq!(listed(&store, Some("arena")).await, ["c"]);
    for cursor in ["", "soon", "x.y", "99999999999999999999.a"] {
        assert_eq!(store.matches(None, Some(cursor), 2).await, Err(StoreError::BadCursor));
    }
}

async fn a_private_match_is_found_only_by_its_id(backend: Backend) {
    let private = FinishedMatch { public: false, ..finished("secret", 1) };
    let store = with_matches(backend.open().await.store, [private]).await;
    assert!(listed(&store, None).await.is_empty() && listed(&store, Some("classic")).await.is_empty());
    assert_eq!(store.best_scores("classic", 10).await, Ok(Vec::new()));
    assert!(store.match_record("secret").await.unwrap().is_some());
    assert_eq!(store.replay("another").await, Ok(None));
}

async fn best_scores_are_those_of_people(backend: Backend) {
    let mut later = finished("later", 2);
    later.record.result.outcome.scores = [20, -5, 99, 0];
    let store = with_matches(backend.open().await.store, [later, finished("earlier", 1)]).await;
    let best = store.best_scores("classic", 3).await.unwrap();
    let best: Vec<_> = best.iter().map(|best| (&*best.name, best.score, &*best.id)).collect();
    assert_eq!(best, [("Bo", 20, "earlier"), ("Ada", 20, "later"), ("Ada", 10, "earlier")]);
    assert_eq!(store.best_scores("arena", 3).await, Ok(Vec::new()));
}

async fn the_oldest_matches_are_retired(backend: Backend) {
    let store = Opened::at(&backend.url(), "node:1", 3).await.unwrap().store;
    let store = with_matches(store, (1..=150).map(|ended| finished(&ended.to_string(), ended))).await;
    assert_eq!(listed(&store, None).await, ["150", "149", "148"]);
    assert_eq!(backend.rows_in("scores").await, 6);
}

async fn odd_text_stays_text(backend: Backend) {
    let text = "'); DROP TABLE matches; -- $1 ? {rows} \0 🧱";
    let mut odd = finished(text, 1);
    odd.record.mode = text.to_owned();
    odd.record.result.names[1] = Some(text.to_owned());
    let store = with_matches(backend.open().await.store, [odd.clone()]).await;
    assert_eq!(store.match_record(text).await, Ok(Some(odd.record)));
    assert_eq!(listed(&store, Some(text)).await, [text]);
    assert_eq!(store.best_scores(text, 1).await.unwrap()[0].name, text.replace('\0', "\u{fffd}"));
}
