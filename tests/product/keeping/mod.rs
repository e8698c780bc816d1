//! What one server on SQLite keeps, through restarts, crashes and a failing database.

pub(crate) mod adapting;
pub(crate) mod backup;
mod backup_folder;
mod faults;
pub(crate) mod players;
mod released;
mod released_records;
mod restarts;

use crate::support::Server;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use std::path::PathBuf;
use tempfile::TempDir;

/// A database that outlives its servers.
struct Database(TempDir);

impl Database {
    fn new() -> Database {
        Database(TempDir::new().unwrap())
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("kept.db")
    }

    fn backups(&self) -> PathBuf {
        self.file().with_added_extension("backups")
    }

    fn url(&self) -> String {
        format!("sqlite:{}", self.file().display())
    }

    fn serve(&self) -> Server {
        self.serve_with(Server::start)
    }

    fn serve_with(&self, start: fn(&[&str]) -> Server) -> Server {
        start(&["--database", &self.url(), "--log-format", "json", "--log-level", "debug"])
    }

    /// Runs `sql`, and returns the connection, which holds any transaction that is left open.
    async fn execute(&self, sql: &str) -> SqliteConnection {
        let mut connection = SqliteConnection::connect(&self.url()).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
        connection
    }

    async fn matches(&self) -> i64 {
        self.rows_in("matches").await
    }

    async fn rows_in(&self, table: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {table}")))
            .fetch_one(&mut self.execute("").await)
            .await
            .unwrap()
    }
}
