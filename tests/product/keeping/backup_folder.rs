//! The backups that a server makes by itself.

use super::Database;
use super::backup::{assert_private, restore};
use crate::console::operator::{Operator, with_console};
use crate::support::{Server, brickpong, eventually};
use brickpong_protocol::admin::{NodeList, NodeStatus};
use std::fs;
use std::path::Path;

pub(super) const OLD_DATABASE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/stored/0.1.1/brickpong.db");

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

async fn status_where(server: &Server, holds: impl Fn(&NodeStatus) -> bool) -> NodeStatus {
    eventually("the console tells of the backup", async || {
        let mut list: NodeList = Operator::at(server.address).get("nodes").await;
        list.nodes.pop()?.status.filter(&holds)
    })
    .await
}

fn is_fresh(status: &NodeStatus) -> bool {
    status.backup_age_ms.is_some_and(|age| age < 600_000)
}

#[tokio::test]
async fn a_server_keeps_five_daily_copies_and_a_restart_adds_none() {
    let database = Database::new();
    fs::create_dir(database.backups()).unwrap();
    let daily = |day| format!("kept-2020-01-0{day}T00-00-00Z-daily.db");
    let left_by_a_crash = ".kept.partial".to_owned();
    for name in (1..=6).map(daily).chain(["mine.db".to_owned(), left_by_a_crash]) {
        fs::write(database.backups().join(name), "Old.").unwrap();
    }
    let server = with_console(&["--database", &database.url()]);
    status_where(&server, is_fresh).await;
    let made_at = server.metric("backup_timestamp_seconds").await;
    let names = names_in(&database.backups());
    assert_eq!((&names[..4], &*names[5], names.len()), (&[3, 4, 5, 6].map(daily)[..], "mine.db", 6));
    let newest = database.backups().join(&names[4]);
    assert_private(&newest);
    restore(&newest, &Database::new().url()).unwrap();
    drop(server);

    let mut server = database.serve();
    assert_eq!(server.metric("backup_timestamp_seconds").await, made_at);
    server.stop().await;
    assert_eq!(names_in(&database.backups()), names);
}

#[tokio::test]
async fn the_copies_stay_within_the_size_of_the_database() {
    let (database, elsewhere) = (Database::new(), Database::new());
    for day in 1..=3 {
        let file = elsewhere.0.path().join(format!("kept-2020-01-0{day}T00-00-00Z-daily.db"));
        fs::File::create(file).unwrap().set_len(10 << 20).unwrap();
    }
    let (url, folder) = (database.url(), elsewhere.0.path().to_str().unwrap());
    let server =
        with_console(&["--database", &url, "--backup-dir", folder, "--max-database-bytes", "16777216"]);
    status_where(&server, is_fresh).await;
    let names = names_in(elsewhere.0.path());
    assert!(names.len() == 2 && names[0].contains("2020-01-03") && !database.backups().exists(), "{names:?}");
}

#[tokio::test]
async fn an_old_database_is_copied_before_it_is_migrated_or_else_left_alone() {
    let database = Database::new();
    fs::copy(OLD_DATABASE, database.file()).unwrap();
    let old_schema = database.rows_in("_sqlx_migrations").await;
    let flags = ["--listen", "0", "--database", &database.url(), "--backup-dir", "/dev/null/backups"];
    let refusal = String::from_utf8(brickpong().args(flags).output().unwrap().stderr).unwrap();
    assert!(refusal.contains("must be backed up") && refusal.contains("--backup-dir"), "{refusal}");
    assert_eq!(database.rows_in("_sqlx_migrations").await, old_schema);

    drop(database.serve());
    assert!(database.rows_in("_sqlx_migrations").await > old_schema);
    let [name] = &names_in(&database.backups())[..] else { panic!("there is not just one copy") };
    assert!(name.ends_with(&format!("-before-upgrade-from-schema-{old_schema}.db")), "{name}");
    assert_private(&database.backups());
    assert_private(&database.backups().join(name));
    restore(&database.backups().join(name), &database.url()).unwrap();
    assert_eq!((database.rows_in("_sqlx_migrations").await, database.matches().await), (old_schema, 2));
}

#[tokio::test]
async fn backups_can_be_turned_off() {
    let database = Database::new();
    fs::copy(OLD_DATABASE, database.file()).unwrap();
    let server = with_console(&["--database", &database.url(), "--keep-backups", "0"]);
    assert!(!status_where(&server, |_| true).await.makes_backups && !database.backups().exists());
    assert!(!server.endpoint.get("/metrics").await.unwrap().text().contains("backup"));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_backup_never_fills_its_disk_and_the_console_says_why_there_is_none() {
    let disk = tempfile::tempdir().unwrap();
    let folder = disk.path().to_str().unwrap();
    let token = crate::console::operator::TOKEN;
    let script =
        format!("mount -t tmpfs -o size=8m tmpfs {folder}; BRICKPONG_ADMIN_TOKEN='{token}' exec \"$@\"");
    let machine = ["unshare", "--map-root-user", "--mount", "sh", "-ec", &script, "sh"];
    let server = Server::under(&machine, &["--backup-dir", folder]);
    let status = status_where(&server, |status| !status.warnings.is_empty()).await;
    assert!(status.warnings[0].contains("8 MiB are free") && status.store_up, "{status:?}");
    assert_eq!((status.makes_backups, status.backup_age_ms), (true, None));
    let metrics = server.endpoint.get("/metrics").await.unwrap().text();
    assert!(metrics.contains("\nbrickpong_backup_timestamp_seconds 0\n"));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn old_copies_give_way_on_a_full_disk_though_none_is_due() {
    let disk = tempfile::tempdir().unwrap();
    let folder = disk.path().to_str().unwrap();
    let copies = "for at in 2020-01-01T00-00-00 2020-01-02T00-00-00 $(date -u +%FT%H-%M-%S)";
    let script = format!(
        "mount -t tmpfs -o size=8m tmpfs {folder}; {copies}; do echo Old. >{folder}/test-${{at}}Z-daily.db; done; exec \"$@\""
    );
    let machine = ["unshare", "--map-root-user", "--mount", "sh", "-ec", &script, "sh"];
    let server = Server::under(&machine, &["--backup-dir", folder]);
    let as_it_sees_it = format!("/proc/{}/root{folder}", server.pid());
    let [name] = eventually("only one copy is left", async || {
        <[String; 1]>::try_from(names_in(as_it_sees_it.as_ref())).ok()
    })
    .await;
    assert!(!name.contains("2020-01"), "{name}");
}
