//! A fresh database of either kind, and ways to make it fail.

use crate::postgres::Postgres;
use brickpong_store::{Notice, OpenError, Options, SavedRoom, Store};
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use std::any::Any;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;
use tempfile::TempDir;
use tokio::sync::mpsc::UnboundedReceiver;

/// Far longer than anything should take, so that a busy machine fails no test.
pub(crate) const DEADLINE: Duration = Duration::from_secs(60);

pub(crate) enum Backend {
    Sqlite(TempDir),
    Postgres(Postgres),
}

pub(crate) struct Opened {
    pub(crate) store: Store,
    pub(crate) saved: Vec<SavedRoom>,
    pub(crate) notices: UnboundedReceiver<Notice>,
}

pub(crate) fn options(url: &str, address: &str, keep_matches: u32) -> Options {
    Options {
        url: url.to_owned(),
        advertise: Some(address.to_owned()),
        keep_matches,
        keep_contest_matches: 2 * keep_matches,
        max_bytes: None,
        backups: None,
    }
}

impl Opened {
    pub(crate) async fn at(url: &str, address: &str, keep_matches: u32) -> Result<Opened, OpenError> {
        Opened::with(options(url, address, keep_matches)).await
    }

    pub(crate) async fn with(options: Options) -> Result<Opened, OpenError> {
        let (store, saved, notices) = Store::open(options).await?;
        Ok(Opened { store, saved, notices })
    }

    pub(crate) async fn notice(&mut self) -> Notice {
        tokio::time::timeout(DEADLINE, self.notices.recv()).await.expect("a notice").unwrap()
    }

    /// The next room that is this node's to restore, whether at the start or later.
    pub(crate) async fn restored(&mut self) -> SavedRoom {
        if let Some(room) = self.saved.pop() {
            return room;
        }
        match self.notice().await {
            Notice::Adopted(room) => room,
            lost => panic!("{lost:?}"),
        }
    }
}

impl Backend {
    pub(crate) fn sqlite() -> Backend {
        Backend::Sqlite(TempDir::new().unwrap())
    }

    pub(crate) fn postgres() -> Backend {
        Backend::Postgres(Postgres::shared())
    }

    /// One of the same kind that may be [taken away](Backend::take_away).
    pub(crate) fn unshared(self) -> Backend {
        match self {
            Backend::Sqlite(_) => self,
            Backend::Postgres(_) => Backend::Postgres(Postgres::start()),
        }
    }

    pub(crate) fn file(&self) -> PathBuf {
        let Backend::Sqlite(folder) = self else { panic!("PostgreSQL has no one file") };
        folder.path().join("data/brickpong.db")
    }

    pub(crate) fn url(&self) -> String {
        match self {
            Backend::Sqlite(_) => format!("sqlite:{}", self.file().display()),
            Backend::Postgres(postgres) => postgres.url(),
        }
    }

    pub(crate) async fn try_open(&self) -> Result<Opened, OpenError> {
        Opened::at(&self.url(), "node:1", 1000).await
    }

    pub(crate) async fn open(&self) -> Opened {
        self.try_open().await.unwrap()
    }

    pub(crate) async fn execute(&self, sql: &str) {
        match self {
            Backend::Sqlite(_) => self.execute_on_sqlite(sql).await.close().await.unwrap(),
            Backend::Postgres(postgres) => drop(postgres.execute(sql).await),
        }
    }

    async fn execute_on_sqlite(&self, sql: &str) -> SqliteConnection {
        let mut connection = SqliteConnection::connect(&format!("{}?mode=rwc", self.url())).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
        connection
    }

    pub(crate) async fn rows_in(&self, table: &str) -> i64 {
        let sql = format!("SELECT count(*) FROM {table}");
        match self {
            Backend::Sqlite(_) => {
                let mut connection = self.execute_on_sqlite("").await;
                sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut connection).await.unwrap()
            }
            Backend::Postgres(postgres) => postgres.number(&sql).await,
        }
    }

    /// Blocks every write until the result is dropped.
    pub(crate) async fn lock(&self) -> Box<dyn Any> {
        match self {
            Backend::Sqlite(_) => Box::new(self.execute_on_sqlite("BEGIN IMMEDIATE").await),
            Backend::Postgres(postgres) => {
                Box::new(postgres.execute("BEGIN; LOCK nodes IN SHARE MODE").await)
            }
        }
    }

    /// Fails each transaction part of the way through, as a full disk does.
    pub(crate) async fn fill(&self) {
        let sql = match self {
            Backend::Sqlite(_) => {
                "CREATE TRIGGER no_room BEFORE INSERT ON journals BEGIN SELECT RAISE(FAIL, 'disk full'); END"
            }
            Backend::Postgres(_) => {
                "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
                 CREATE TRIGGER no_room BEFORE INSERT ON journals EXECUTE FUNCTION no_room()"
            }
        };
        self.execute(sql).await;
    }

    pub(crate) async fn make_room(&self) {
        let sql = match self {
            Backend::Sqlite(_) => "DROP TRIGGER no_room",
            Backend::Postgres(_) => "DROP TRIGGER no_room ON journals",
        };
        self.execute(sql).await;
    }

    /// Fails any statement that adds the match with this id.
    pub(crate) async fn refuse_match(&self, id: &str) {
        let sql = match self {
            Backend::Sqlite(_) => format!(
                "CREATE TRIGGER bad BEFORE INSERT ON matches WHEN NEW.id = '{id}' BEGIN SELECT RAISE(ABORT, 'bad'); END"
            ),
            Backend::Postgres(_) => format!("ALTER TABLE matches ADD CONSTRAINT bad CHECK (id <> '{id}')"),
        };
        self.execute(&sql).await;
    }

    pub(crate) async fn accept_match(&self) {
        let on_sqlite = matches!(self, Backend::Sqlite(_));
        self.execute(if on_sqlite { "DROP TRIGGER bad" } else { "ALTER TABLE matches DROP CONSTRAINT bad" })
            .await;
    }

    pub(crate) fn take_away(&self) {
        match self {
            Backend::Sqlite(folder) => {
                fs::rename(folder.path().join("data"), folder.path().join("away")).unwrap()
            }
            Backend::Postgres(postgres) => postgres.stop(),
        }
    }

    pub(crate) fn bring_back(&self) {
        match self {
            Backend::Sqlite(folder) => {
                fs::rename(folder.path().join("away"), folder.path().join("data")).unwrap()
            }
            Backend::Postgres(postgres) => postgres.start_again(),
        }
    }
}

pub(crate) async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let waiting = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(DEADLINE, waiting).await.unwrap_or_else(|_| panic!("never saw that {what}"));
}

pub(crate) async fn flushed(store: &Store) {
    until("all is written", async || store.health().queued == 0 && store.health().reachable).await;
}

pub(crate) async fn failing(store: &Store) {
    until("writes fail", async || !store.health().reachable).await;
}
