//! Several stores on one PostgreSQL.

use crate::backend::{Opened, failing, flushed, until};
use crate::postgres::Postgres;
use crate::proxy::Proxy;
use crate::samples::{checkpoint, code, finished, quick_play_listing, room};
use brickpong_store::{Checkpoint, HandoverAnswer, Location, Notice, OpenRoomError, StoreError};
use std::time::Duration;

async fn node(postgres: &Postgres, address: &str) -> Opened {
    Opened::at(&postgres.url(), address, 1000).await.unwrap()
}

#[tokio::test]
async fn nodes_that_start_together_share_one_secret() {
    let postgres = Postgres::shared();
    let (a, b) = tokio::join!(node(&postgres, "a:1"), node(&postgres, "b:1"));
    assert_eq!(a.store.cluster().unwrap().link_secret().len(), 64);
    assert_eq!(a.store.cluster().unwrap().link_secret(), b.store.cluster().unwrap().link_secret());
}

#[tokio::test]
async fn codes_and_public_rooms_are_known_to_every_node() {
    let postgres = Postgres::shared();
    let (a, b) = (node(&postgres, "a:1").await.store, node(&postgres, "b:1").await.store);
    let public = a.open_room(code(1), Vec::new(), quick_play_listing(1, 0)).await.unwrap();
    let private = room(&a, 2).await;
    assert_eq!(b.open_room(private.code, Vec::new(), None).await, Err(OpenRoomError::Taken));
    assert_eq!(b.cluster().unwrap().locate(private.code).await, Ok(Location::Node("a:1".to_owned())));
    assert_eq!(b.cluster().unwrap().locate(code(3)).await, Ok(Location::Nowhere));

    a.checkpoint(public, Checkpoint { listing: quick_play_listing(1, 3), ..checkpoint("state", 0, "") });
    flushed(&a).await;
    assert_eq!(b.cluster().unwrap().rooms_elsewhere().await.unwrap(), [quick_play_listing(1, 3).unwrap()]);
    assert_eq!(a.cluster().unwrap().rooms_elsewhere().await.unwrap(), []);
}

#[tokio::test]
async fn a_node_on_every_interface_advertises_the_one_that_leads_to_the_database() {
    let postgres = Postgres::shared();
    let (a, b) = (node(&postgres, "0.0.0.0:81").await.store, node(&postgres, "b:1").await.store);
    assert_eq!(
        b.cluster().unwrap().locate(room(&a, 1).await.code).await,
        Ok(Location::Node("127.0.0.1:81".to_owned()))
    );
}

#[tokio::test]
async fn a_search_for_vacancies_waits_for_the_one_before_it() {
    let postgres = Postgres::shared();
    let (a, b) = (node(&postgres, "a:1").await.store, node(&postgres, "b:1").await.store);
    let first = a.cluster().unwrap().vacancies_elsewhere("classic").await.unwrap();
    assert!(first.nodes.is_empty());
    assert!(b.cluster().unwrap().vacancies_elsewhere("classic").await.is_err());
    let lease = a.open_room(code(1), Vec::new(), quick_play_listing(1, 0)).await.unwrap();
    drop(first);
    let found = async |mode| b.cluster().unwrap().vacancies_elsewhere(mode).await.unwrap().nodes;
    assert_eq!(found("classic").await, ["a:1"]);
    assert!(found("arena").await.is_empty());

    a.checkpoint(lease, Checkpoint { listing: quick_play_listing(1, 4), ..checkpoint("state", 0, "") });
    flushed(&a).await;
    assert!(found("classic").await.is_empty());
}

#[tokio::test]
async fn rooms_that_are_given_up_go_to_the_nodes_that_are_not_draining() {
    let postgres = Postgres::shared();
    let leaving = node(&postgres, "a:1").await.store;
    let (mut staying, mut draining) = (node(&postgres, "b:1").await, node(&postgres, "c:1").await);
    draining.store.begin_draining();
    for number in 0..10 {
        leaving.checkpoint(room(&leaving, number).await, checkpoint("last", 0, "all"));
    }
    leaving.release().await.unwrap();
    for _ in 0..10 {
        let saved = staying.restored().await;
        assert_eq!((saved.lease.epoch, &saved.state[..]), (2, &b"last"[..]));
    }
    assert!(draining.notices.try_recv().is_err());

    staying.store.release().await.unwrap();
    assert_eq!(draining.store.cluster().unwrap().locate(code(1)).await, Ok(Location::Moving));
    assert_eq!(node(&postgres, "d:1").await.saved.len(), 10);
}

#[tokio::test]
async fn an_evicted_node_writes_nothing_more_for_its_rooms() {
    let postgres = Postgres::shared();
    let (mut evicted, mut heir) = (node(&postgres, "a:1").await, node(&postgres, "b:1").await);
    let lease = room(&evicted.store, 1).await;
    evicted.store.begin_draining();

    // The eviction commits while the node's own transaction is waiting to renew.
    let mut eviction = postgres.execute("BEGIN; DELETE FROM nodes WHERE address = 'a:1'").await;
    evicted.store.finish_match(lease, finished("twin", 1));
    evicted.store.checkpoint(lease, checkpoint("twin", 0, "twin"));
    let blocked = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    until("the node waits", async || postgres.number(blocked).await > 0).await;
    sqlx::query("COMMIT").execute(&mut eviction).await.unwrap();

    assert_eq!(evicted.notice().await, Notice::Lost(lease));
    assert_eq!(heir.restored().await.lease.epoch, 2);
    flushed(&evicted.store).await;
    assert_eq!(evicted.store.health().dropped, 1);
    let written = "SELECT (SELECT count(*) FROM matches) + (SELECT count(*) FROM checkpoints)";
    assert_eq!(postgres.number(written).await, 0);
}

#[tokio::test]
async fn a_room_that_a_node_owns_without_knowing_is_run_again() {
    let postgres = Postgres::shared();
    let mut node = node(&postgres, "a:1").await;
    postgres
        .execute("INSERT INTO rooms (code, epoch, owner, setup) SELECT 'BCDFGH', 7, id, '' FROM nodes")
        .await;
    assert_eq!(node.restored().await.lease.epoch, 8);
}

#[tokio::test]
async fn a_node_whose_writes_are_refused_keeps_its_rooms() {
    let postgres = Postgres::shared();
    let (mut refused, _eager) = (node(&postgres, "a:1").await, node(&postgres, "b:1").await);
    let lease = room(&refused.store, 1).await;
    postgres.execute("ALTER TABLE matches ADD CONSTRAINT refuse_all CHECK (FALSE)").await;
    refused.store.finish_match(lease, finished("late", 1));
    let two_leases_on =
        "SELECT count(*) FROM nodes WHERE address = 'b:1' AND seen > steady_since + interval '12 s'";
    until("the other node could have evicted it", async || postgres.number(two_leases_on).await == 1).await;

    postgres.execute("ALTER TABLE matches DROP CONSTRAINT refuse_all").await;
    flushed(&refused.store).await;
    assert!(refused.notices.try_recv().is_err());
    assert_eq!(postgres.number("SELECT count(*) FROM matches").await, 1);
}

#[tokio::test]
async fn no_room_changes_hands_because_the_database_was_away() {
    let postgres = Postgres::start();
    let mut nodes = [node(&postgres, "a:1").await, node(&postgres, "b:1").await];
    for (number, node) in (1..).zip(&nodes) {
        room(&node.store, number).await;
    }
    // Long enough for each node to have earned the right to evict, and then for every lease to run out.
    let steady = "SELECT count(*) FROM nodes WHERE steady_since < seen - interval '6 s'";
    until("both nodes are steady", async || postgres.number(steady).await == 2).await;
    postgres.stop();
    failing(&nodes[0].store).await;
    assert_eq!(nodes[0].store.open_room(code(3), Vec::new(), None).await, Err(OpenRoomError::Unavailable));
    assert!(matches!(
        nodes[0].store.cluster().unwrap().locate(code(2)).await,
        Err(StoreError::Unavailable(_))
    ));
    assert_eq!(nodes[0].store.cluster().unwrap().locate(code(1)).await, Ok(Location::Here));
    tokio::time::sleep(Duration::from_secs(6)).await;

    postgres.start_again();
    for node in &mut nodes {
        flushed(&node.store).await;
        assert!(node.notices.try_recv().is_err());
    }
    assert_eq!(postgres.number("SELECT count(*) FROM rooms WHERE epoch = 1 AND owner IS NOT NULL").await, 2);
}

#[tokio::test]
async fn a_node_that_is_cut_off_hands_its_writes_and_rooms_over_through_another() {
    let postgres = Postgres::shared();
    let proxy = Proxy::to(&postgres, Duration::ZERO).await;
    let (mut cut_off, mut heir) =
        (Opened::at(&proxy.url(), "a:1", 1000).await.unwrap(), node(&postgres, "b:1").await);
    let (sender, receiver) =
        (cut_off.store.cluster().unwrap().clone(), heir.store.cluster().unwrap().clone());
    let lease = room(&cut_off.store, 1).await;
    until("it knows its peer", async || sender.peers() == ["b:1"]).await;
    let hand_over = async || {
        let (handover, bytes) = sender.begin_handover();
        let answer = receiver.accept_handover(&bytes).await.unwrap();
        sender.finish_handover(handover, answer);
        answer
    };
    assert_eq!(hand_over().await, HandoverAnswer::TooSoon);
    assert_eq!(receiver.accept_handover(b"\x09later").await, Err(StoreError::BadHandover));

    proxy.silence();
    cut_off.store.finish_match(lease, finished("shown", 1));
    cut_off.store.checkpoint(lease, checkpoint("results", 0, "journal"));
    let hold = async || receiver.hold_lease(sender.id()).await.unwrap();
    until("it counts as cut off", async || hold().await == HandoverAnswer::Accepted).await;
    postgres.execute("UPDATE nodes SET seen = now() - interval '5 s' WHERE address = 'a:1'").await;
    assert_eq!(hold().await, HandoverAnswer::Accepted);
    assert_eq!(postgres.number("SELECT count(*) FROM nodes WHERE seen < now() - interval '5 s'").await, 0);
    assert_eq!(hand_over().await, HandoverAnswer::Accepted);
    assert_eq!(hold().await, HandoverAnswer::TooLate);
    assert_eq!(cut_off.notice().await, Notice::Lost(lease));
    assert_eq!(heir.restored().await.state, b"results");
    assert!(heir.store.history().match_record("shown").await.unwrap().is_some());
    assert_eq!((cut_off.store.health().queued, cut_off.store.health().dropped), (0, 0));
}

#[tokio::test]
async fn a_node_that_was_running_before_the_upgrade_keeps_its_lease_and_is_no_peer() {
    let postgres = Postgres::shared();
    let store = node(&postgres, "a:1").await.store;
    let joins = "INSERT INTO nodes (id, address, draining, rooms, seen, steady_since, has_link)
                 VALUES (1, 'old:1', FALSE, 0, now(), now(), TRUE)";
    postgres.execute(joins).await;
    let _peer = node(&postgres, "b:1").await;
    until("it has one peer", async || store.cluster().unwrap().peers() == ["b:1"]).await;
}

/// Moving every heartbeat one way is the same as stepping the database's clock the other.
#[tokio::test]
async fn a_step_of_the_databases_clock_evicts_no_live_node_and_spares_no_dead_one() {
    let after_step = async |step: &str, postgres: Postgres| {
        let (mut witness, alive) = (node(&postgres, "a:1").await, node(&postgres, "b:1").await);
        let dead = node(&postgres, "c:1").await;
        let [kept, orphan] = [room(&alive.store, 1).await, room(&dead.store, 2).await];
        alive.store.begin_draining();
        drop(dead);
        postgres
            .execute(&format!(
                "UPDATE nodes SET seen = seen + '{step}', steady_since = steady_since + '{step}'"
            ))
            .await;
        assert_eq!(witness.restored().await.lease.code, orphan.code, "{step}");
        let epoch = format!("SELECT epoch FROM rooms WHERE code = '{}' AND owner IS NOT NULL", kept.code);
        assert_eq!(postgres.number(&epoch).await, 1, "{step}");
    };
    let [hour, hour_back, year, year_back] =
        ["1 hour", "-1 hour", "1 year", "-1 year"].map(|step| after_step(step, Postgres::shared()));
    tokio::join!(hour, hour_back, year, year_back);
}
