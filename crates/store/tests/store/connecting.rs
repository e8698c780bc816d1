//! Reaching PostgreSQL: by the URLs that operators paste, from far away, and when the primary moves.

use crate::backend::{Opened, failing, flushed, until};
use crate::postgres::{Postgres, free_port};
use crate::proxy::Proxy;
use crate::samples::{best, between, checkpoint, finished, guest, player, room, store_all};
use brickpong_store::FinishedMatch;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use tokio::task::JoinSet;

async fn outcome(url: &str) -> Result<(), String> {
    let store = Opened::at(url, "node:1", 10).await.map_err(|refusal| refusal.to_string())?.store;
    store.release().await.map_err(|failure| failure.to_string())
}

async fn assert_works(url: &str) {
    assert_eq!(outcome(url).await, Ok(()), "{url}");
}

async fn assert_refused(url: &str, cause: &str) {
    let outcome = outcome(url).await;
    assert!(outcome.as_ref().is_err_and(|refusal| refusal.contains(cause)), "{url}: {outcome:?}");
    assert!(outcome.as_ref().is_err_and(|refusal| !refusal.contains(" at line ")), "{url}: {outcome:?}");
}

#[tokio::test]
async fn each_form_of_url_works_or_is_refused_with_its_cause() {
    let postgres = Postgres::start();
    // The password is `a+b &c@/é`, hashed once. An unoptimised build can time out on the usual 4,096 rounds.
    let verifier = "SCRAM-SHA-256$1:YnJpY2twb25n$OuYpttwdd2RjoY9Lpw+6Dh4Sl8qF0enfDc4nTCOZMyg=:\
                    o10cjbpj6TSrE2UqjSkBVXpnlroYWGwVBj/1YZnmBYk=";
    postgres.execute(&format!("CREATE ROLE ada SUPERUSER LOGIN PASSWORD '{verifier}'")).await;
    let rules =
        "host all ada 127.0.0.1/32 scram-sha-256\nlocal all all trust\nhost all all 127.0.0.1/32 trust";
    postgres.reconfigure(&[("pg_hba.conf", rules.as_bytes())]);
    let (url, port, socket) = (postgres.url(), postgres.port, postgres.folder.path().display().to_string());
    for url in [
        url.replace("postgres://", "postgresql://"),
        format!("postgres://ada:a+b%20&c%40%2F%C3%A9@127.0.0.1:{port}/postgres"),
        format!("postgres:///postgres?host=127.0.0.1&port={port}&user=ada&password=a+b%20%26c%40%2F%C3%A9"),
        format!("postgres://brickpong@/postgres?host={socket}&port={port}&sslmode=require"),
        format!("postgres://brickpong@:{port}/postgres?host={socket}"),
        format!("postgres://brickpong@{}:{port}/postgres", socket.replace('/', "%2F")),
        format!("{url}?connect_timeout=10&target_session_attrs=read-write&channel_binding=prefer"),
        format!("{url}?options=-c%20search_path%3Dpublic&application_name=pong"),
    ] {
        assert_works(&url).await;
    }
    for (url, cause) in [
        (format!("postgres://ada:wrong@127.0.0.1:{port}/postgres"), "password authentication failed"),
        (format!("{url}?target_session_attrs=standby"), "target_session_attrs must be"),
        (format!("{url}?host=a,b&port=1,2,3"), "one for each host"),
        (format!("host=127.0.0.1 port={port}"), "neither sqlite: nor postgres://"),
        (format!("{url}_missing"), "does not exist"),
        (format!("{url}?sslmod=require"), "\"sslmod\" is not supported"),
        (format!("{url}?sslmode=no-verify"), "sslmode must be"),
        (format!("{url}?sslmode=require"), "does not support TLS"),
        (format!("{url}?ssl=true"), "does not support TLS"),
        (format!("{url}?channel_binding=require"), "channel_binding is not supported"),
        (format!("{url}?options=-c%20default_transaction_read_only%3Don"), "read-only"),
    ] {
        assert_refused(&url, cause).await;
    }
}

#[tokio::test]
async fn a_database_must_be_able_to_hold_any_name() {
    let postgres = Postgres::start();
    for encoding in ["latin1", "sql_ascii"] {
        postgres
            .execute(&format!("CREATE DATABASE {encoding} ENCODING '{encoding}' TEMPLATE template0"))
            .await;
    }
    assert_refused(&format!("{}?dbname=latin1", postgres.url()), "has the encoding LATIN1").await;
    let store =
        Opened::at(&format!("{}?dbname=sql_ascii", postgres.url()), "node:1", 10).await.unwrap().store;
    store_all(&store, [between("a", 1, vec![guest("李 🧱", 0, 1)])]).await;
    assert_eq!(best(&store).await, ["李 🧱 1"]);
}

/// Makes `NAME.crt`, for 127.0.0.1 and signed by itself, and `NAME.key`.
fn certificate(folder: &Path, name: &str) -> String {
    let request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN={name} -keyout {name}.key \
         -out {name}.crt -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
    );
    let made = Command::new("openssl").args(request.split(' ')).current_dir(folder).output().unwrap();
    assert!(made.status.success(), "{made:?}");
    folder.join(format!("{name}.crt")).display().to_string()
}

#[tokio::test]
async fn each_sslmode_is_at_least_as_strict_as_postgresqls_manual_says() {
    let postgres = Postgres::start();
    let folder = postgres.folder.path();
    let (right, wrong) = (certificate(folder, "right"), certificate(folder, "wrong"));
    postgres.execute("CREATE ROLE plain SUPERUSER LOGIN").await;
    postgres.reconfigure(&[
        ("server.crt", &fs::read(&right).unwrap()),
        ("server.key", &fs::read(folder.join("right.key")).unwrap()),
        ("postgresql.conf", b"ssl = on"),
        ("pg_hba.conf", b"hostssl all brickpong 127.0.0.1/32 trust\nhostnossl all plain 127.0.0.1/32 trust"),
    ]);
    let url = postgres.url();
    let misnamed = "host=localhost&hostaddr=127.0.0.1";
    for query in [
        "sslmode=allow".to_owned(),
        "sslmode=prefer".to_owned(),
        "sslmode=prefer&user=plain".to_owned(),
        "sslmode=require".to_owned(),
        format!("sslmode=require&sslrootcert={right}"),
        format!("sslmode=verify-ca&sslrootcert={right}"),
        format!("sslmode=verify-full&sslrootcert={right}"),
    ] {
        assert_works(&format!("{url}?{query}")).await;
    }
    for (query, cause) in [
        ("sslmode=disable".to_owned(), "no encryption"),
        (format!("sslmode=require&sslrootcert={wrong}"), "certificate"),
        (format!("sslmode=verify-ca&sslrootcert={wrong}"), "certificate"),
        // A certificate that is trusted but is another host's, as any publicly signed one may be.
        (format!("sslmode=require&sslrootcert={right}&{misnamed}"), "not valid for name"),
        (format!("sslmode=verify-ca&sslrootcert={right}&{misnamed}"), "not valid for name"),
        (format!("sslmode=verify-full&sslrootcert={right}&{misnamed}"), "not valid for name"),
        (format!("sslmode=verify-full&sslrootcert={right}.missing"), "cannot be read"),
        ("sslrootcert=system".to_owned(), "certificate"),
        ("sslrootcert=system&sslmode=require".to_owned(), "needs sslmode=verify-full"),
    ] {
        assert_refused(&format!("{url}?{query}"), cause).await;
    }
}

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
    assert_eq!(
        postgres.number("SELECT count(*) FROM matches JOIN player_matches ON id = match_id").await,
        300
    );
    assert_eq!(postgres.number("SELECT count(DISTINCT xmin::text) FROM matches").await, 2);
    assert_eq!(store.health().write_failures, 0);
}
