//! A PostgreSQL that is far away, or silent.

use crate::backend::{Opened, flushed};
use crate::postgres::Postgres;
use crate::proxy::Proxy;
use crate::samples::{between, checkpoint, code, finished, player, room};
use brickpong_store::{FinishedMatch, MatchFilter};
use std::time::Duration;
use tokio::task::JoinSet;

#[tokio::test]
async fn matches_that_end_together_are_stored_in_a_few_transactions_that_never_fail() {
    let postgres = Postgres::shared();
    let proxy = Proxy::to(&postgres, Duration::from_millis(35)).await;
    let store = Opened::at(&proxy.url(), "far:1", 1000).await.unwrap().store;
    let mut opening = JoinSet::new();
    for number in 0..300 {
        let store = store.clone();
        opening.spawn(async move { room(&store, number).await });
    }
    for (number, lease) in opening.join_all().await.into_iter().enumerate() {
        let finished = between(&number.to_string(), 1, vec![player(&format!("P{number}"), 0, 5)]);
        store.finish_match(lease, FinishedMatch { replay_source: vec![7; 20_000], ..finished });
        store.checkpoint(lease, checkpoint("results", 0, ""));
    }
    flushed(&store).await;
    assert_eq!(postgres.number("SELECT count(*) FROM matches JOIN scores ON id = match_id").await, 300);
    assert_eq!(postgres.number("SELECT count(DISTINCT xmin::text) FROM matches").await, 2);
    assert_eq!(store.health().write_failures, 0);
}

#[tokio::test]
async fn every_request_is_refused_during_a_silence_and_all_is_well_after_it() {
    let postgres = Postgres::shared();
    let proxy = Proxy::to(&postgres, Duration::ZERO).await;
    let store = Opened::at(&proxy.url(), "near:1", 1000).await.unwrap().store;
    let lease = room(&store, 1).await;
    proxy.silence();
    store.finish_match(lease, finished("meanwhile", 1));
    let mut requests = JoinSet::new();
    for number in 10..40 {
        let store = store.clone();
        requests.spawn(async move {
            let cluster = store.cluster().unwrap();
            let (opened, located, searched, listed) = tokio::join!(
                store.open_room(code(number), Vec::new(), None),
                cluster.locate(code(number)),
                cluster.vacancies_elsewhere("classic"),
                store.history().matches(MatchFilter::default()),
            );
            opened.is_err() && located.is_err() && searched.is_err() && listed.is_err()
        });
    }
    assert!(requests.join_all().await.into_iter().all(|refused| refused));

    proxy.resume();
    flushed(&store).await;
    assert_eq!(store.history().matches(MatchFilter::default()).await.unwrap().matches.len(), 1);
    room(&store, 2).await;
}
