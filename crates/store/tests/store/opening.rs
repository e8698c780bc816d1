//! What is refused at the start, and how.

use crate::backend::{Backend, Opened, flushed};
use crate::postgres::free_port;
use crate::samples::{finished, room, store_all};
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

#[tokio::test]
async fn our_tables_are_closed_to_other_roles_and_other_tables_are_left_alone() {
    let backend = Backend::postgres();
    let role = format!("\"Web api {}\"", rand::random::<u32>());
    let as_a_host_does = format!(
        "CREATE ROLE {role}; ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO {role}, PUBLIC; CREATE TABLE recipes (name TEXT)"
    );
    let open = format!(
        "pg_stat_user_tables WHERE (has_any_column_privilege('{role}'::regrole, relid, 'SELECT, INSERT, UPDATE')
             OR has_table_privilege('{role}'::regrole, relid, 'DELETE, TRUNCATE'))"
    );
    for grants in [
        as_a_host_does,
        format!("GRANT SELECT (link_secret) ON cluster TO {role}; GRANT ALL ON rooms TO PUBLIC"),
    ] {
        backend.execute(&grants).await;
        backend.open().await.store.release().await.unwrap();
        assert_eq!(backend.rows_in(&open).await, 1);
        assert_eq!(backend.rows_in(&format!("{open} AND relname = 'recipes'")).await, 1);
    }
}

#[tokio::test]
async fn a_backup_of_postgresql_names_its_source_and_refuses_another_programs() {
    let (backend, folder) = (Backend::postgres(), tempfile::tempdir().unwrap());
    let back_up = async || brickpong_store::back_up(&backend.url(), &folder.path().join("dump")).await;
    assert!(back_up().await.is_err_and(|cause| cause.to_string().contains("not a brickpong database")));
    store_all(&backend.open().await.store, [finished("a", 7)]).await;
    let backed_up = back_up().await.unwrap();
    assert!(backed_up.place.contains("PostgreSQL at 127.0.0.1:"), "{}", backed_up.place);
    assert_eq!((backed_up.matches, backed_up.newest_match_ms), (1, Some(7)));
}
