//! Rooms come back as they were left, or are set aside if no node can read them.

use crate::backend::{Backend, Opened, flushed};
use crate::samples::{checkpoint, code, room};
use brickpong_store::{Lease, Location, Notice, OpenRoomError, SavedRoom};

on_both_databases!(
    a_room_that_is_given_up_is_restored_under_a_new_epoch,
    a_written_checkpoint_survives_a_crash,
    the_journal_is_cut_and_appended_to,
    a_setup_is_replaced_with_the_checkpoint_after_it,
    a_closed_room_leaves_nothing_behind,
    a_code_is_given_out_once,
    a_stale_lease_writes_nothing,
    hundreds_of_rooms_keep_their_own_contents,
    a_room_is_set_aside_whole_until_another_version_starts,
    a_room_is_set_aside_for_thirty_days,
);

async fn a_room_that_is_given_up_is_restored_under_a_new_epoch(backend: Backend) {
    let store = backend.open().await.store;
    let (played, idle) = (room(&store, 1).await, room(&store, 2).await);
    store.checkpoint(played, checkpoint("first", 0, "ab"));
    store.checkpoint(played, checkpoint("second", 2, "cd"));
    store.release().await.unwrap();

    let mut saved = backend.open().await.saved;
    saved.sort_by_key(|room| room.lease.code);
    let restored = |old: Lease, state: &str, journal: &str| SavedRoom {
        lease: Lease { epoch: old.epoch + 1, ..old },
        setup: b"setup".into(),
        state: state.into(),
        journal: journal.into(),
    };
    assert_eq!(saved, [restored(played, "second", "abcd"), restored(idle, "", "")]);
}

async fn a_written_checkpoint_survives_a_crash(backend: Backend) {
    let store = backend.open().await.store;
    store.checkpoint(room(&store, 1).await, checkpoint("state", 0, "journal"));
    flushed(&store).await;
    drop(store);
    tokio::task::yield_now().await;

    let saved = backend.open().await.restored().await;
    assert_eq!((&saved.state[..], &saved.journal[..]), (&b"state"[..], &b"journal"[..]));
}

async fn the_journal_is_cut_and_appended_to(backend: Backend) {
    let mut store = backend.open().await.store;
    let mut lease = room(&store, 1).await;
    let steps = [
        (0, "abc", "abc"),
        (3, "def", "abcdef"),
        (6, "g", "abcdefg"),
        (4, "", "abcd"),
        (4, "XYZ!", "abcdXYZ!"),
    ];
    for (offset, bytes, whole) in steps.into_iter().chain([(0, "", ""), (0, "next match", "next match")]) {
        store.checkpoint(lease, checkpoint("state", offset, bytes));
        store.release().await.unwrap();
        let mut opened = backend.open().await;
        let saved = opened.restored().await;
        assert_eq!(saved.journal, whole.as_bytes());
        (store, lease) = (opened.store, saved.lease);
    }
    assert_eq!(backend.rows_in("journals").await, 1);
}

async fn a_closed_room_leaves_nothing_behind(backend: Backend) {
    let store = backend.open().await.store;
    let written = room(&store, 1).await;
    store.checkpoint(written, checkpoint("state", 0, "journal"));
    flushed(&store).await;
    for lease in [written, room(&store, 2).await] {
        let located = async |place| match store.cluster() {
            Some(cluster) => assert_eq!(cluster.locate(lease.code).await, Ok(place)),
            None => assert!(matches!(backend, Backend::Sqlite(_))),
        };
        located(Location::Here).await;
        store.close_room(lease);
        store.checkpoint(lease, checkpoint("too late", 0, "journal"));
        located(Location::Nowhere).await;
    }
    store.release().await.unwrap();
    for table in ["rooms", "checkpoints", "journals"] {
        assert_eq!(backend.rows_in(table).await, 0, "{table}");
    }
}

async fn a_code_is_given_out_once(backend: Backend) {
    let store = backend.open().await.store;
    let open = || store.open_room(code(1), Vec::new(), None);
    let (first, second) = tokio::join!(open(), open());
    assert_eq!(first.err().xor(second.err()), Some(OpenRoomError::Taken));
    assert_eq!(open().await, Err(OpenRoomError::Taken));
}

async fn a_stale_lease_writes_nothing(backend: Backend) {
    let store = backend.open().await.store;
    let stale = room(&store, 1).await;
    store.release().await.unwrap();

    let store = backend.open().await.store;
    store.checkpoint(stale, checkpoint("stale", 0, "stale"));
    store.finish_match(stale, crate::samples::finished("stale", 1));
    store.close_room(stale);
    assert_eq!(store.health().dropped, 1);
    store.release().await.unwrap();
    assert_eq!(backend.open().await.restored().await.state, b"");
    assert_eq!(backend.rows_in("matches").await, 0);
}

async fn hundreds_of_rooms_keep_their_own_contents(backend: Backend) {
    let store = backend.open().await.store;
    for number in 0..203 {
        let lease = room(&store, number).await;
        store.checkpoint(lease, checkpoint(lease.code.as_str(), 0, &lease.code.as_str().repeat(2)));
    }
    store.release().await.unwrap();

    let mut opened = backend.open().await;
    for _ in 0..203 {
        let saved = opened.restored().await;
        assert_eq!(saved.state, saved.lease.code.as_str().as_bytes());
        assert_eq!(saved.journal, saved.state.repeat(2));
    }
}

async fn a_setup_is_replaced_with_the_checkpoint_after_it(backend: Backend) {
    let store = backend.open().await.store;
    let (changed, halfway) = (room(&store, 1).await, room(&store, 2).await);
    flushed(&store).await;
    for lease in [changed, halfway] {
        store.checkpoint(lease, checkpoint("old", 0, ""));
        store.replace_setup(lease, b"new setup".into());
    }
    store.checkpoint(changed, checkpoint("new", 0, ""));
    store.release().await.unwrap();

    let mut saved: Vec<_> =
        backend.open().await.saved.into_iter().map(|room| (room.state, room.setup)).collect();
    saved.sort();
    assert_eq!(saved, [(b"new".into(), b"new setup".into()), (b"old".into(), b"setup".into())]);
}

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

async fn a_room_is_set_aside_for_thirty_days(backend: Backend) {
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
