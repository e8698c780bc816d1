//! What is refused at the start, and how.

use crate::backend::{Backend, Opened, flushed};
use crate::postgres::free_port;
use crate::samples::{finished, room};
use brickpong_store::OpenError;
use std::fs;

on_both_databases!(a_newer_schema_is_refused);

async fn refusal(backend: &Backend) -> OpenError {
    let contents = || matches!(backend, Backend::Sqlite(_)).then(|| fs::read(backend.file()).unwrap());
    let before = contents();
    let refusal = backend.try_open().await.err().expect("a refusal");
    assert!(contents() == before, "the file was changed");
    refusal
}

async fn a_newer_schema_is_refused(backend: Backend) {
    backend.open().await.store.release().await.unwrap();
    let sql = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
               VALUES (999, 'from the future', TRUE, '', 0)";
    backend.execute(sql).await;
    assert!(matches!(refusal(&backend).await, OpenError::Newer { version: 999, .. }));
}

#[tokio::test]
async fn a_damaged_file_is_refused() {
    let backend = Backend::sqlite();
    backend.open().await.store.release().await.unwrap();
    let whole = fs::read(backend.file()).unwrap();
    let mut scribbled = whole.clone();
    scribbled[whole.len() - 4096..].fill(0xab);
    let truncated = &whole[..whole.len() / 2];
    for damaged in [b"x", "These are my notes.\n".repeat(99).as_bytes(), truncated, &scribbled] {
        fs::write(backend.file(), damaged).unwrap();
        let refusal = refusal(&backend).await;
        assert!(matches!(refusal, OpenError::Corrupt { .. }), "{} bytes: {refusal}", damaged.len());
    }
}

#[tokio::test]
async fn another_programs_database_is_refused() {
    let backend = Backend::sqlite();
    fs::create_dir(backend.file().parent().unwrap()).unwrap();
    backend.execute("CREATE TABLE recipes (name TEXT)").await;
    assert!(matches!(refusal(&backend).await, OpenError::Corrupt { .. }));
}

#[tokio::test]
async fn a_file_serves_one_server_at_a_time() {
    let backend = Backend::sqlite();
    let first = backend.open().await.store;
    assert!(matches!(backend.try_open().await, Err(OpenError::InUse(_))));
    first.release().await.unwrap();
    assert!(backend.try_open().await.is_ok());
}

#[tokio::test]
async fn a_database_in_memory_is_its_servers_own() {
    let open = async || Opened::at("sqlite::memory:", "node:1", 10).await.unwrap().store;
    let (store, other) = (open().await, open().await);
    store.finish_match(room(&store, 1).await, finished("a", 1));
    flushed(&store).await;
    assert!(store.history().match_record("a").await.unwrap().is_some());
    assert_eq!(other.history().match_record("a").await, Ok(None));
}

#[tokio::test]
async fn no_refusal_shows_the_password() {
    let closed = format!("127.0.0.1:{}", free_port());
    for url in [
        format!("postgres://ada:hunter2@{closed}/game"),
        format!("postgres://{closed}/game?password=hunter2"),
        format!("postgres://ada:hunter2@{closed}/game?sslmode=perhaps"),
        format!("postgres://{closed}/hunter2@{closed}/game"),
        format!("postgres://{closed}/game?password=x&hunter2"),
        format!("postgres://{closed}/game?sslpassword=hunter2"),
        "postgres://ada:hunter2@127.0.0.1:port/game".to_owned(),
        format!("mysql://ada:hunter2@{closed}/game"),
    ] {
        let refusal = Opened::at(&url, "node:1", 10).await.err().expect("a refusal");
        assert!(!format!("{refusal} {refusal:?}").contains("hunter2"), "{refusal}");
    }
}
