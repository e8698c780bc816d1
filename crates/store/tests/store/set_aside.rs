//! Rooms that a node cannot read.

use crate::backend::{Backend, Opened};
use crate::samples::{checkpoint, code, room};
use brickpong_store::{Location, Notice, SavedRoom};

on_both_databases!(a_room_is_set_aside_whole_until_another_version_starts, it_is_kept_for_thirty_days);

async fn leave_a_room(backend: &Backend) {
    let store = backend.open().await.store;
    store.checkpoint(room(&store, 1).await, checkpoint("state", 0, "journal"));
    store.release().await.unwrap();
}

async fn set_a_room_aside(backend: &Backend) -> SavedRoom {
    leave_a_room(backend).await;
    let mut opened = backend.open().await;
    let (saved, unreadable) = (opened.restored().await, opened.store.unreadable_rooms());
    assert_eq!(unreadable.give_up(saved.lease, "it is damaged").await, Ok(true));
    let listed = unreadable.list().await.unwrap();
    assert_eq!((listed.total, &*listed.rooms[0].cause, listed.rooms[0].booked), (1, "it is damaged", false));
    opened.store.release().await.unwrap();
    saved
}

async fn a_room_is_set_aside_whole_until_another_version_starts(backend: Backend) {
    let saved = set_a_room_aside(&backend).await;
    let store = backend.open().await.store;
    assert_eq!(store.unreadable_rooms().is_set_aside(code(1)).await, Ok(true));
    store.release().await.unwrap();
    drop(store);
    assert_eq!((backend.rows_in("rooms").await, backend.rows_in("journals").await), (0, 0));

    backend.execute("UPDATE set_aside_rooms SET version = '0.0.1'").await;
    let back = backend.open().await.restored().await;
    assert!(back.lease.epoch > saved.lease.epoch);
    assert_eq!(back, SavedRoom { lease: back.lease, ..saved });
    assert_eq!(backend.rows_in("set_aside_rooms").await, 0);
}

async fn it_is_kept_for_thirty_days(backend: Backend) {
    set_a_room_aside(&backend).await;
    for (days_older, kept) in [(29_i64, 1), (2, 0)] {
        backend
            .execute(&format!("UPDATE set_aside_rooms SET at_ms = at_ms - {}", days_older * 86_400_000))
            .await;
        backend.open().await.store.release().await.unwrap();
        assert_eq!(backend.rows_in("set_aside_rooms").await, kept);
    }
}

#[tokio::test]
async fn each_live_node_tries_before_a_room_is_set_aside() {
    let backend = Backend::postgres();
    leave_a_room(&backend).await;
    let mut first = Opened::at(&backend.url(), "a:1", 1000).await.unwrap();
    let saved = first.restored().await;
    let mut second = Opened::at(&backend.url(), "b:1", 1000).await.unwrap();
    assert_eq!(first.store.unreadable_rooms().give_up(saved.lease, "too new").await, Ok(false));
    let passed = second.restored().await;
    assert_eq!(passed, SavedRoom { lease: passed.lease, ..saved });

    // With the only node that could read it gone, the first has it again, and nobody to leave it to.
    second.store.release().await.unwrap();
    let again = loop {
        // It may first hear that it has lost the room that it gave up.
        if let Notice::Adopted(again) = first.notice().await {
            break again;
        }
    };
    assert_eq!(first.store.unreadable_rooms().give_up(again.lease, "too new").await, Ok(true));
    assert_eq!(first.store.cluster().unwrap().locate(code(1)).await, Ok(Location::Nowhere));
}
