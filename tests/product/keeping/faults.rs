//! A database that fails stops no game, and one that cannot be trusted is not touched.

use super::Database;
use crate::support::continuity::assert_kept;
use crate::support::{Expect, Server, brickpong};
use sqlx::Connection;
use std::fs;

/// Plays a whole match while writes fail, and sees it stored after `mend`.
async fn play_through_fault(server: &Server, database: &Database, mend: impl AsyncFnOnce()) {
    let (_, mut players) = server.match_with("sprint", ["Ada"]).await;
    let result = players[0].game_over().await;
    server.metric_becomes("store_up", 0.0).await;
    assert_kept(&server.endpoint, &result).await;
    assert!(
        server.metric("store_queued").await > 0.0 && server.metric("store_write_failures_total").await > 0.0
    );
    assert!(server.log().contains("cannot write to the database"));

    mend().await;
    server.has_written_all().await;
    assert_eq!(database.matches().await, 1);
    assert_kept(&server.endpoint, &result).await;
}

#[tokio::test]
async fn play_goes_on_while_the_database_is_locked() {
    let database = Database::new();
    let server = database.serve();
    let lock = database.execute("BEGIN IMMEDIATE").await;
    play_through_fault(&server, &database, async || lock.close().await.unwrap()).await;
}

#[tokio::test]
async fn play_goes_on_while_the_database_is_gone() {
    let database = Database::new();
    let server = database.serve();
    let aside = database.0.path().join("aside");
    fs::rename(database.file(), &aside).unwrap();
    play_through_fault(&server, &database, async || fs::rename(&aside, database.file()).unwrap()).await;
}

/// Plays a match before `lose` and one after it. Both must be in the rescued file.
async fn assert_rescued(lose: impl FnOnce(&Database)) {
    let database = Database::new();
    let mut server = database.serve();
    let play = async || {
        let (_, mut players) = server.match_with("sprint", ["Ada"]).await;
        players[0].game_over().await
    };
    let before = play().await;
    server.has_written_all().await;
    lose(&database);
    server.metric_becomes("store_up", 0.0).await;
    let after = play().await;
    assert_eq!(server.metric("store_up").await, 0.0);
    server.signal("TERM");
    assert!(!server.exited().await.success());
    assert!(server.log().contains("kept.db.rescued"));

    if database.file().exists() {
        assert_eq!(database.matches().await, 0, "the file that took its place was written to");
    } else {
        let serve = ["serve", "--listen", "127.0.0.1:0", "--database", &database.url()];
        let refusal = brickpong().args(serve).output().unwrap();
        assert!(String::from_utf8_lossy(&refusal.stderr).contains("kept.db.rescued"), "{refusal:?}");
    }
    fs::rename(database.file().with_added_extension("rescued"), database.file()).unwrap();
    let server = database.serve();
    assert_kept(&server.endpoint, &before).await;
    assert_kept(&server.endpoint, &after).await;
}

#[tokio::test]
async fn a_file_that_is_deleted_is_rescued() {
    assert_rescued(|database| fs::remove_file(database.file()).unwrap()).await;
}

#[tokio::test]
async fn a_file_that_is_deleted_with_its_folder_is_rescued() {
    assert_rescued(|database| fs::remove_dir_all(database.0.path()).unwrap()).await;
}

#[tokio::test]
async fn a_file_that_is_moved_for_good_is_rescued() {
    assert_rescued(|database| fs::rename(database.file(), database.0.path().join("bin")).unwrap()).await;
}

#[tokio::test]
async fn a_file_that_is_replaced_is_rescued_and_the_other_is_unharmed() {
    let other = Database::new();
    other.serve().has_written_all().await;
    assert_eq!(other.matches().await, 0);
    other.execute("PRAGMA wal_checkpoint(TRUNCATE)").await.close().await.unwrap();
    assert_rescued(|database| fs::rename(other.file(), database.file()).unwrap()).await;
}

#[tokio::test]
async fn a_file_that_is_overwritten_is_noticed() {
    let database = Database::new();
    let mut server = database.serve();
    fs::write(database.file(), "").unwrap();
    server.metric_becomes("store_up", 0.0).await;
    server.signal("TERM");
    assert!(!server.exited().await.success() && server.log().contains("overwritten"));
}

#[tokio::test]
async fn a_url_may_have_a_tilde_and_the_usual_mode() {
    let home = Database::new();
    let serve = ["serve", "--database", "sqlite:~/kept.db?mode=rwc"];
    let _server =
        Server::launch(brickpong().args(serve).env("HOME", home.0.path()).current_dir(home.0.path()));
    assert_eq!(home.matches().await, 0);
}

/// A limit on the size of the server's files stands in for a full disk: the kernel refuses its writes,
/// and sends SIGXFSZ.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn play_goes_on_while_the_disk_is_full() {
    use std::process::Command;
    let database = Database::new();
    let server = Server::start(&["--database", &database.url()]);
    let limit_files = |size: &str| {
        let set = Command::new("prlimit")
            .args([format!("--pid={}", server.pid()), format!("--fsize={size}:")])
            .status();
        assert!(set.unwrap().success());
    };
    limit_files("4096");
    play_through_fault(&server, &database, async || limit_files("unlimited")).await;
}

#[tokio::test]
async fn a_stop_that_cannot_save_says_so() {
    let database = Database::new();
    let mut server = database.serve();
    let _lock = database.execute("BEGIN IMMEDIATE").await;
    let (_, [mut ada]) = server.room_with("arena", ["Ada"]).await;
    server.signal("TERM");
    assert_eq!(ada.ending().await.1, Some(1012));
    assert!(!server.exited().await.success());
    assert!(server.log().contains("the rooms were not saved"));
}

fn assert_refused_untouched(database: &Database, cause: &str) {
    let before = fs::read(database.file()).unwrap();
    let output = brickpong()
        .args(["serve", "--listen", "127.0.0.1:0", "--database", &database.url()])
        .output()
        .unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(
        !output.status.success() && complaint.contains(cause) && complaint.contains("kept.db"),
        "{complaint}"
    );
    assert!(fs::read(database.file()).unwrap() == before, "the file was changed");
}

#[test]
fn a_corrupt_file_is_refused() {
    let database = Database::new();
    fs::write(database.file(), "Not a database at all.\n".repeat(500)).unwrap();
    assert_refused_untouched(&database, "corrupt");
}

#[tokio::test]
async fn a_file_from_a_newer_version_is_refused() {
    let database = Database::new();
    drop(database.serve());
    database.execute("UPDATE _sqlx_migrations SET version = version + 1000").await.close().await.unwrap();
    assert_refused_untouched(&database, "newer version");
}

#[test]
fn a_file_that_another_server_has_is_refused() {
    let database = Database::new();
    let _first = database.serve();
    assert_refused_untouched(&database, "Another brickpong server");
}
