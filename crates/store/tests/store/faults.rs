//! A database that is locked, full or gone loses nothing.

use crate::backend::{Backend, failing, flushed};
use crate::samples::{checkpoint, finished, room};
use brickpong_store::{FinishedMatch, StoreError};

on_both_databases!(
    writes_wait_out_a_lock,
    writes_wait_out_a_full_disk,
    writes_wait_out_an_absence,
    the_queue_of_matches_is_bounded,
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
    assert_eq!(store.replay("meanwhile").await, Ok(Some(b"replay of meanwhile".into())));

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
    writes_wait_out(&backend, async || backend.take_away(), async |()| backend.bring_back()).await;
}

async fn the_queue_of_matches_is_bounded(backend: Backend) {
    let store = backend.open().await.store;
    let lease = room(&store, 1).await;
    flushed(&store).await;
    backend.take_away();
    for number in 0..100 {
        store.finish_match(
            lease,
            FinishedMatch { replay: vec![0; 1 << 20], ..finished(&number.to_string(), 1) },
        );
    }
    assert_eq!((store.health().queued, store.health().dropped), (63, 37));
}

async fn a_release_that_cannot_write_gives_up_and_says_why(backend: Backend) {
    let store = backend.open().await.store;
    let lease = room(&store, 1).await;
    backend.fill().await;
    store.checkpoint(lease, checkpoint("state", 0, "journal"));
    let Err(StoreError::Unavailable(cause)) = store.release().await else { panic!("released") };
    assert!(cause.contains("full"), "{cause}");
}
