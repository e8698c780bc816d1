//! A player who asks to be forgotten.

use crate::backend::{Backend, DEADLINE, failing, flushed, until};
use crate::samples::{best, between, checkpoint, id_of, pending_replay, player, room, store_all};
use brickpong_store::{Audience, FinishedMatch, Replay, Store};
use std::time::SystemTime;

on_both_databases!(
    their_id_and_name_go_and_the_others_keep_their_matches,
    a_replay_that_was_being_made_meanwhile_is_made_again,
    they_stay_out_of_matches_that_were_running_or_queued,
    they_stay_out_of_a_first_match_even_if_it_is_then_paused,
);

fn with_bo(id: &str, ended_at_ms: u64) -> FinishedMatch {
    between(id, ended_at_ms, vec![player("Ada", 0, 30), player("Bo", 1, 20)])
}

async fn names_in(store: &Store, id: &str) -> Vec<String> {
    let result = store.history().match_record(id).await.unwrap().unwrap().result;
    let stays = result.participants.iter();
    assert!(stays.clone().all(|stay| stay.player.is_none() == (stay.name == "Anonymous")));
    assert!(stays.map(|stay| &stay.name).eq(result.names.iter().flatten()));
    result.names.into_iter().flatten().collect()
}

async fn their_id_and_name_go_and_the_others_keep_their_matches(backend: Backend) {
    let store = backend.open().await.store;
    store_all(&store, (0..450).map(|number| with_bo(&number.to_string(), number))).await;
    assert!(store.history().forget(id_of("Ada")).await.unwrap());

    assert_eq!(names_in(&store, "449").await, ["Anonymous", "Bo"]);
    assert_eq!(best(&store).await, ["Bo 20"]);
    let ada = id_of("Ada");
    for trace in [
        format!("matches WHERE record LIKE '%\"Ada\"%' OR record LIKE '%{ada}%'"),
        format!("scores WHERE against LIKE '%\"Ada\"%' OR against LIKE '%{ada}%'"),
        format!("player_matches WHERE player = '{ada}'"),
        format!("totals WHERE player = '{ada}'"),
    ] {
        assert_eq!(backend.rows_in(&trace).await, 0, "{trace}");
    }
    let bo = store.history().profile(id_of("Bo"), Audience::Public).await.unwrap();
    assert_eq!((bo.totals[0].matches, bo.recent.len()), (450, 20));
    assert!(!store.history().forget(ada).await.unwrap());
}

async fn a_replay_that_was_being_made_meanwhile_is_made_again(backend: Backend) {
    let store = backend.open().await.store;
    let history = store.history();
    store_all(&store, [with_bo("done", 1), with_bo("begun", 2)]).await;
    let (done, begun) = (pending_replay(&store, "done").await, pending_replay(&store, "begun").await);
    history.save_replays(&[done.done(b"with Ada".into())]).await.unwrap();
    history.forget(id_of("Ada")).await.unwrap();
    history.save_replays(&[begun.done(b"with Ada".into())]).await.unwrap();

    let mut jobs = history.next_replay_jobs().await;
    jobs.sort_by_key(|job| job.record.ended_at_ms);
    assert_eq!(Vec::from_iter(jobs.iter().map(|job| &job.input[..])), [&b"with Ada"[..], b"source of begun"]);
    assert!(jobs.iter().all(|job| job.record.result.participants[0].player.is_none()));
    history
        .save_replays(&Vec::from_iter(jobs.into_iter().map(|job| job.done(b"without".into()))))
        .await
        .unwrap();
    assert_eq!(history.replay("done").await, Ok(Some(Replay::Ready(b"without".into()))));
}

async fn they_stay_out_of_matches_that_were_running_or_queued(backend: Backend) {
    let store = backend.open().await.store;
    let lease = room(&store, 1).await;
    flushed(&store).await;
    backend.refuse_match("queued").await;
    store.finish_match(lease, with_bo("queued", 1));
    failing(&store).await;
    let before_ms = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
    assert!(store.history().forget(id_of("Ada")).await.unwrap());
    assert_eq!(names_in(&store, "queued").await, ["Anonymous", "Bo"]);

    backend.accept_match().await;
    store.checkpoint(lease, checkpoint("results", 0, ""));
    store_all(&store, [with_bo("running", before_ms + 1000)]).await;
    for id in ["queued", "running"] {
        assert_eq!(names_in(&store, id).await, ["Anonymous", "Bo"]);
    }
    assert_eq!(best(&store).await, ["Bo 20"]);

    store_all(&store, [with_bo("afresh", before_ms + 300_000)]).await;
    assert_eq!(store.history().profile(id_of("Ada"), Audience::Owner).await.unwrap().totals[0].matches, 1);
}

async fn they_stay_out_of_a_first_match_even_if_it_is_then_paused(backend: Backend) {
    let store = backend.open().await.store;
    assert!(!store.history().forget(id_of("Ada")).await.unwrap());
    store_all(&store, [with_bo("first", brickpong_store::now_ms() as u64 + 150_000)]).await;
    assert_eq!(names_in(&store, "first").await, ["Anonymous", "Bo"]);
    assert_eq!(backend.rows_in("totals").await, 1);
}

#[tokio::test]
async fn on_postgres_nobody_holds_a_replay_job_while_waiting_for_another_row() {
    let backend = Backend::postgres();
    let Backend::Postgres(postgres) = &backend else { unreachable!() };
    let store = backend.open().await.store;
    let history = store.history();
    store_all(&store, [with_bo("a", 1), with_bo("b", 2)]).await;

    let holder = postgres.execute("BEGIN; UPDATE replay_jobs SET source = source WHERE match_id = 'a'").await;
    let jobs = tokio::time::timeout(DEADLINE, history.next_replay_jobs()).await.expect("the free job");
    assert!(jobs.iter().map(|job| &job.record.result.id).eq(["b"]));
    drop(holder);

    // As when its replay is being saved.
    let holder = postgres.execute("BEGIN; UPDATE matches SET replay = replay WHERE id = 'a'").await;
    let watching = async {
        until("forgetting waits", async || {
            backend
                .rows_in("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
                .await
                > 0
        })
        .await;
        let free = backend.rows_in("(SELECT FROM replay_jobs FOR UPDATE SKIP LOCKED) AS free").await;
        drop(holder);
        free
    };
    assert_eq!(tokio::join!(history.forget(id_of("Ada")), watching), (Ok(true), 2));
}
