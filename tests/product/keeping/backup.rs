//! `brickpong backup` and `brickpong restore`.

use super::Database;
use crate::console::operator::{Operator, with_console};
use crate::shared_modes::{QUICK, author, share, source};
use crate::support::continuity::{assert_kept, come_back, play_until};
use crate::support::{Expect, brickpong, refusal};
use brickpong_client::Client;
use brickpong_protocol::admin::Action;
use brickpong_protocol::{ClientMessage, ErrorCode, GameOver, Join};
use futures_util::future::join_all;
use serde_json::json;
use sqlx::Connection;
use std::fs;
use std::path::Path;
use std::process::Output;

const BANNED: &str = "192.0.2.1";

async fn back_up(file: &Path, flags: &[&str]) -> Output {
    tokio::process::Command::from(brickpong()).arg("backup").arg(file).args(flags).output().await.unwrap()
}

/// What it said, or as an error why it refused.
pub(crate) fn restore(file: &Path, database: &str) -> Result<String, String> {
    let output = brickpong().arg("restore").arg(file).args(["--database", database]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    if output.status.success() { Ok(said) } else { Err(said) }
}

/// What a restored server must have.
pub(crate) struct BackedUp {
    results: Vec<GameOver>,
    /// Their matches were running.
    players: Vec<Client>,
    shared_mode: String,
}

/// Takes a backup while matches run, and rooms open as fast as the server lets them.
pub(crate) async fn back_up_under_load(database: &str, file: &Path) -> BackedUp {
    let server = with_console(&["--database", database]);
    let rooms = ["sprint", "stint"].repeat(4).into_iter().map(async |mode| {
        let (_, [mut player]) = server.match_with(mode, ["Ada"]).await;
        play_until(&mut player, 200).await;
        (if mode == "sprint" { Some(player.game_over().await) } else { None }, player)
    });
    let (ended, running): (Vec<_>, Vec<_>) =
        join_all(rooms).await.into_iter().partition(|(result, _)| result.is_some());
    let shared_mode = share(&author(&server.endpoint, 1), QUICK).await;
    Operator::at(server.address).post("bans", json!({ "address": BANNED })).await.unwrap();
    server.endpoint.get("/api/matches").await.unwrap();
    server.has_written_all().await;

    let load = async {
        loop {
            let (_, [mut player]) = server.room_with("sprint", ["Bo"]).await;
            player.send(&ClientMessage::Ready).await.unwrap();
        }
    };
    let flags = ["--database", database];
    let output = tokio::select! {
        output = back_up(file, &flags) => output,
        () = load => unreachable!(),
    };
    assert!(output.status.success(), "{output:?}");
    BackedUp {
        shared_mode,
        results: ended.into_iter().filter_map(|(result, _)| result).collect(),
        players: running.into_iter().map(|(_, player)| player).collect(),
    }
}

impl BackedUp {
    pub(crate) async fn assert_restored_in(mut self, database: &str) {
        let server = with_console(&["--database", database]);
        assert_eq!(refusal(server.via_proxy(BANNED).join(Join::new("Pest")).await), ErrorCode::Banned);
        assert_eq!(Operator::at(server.address).actions().await, [Action::Ban]);
        assert_eq!(source(&server.endpoint, &self.shared_mode).await.as_deref(), Some(QUICK));
        let resumed = self.players.iter_mut().map(async |player| {
            come_back(player, &server.endpoint).await;
            player.game_over().await
        });
        for result in self.results.into_iter().chain(join_all(resumed).await) {
            assert_kept(&server.endpoint, &result).await;
        }
    }
}

#[tokio::test]
async fn a_backup_taken_under_load_restores_results_and_running_matches() {
    let (original, backup, restored) = (Database::new(), Database::new(), Database::new());
    let backed_up = back_up_under_load(&original.url(), &backup.file()).await;
    assert_eq!(fs::read_dir(backup.0.path()).unwrap().count(), 1);
    assert_private(&backup.file());
    restore(&backup.file(), &restored.url()).unwrap();
    assert_private(&restored.file());
    backed_up.assert_restored_in(&restored.url()).await;
}

pub(crate) fn assert_private(path: &Path) {
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o77, 0, "{path:?}");
}

#[tokio::test]
async fn a_restore_keeps_what_it_replaces_with_the_writes_that_a_crash_left_in_the_log() {
    let (database, backup) = (Database::new(), Database::new());
    let server = database.serve();
    assert!(back_up(&backup.file(), &["--database", &database.url()]).await.status.success());
    let (_, mut players) = server.match_with("sprint", ["Ada"]).await;
    players[0].game_over().await;
    server.has_written_all().await;
    let refusal = restore(&backup.file(), &database.url()).unwrap_err();
    assert!(refusal.contains("Another brickpong server is using"), "{refusal}");
    drop(server);

    let said = restore(&backup.file(), &database.url()).unwrap();
    assert_eq!(database.matches().await, 0);
    let (_, replaced) = said.trim().split_once("is kept as ").unwrap();
    let said = restore(replaced.as_ref(), &database.url()).unwrap();
    assert!(said.contains("Finished matches: 1."), "{said}");
    assert_eq!(database.matches().await, 1);
}

#[cfg(unix)]
#[test]
fn a_restore_follows_no_link_in_the_locks_place() {
    let (database, other) = (Database::new(), Database::new());
    fs::write(other.file(), "Precious.").unwrap();
    let backup = other.0.path().join("backup.db");
    fs::copy(super::backup_folder::OLD_DATABASE, &backup).unwrap();
    std::os::unix::fs::symlink(other.file(), database.file().with_added_extension("lock")).unwrap();
    assert!(restore(&backup, &database.url()).unwrap_err().contains("kept.db.lock"));
    assert_eq!(fs::read(other.file()).unwrap(), b"Precious.");
}

#[tokio::test]
async fn a_restore_refuses_a_bad_file_and_changes_nothing() {
    let (database, backup) = (Database::new(), Database::new());
    let good = fs::read(super::backup_folder::OLD_DATABASE).unwrap();
    fs::write(database.file(), "What is there, even if it is damaged.").unwrap();
    let refused = |cause: &str| {
        let refusal = restore(&backup.file(), &database.url()).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(fs::read_dir(database.0.path()).unwrap().count(), 1, "{refusal}");
    };
    refused("No such file");
    let mut torn = good.clone();
    torn[good.len() - 8192..].fill(0xff);
    for (bytes, cause) in [
        (&b""[..], "not a brickpong database"),
        (&b"Notes.\n".repeat(999), "not a database"),
        (&good[..good.len() / 2], "malformed"),
        (&torn, "cannot restore"),
    ] {
        fs::write(backup.file(), bytes).unwrap();
        refused(cause);
    }
    for (change, cause) in [("version = 999", "newer version"), ("checksum = x'00'", "is not brickpong's")] {
        fs::write(backup.file(), &good).unwrap();
        let sql = format!("UPDATE _sqlx_migrations SET {change} WHERE version = 1");
        backup.execute(&sql).await.close().await.unwrap();
        refused(cause);
    }
    fs::write(backup.file(), &good).unwrap();
    assert!(restore(&backup.file(), &database.url()).unwrap().contains("is kept as"));
}

#[tokio::test]
async fn a_backup_reads_the_config_file_and_never_replaces_or_leaves_anything() {
    let (database, folder) = (Database::new(), Database::new());
    let refusal = async |file: &Path, url: &str, cause: &str| {
        let output = back_up(file, &["--database", url]).await;
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    };
    refusal(&folder.file(), &database.url(), "there is no database").await;
    refusal(&folder.file(), "sqlite::memory:", "in memory").await;
    fs::write(database.file(), "Notes.\n".repeat(999)).unwrap();
    refusal(&folder.file(), &database.url(), "not a database").await;
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 0);

    fs::remove_file(database.file()).unwrap();
    drop(database.serve());
    refusal(&database.file(), &database.url(), "exists already").await;
    let config = database.0.path().join("brickpong.toml");
    fs::write(&config, format!("database = {:?}", database.url())).unwrap();
    assert!(back_up(&folder.file(), &["--config", config.to_str().unwrap()]).await.status.success());
    assert_eq!(folder.matches().await, 0);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_backup_names_its_source_and_takes_the_default_file_only_from_a_running_server() {
    let data = tempfile::tempdir().unwrap();
    let (default, copy) = (data.path().join("brickpong/brickpong.db"), data.path().join("copy"));
    let url = format!("sqlite:{}", default.display());
    let back_up = |flags: &[&str]| {
        _ = fs::remove_file(&copy);
        let output =
            brickpong().arg("backup").arg(&copy).args(flags).env("XDG_DATA_HOME", data.path()).output();
        let output = output.unwrap();
        assert_eq!(output.status.success(), copy.exists());
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    let server = crate::support::Server::start(&["--database", &url]);
    let (_, mut players) = server.match_with("sprint", ["Ada"]).await;
    players[0].game_over().await;
    server.has_written_all().await;
    let (succeeded, said) = back_up(&[]);
    assert!(succeeded && said.contains(default.to_str().unwrap()), "{said}");
    assert!(
        said.contains("Finished matches: 1. The newest: 20") && said.contains("Open rooms: 1."),
        "{said}"
    );

    drop(server);
    let (succeeded, said) = back_up(&[]);
    assert!(!succeeded && said.contains("no server is using") && said.contains(&url), "{said}");
    assert!(back_up(&["--database", &url]).0);
}
