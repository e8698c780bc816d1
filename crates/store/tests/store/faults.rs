//! A database that is locked, full or gone loses nothing.

use crate::backend::{Backend, failing, flushed, until};
use crate::samples::{checkpoint, finished, pending_replay, room};
use brickpong_store::{FinishedMatch, StoreError};

on_both_databases!(
    writes_wait_out_a_lock,
    writes_wait_out_a_full_disk,
    writes_wait_out_an_absence,
    the_queue_of_matches_is_bounded,
    one_bad_row_holds_up_no_other,
    a_release_that_cannot_write_gives_up_and_says_why,
);

/// `fail` starts a fault, and `mend` is given what it returned.
async fn writes_wait_out<T>(backend: &Backend, fail: impl AsyncFnOnce() -> T, mend: impl AsyncFnOnce(T)) {
    let store = backend.open().await.store;
    let (running, ending) = (room(&store, 1).await, room(&store, 2).await);
    store.checkpoint(running, checkpoint("before", 0, "a"));
    flushed(&store).await;

    let fault = fail().await;
    store.checkpoint(running, checkpoint("early", 1, "b"));
    store.finish_match(ending, finished("meanwhile", 1));
    store.close_room(ending);
    failing(&store).await;
    store.checkpoint(running, checkpoint("late", 2, "c"));
    let health = store.health();
    assert!(health.write_failures > 0 && health.queued == 3, "{health:?}");
    assert_eq!(pending_replay(&store, "meanwhile").await.input, b"source of meanwhile");

    mend(fault).await;
    flushed(&store).await;
    assert_eq!(store.health().dropped, 0);
    store.release().await.unwrap();
    let saved = backend.open().await.saved;
    assert_eq!(saved.len(), 1);
    assert_eq!((&saved[0].state[..], &saved[0].journal[..]), (&b"late"[..], &b"abc"[..]));
    assert_eq!((backend.rows_in("matches").await, backend.rows_in("scores").await), (1, 2));
}

async fn writes_wait_out_a_lock(backend: Backend) {
    writes_wait_out(&backend, async || backend.lock().await, async |lock| drop(lock)).await;
}

async fn writes_wait_out_a_full_disk(backend: Backend) {
    writes_wait_out(&backend, async || backend.fill().await, async |()| backend.make_room().await).await;
}

async fn writes_wait_out_an_absence(backend: Backend) {
    let backend = backend.unshared();
    writes_wait_out(&backend, async || backend.take_away(), async |()| backend.bring_back()).await;
}

async fn the_queue_of_matches_is_bounded(backend: Backend) {
    let backend = backend.unshared();
    let store = backend.open().await.store;
    let lease = room(&store, 1).await;
    flushed(&store).await;
    backend.take_away();
    for number in 0..100 {
        store.finish_match(
            lease,
            FinishedMatch { replay_source: vec![0; 1 << 20], ..finished(&number.to_string(), 1) },
        );
    }
    assert_eq!((store.health().queued, store.health().dropped), (63, 37));
}

async fn a_release_that_cannot_write_gives_up_and_says_why(backend: Backend) {
    let store = backend.open().await.store;
    let lease = room(&store, 1).await;
    backend.fill().await;
    store.checkpoint(lease, checkpoint("state", 0, "journal"));
    let Err(StoreError::Unavailable(cause)) = store.release().await else { panic!("it succeeded") };
    assert!(cause.contains("full"), "{cause}");
}

async fn one_bad_row_holds_up_no_other(backend: Backend) {
    let store = backend.open().await.store;
    let (shared, other) = (room(&store, 1).await, room(&store, 2).await);
    flushed(&store).await;
    backend.refuse_match("77").await;
    (0..200).for_each(|number| assert!(store.finish_match(shared, finished(&number.to_string(), 1))));
    store.checkpoint(shared, checkpoint("after", 0, ""));
    until("only the bad row waits", async || store.health().queued == 1).await;
    assert_eq!((backend.rows_in("matches").await, store.health().reachable), (199, false));
    assert!(store.history().match_record("77").await.unwrap().is_some());

    store.finish_match(room(&store, 3).await, finished("later", 2));
    store.checkpoint(other, checkpoint("after", 0, ""));
    assert!(store.release().await.is_err());
    assert_eq!(backend.rows_in("matches").await, 200);
    let saved = backend.open().await.saved;
    assert_eq!((saved.len(), saved.iter().filter(|room| room.state == b"after").count()), (3, 2));
}
