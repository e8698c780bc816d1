//! Finding the primary, and keeping a session's settings.

use crate::backend::{Opened, failing, flushed, until};
use crate::postgres::{Postgres, free_port};
use crate::samples::{finished, room};

#[tokio::test]
async fn of_several_hosts_a_node_uses_the_one_that_takes_writes_and_follows_it() {
    let old = Postgres::start();
    let new = old.standby();
    let hosts = [free_port(), new.port, old.port].map(|port| format!("127.0.0.1:{port}")).join(",");
    let url = format!("postgres://brickpong@{hosts}/postgres?target_session_attrs=read-write");
    let store = Opened::at(&url, "node:1", 10).await.unwrap().store;
    let lease = room(&store, 1).await;
    old.hand_over_to(&new);
    store.finish_match(lease, finished("a", 1));
    flushed(&store).await;
    assert_eq!(new.number("SELECT count(*) FROM matches").await, 1);
    until("reads follow", async || store.history().match_record("a").await.is_ok_and(|a| a.is_some())).await;
}

#[tokio::test]
async fn a_connection_that_turns_read_only_is_dropped() {
    let postgres = Postgres::start();
    let store = Opened::at(&postgres.url(), "node:1", 10).await.unwrap().store;
    room(&store, 1).await;
    let sessions = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'brickpong'";
    let newest = postgres.number("SELECT (extract(epoch FROM now()) * 1000)::bigint").await;
    postgres.execute("ALTER SYSTEM SET default_transaction_read_only = on").await;
    postgres.execute("SELECT pg_reload_conf()").await;
    failing(&store).await;
    assert!(
        store.history().match_record("a").await.is_err_and(|cause| cause.to_string().contains("read-only"))
    );
    let earlier = format!("{sessions} AND backend_start < to_timestamp({newest} / 1000.0)");
    until("they are all closed", async || postgres.number(&earlier).await == 0).await;
}

/// A pooler may drop start-up options, reset a session, or give each transaction another.
#[tokio::test]
async fn every_transaction_has_its_timeouts_whatever_became_of_the_session() {
    let postgres = Postgres::start();
    let store = Opened::at(&postgres.url(), "node:1", 10).await.unwrap().store;
    let sql = "CREATE TABLE seen (timeouts TEXT);
               CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                   INSERT INTO seen VALUES
                       (current_setting('statement_timeout') || current_setting('idle_in_transaction_session_timeout'));
                   SET statement_timeout = 0;
                   SET idle_in_transaction_session_timeout = 0;
                   RETURN NULL;
               END $$;
               CREATE TRIGGER note AFTER INSERT ON rooms EXECUTE FUNCTION note()";
    postgres.execute(sql).await;
    for number in 1..=3 {
        room(&store, number).await;
    }
    assert_eq!(postgres.number("SELECT count(*) FROM seen WHERE timeouts = '4s3s'").await, 3);
}
