//! One way to run a statement on either database.

use super::bulk::Bulk;
use super::value::{Column, Value, without_nul};
use crate::error::StoreError;
use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, Postgres, SqlSafeStr, Sqlite};
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

const ROLLBACK_TIMEOUT: Duration = Duration::from_secs(2);

/// A pooled connection whose statements fail at a deadline.
///
/// It may be dropped at any moment. An open transaction is then rolled back, and a connection that still owes an
/// answer is closed, since a silent one would otherwise keep its place in the pool.
pub(crate) struct Connection {
    /// `None` only while it is dropped.
    link: Option<Link>,
    deadline: Instant,
    awaits_answer: bool,
    in_transaction: bool,
    round_trip: Duration,
}

pub(super) enum Link {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

/// PostgreSQL's advisory locks, held until the transaction ends. SQLite has one writer, and needs none.
/// Every version that shares a database must agree on these numbers.
#[derive(Clone, Copy)]
pub(crate) enum Lock {
    /// For changing or deleting stored matches.
    History = 0x6270_0001,
    QuickPlay = 0x6270_0002,
    /// Shared by those who add matches, and exclusive for adding a tombstone.
    Tombstones = 0x6270_0003,
    RankedQueue = 0x6270_0004,
    Reports = 0x6270_0010,
    /// For any change to shared modes.
    SharedModes = 0x6270_0011,
}

pub(crate) trait Row:
    for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{
}
impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

impl Connection {
    pub(super) fn new(link: Link, deadline: Instant) -> Connection {
        Connection {
            link: Some(link),
            deadline,
            awaits_answer: false,
            in_transaction: false,
            round_trip: Duration::MAX,
        }
    }

    /// The time that its quickest statement took.
    pub(crate) fn round_trip(&self) -> Duration {
        self.round_trip
    }

    /// Moves the deadline to this long from now.
    pub(crate) fn allow(&mut self, time: Duration) {
        self.deadline = Instant::now() + time;
    }

    pub(crate) fn is_postgres(&self) -> bool {
        matches!(self.link, Some(Link::Postgres(_)))
    }

    pub(crate) async fn execute(
        &mut self,
        sql: &'static str,
        values: &[Value<'_>],
    ) -> Result<(), StoreError> {
        self.fetch::<()>(sql, values).await.map(drop)
    }

    pub(crate) async fn fetch<T: Row>(
        &mut self,
        sql: &'static str,
        values: &[Value<'_>],
    ) -> Result<Vec<T>, StoreError> {
        self.query(sql, values, &[]).await
    }

    /// With no rows it does nothing.
    pub(crate) async fn fetch_bulk<T: Row>(&mut self, bulk: &Bulk<'_>) -> Result<Vec<T>, StoreError> {
        if self.is_postgres() && !bulk.is_empty() {
            return self.query(AssertSqlSafe(bulk.postgres_sql(0)), &[], std::slice::from_ref(bulk)).await;
        }
        let mut fetched = Vec::new();
        for (sql, values) in bulk.sqlite_runs() {
            fetched.extend(self.query(AssertSqlSafe(sql), &values, &[]).await?);
        }
        Ok(fetched)
    }

    /// Runs them all in one round trip. No two may touch the same row, or depend on each other.
    pub(crate) async fn execute_together(&mut self, bulks: &[Bulk<'_>]) -> Result<(), StoreError> {
        if self.is_postgres() && !bulks.iter().all(Bulk::is_empty) {
            let (mut parts, mut parameters) = (Vec::new(), 0);
            for bulk in bulks {
                parts.push(format!("part{} AS ({})", parts.len(), bulk.postgres_sql(parameters)));
                parameters += bulk.columns.len();
            }
            let sql = AssertSqlSafe(format!("WITH {} SELECT", parts.join(", ")));
            return self.query::<()>(sql, &[], bulks).await.map(drop);
        }
        for bulk in bulks {
            self.fetch_bulk::<()>(bulk).await?;
        }
        Ok(())
    }

    pub(crate) async fn begin(&mut self) -> Result<(), StoreError> {
        let sql = if self.is_postgres() { "BEGIN ISOLATION LEVEL READ COMMITTED" } else { "BEGIN IMMEDIATE" };
        self.execute(sql, &[]).await?;
        self.in_transaction = true;
        Ok(())
    }

    pub(crate) async fn commit(&mut self) -> Result<(), StoreError> {
        self.execute("COMMIT", &[]).await?;
        self.in_transaction = false;
        Ok(())
    }

    /// Ends any transaction, and gives the connection back if it is fit for another.
    pub(crate) async fn roll_back(mut self) -> Option<Connection> {
        if self.awaits_answer {
            return None;
        }
        if std::mem::take(&mut self.in_transaction) { self.send_rollback().await } else { Some(self) }
    }

    async fn send_rollback(mut self) -> Option<Connection> {
        self.allow(ROLLBACK_TIMEOUT);
        self.awaits_answer = self.execute("ROLLBACK", &[]).await.is_err();
        (!self.awaits_answer).then_some(self)
    }

    pub(crate) async fn lock(&mut self, lock: Lock) -> Result<(), StoreError> {
        self.advise("SELECT pg_advisory_xact_lock($1::int, 0)", lock).await
    }

    pub(crate) async fn lock_shared(&mut self, lock: Lock) -> Result<(), StoreError> {
        self.advise("SELECT pg_advisory_xact_lock_shared($1::int, 0)", lock).await
    }

    async fn advise(&mut self, sql: &'static str, lock: Lock) -> Result<(), StoreError> {
        if self.is_postgres() { self.execute(sql, &[Value::Int(lock as i64)]).await } else { Ok(()) }
    }

    /// `arrays` are for PostgreSQL only.
    async fn query<T: Row>(
        &mut self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
        arrays: &[Bulk<'_>],
    ) -> Result<Vec<T>, StoreError> {
        macro_rules! with_values {
            () => {
                values.iter().fold(sqlx::query_as(sql), |query, value| match *value {
                    Value::Bool(flag) => query.bind(flag),
                    Value::Int(number) => query.bind(number),
                    Value::MaybeInt(number) => query.bind(number),
                    Value::Text(text) => query.bind(without_nul(text)),
                    Value::MaybeText(text) => query.bind(text.map(without_nul)),
                    Value::Bytes(bytes) => query.bind(bytes),
                })
            };
        }
        self.awaits_answer = true;
        let sent = Instant::now();
        let answer = match self.link.as_mut().expect("it has not been dropped") {
            Link::Sqlite(link) => timeout_at(self.deadline, with_values!().fetch_all(&mut **link)).await,
            Link::Postgres(link) => {
                let mut query = with_values!();
                for bulk in arrays {
                    query = bulk.columns.iter().fold(query, |query, column| match column {
                        Column::Bool(flags) => query.bind(flags),
                        Column::Int(numbers) => query.bind(numbers),
                        Column::Text(texts) => query.bind(texts),
                        Column::Bytes(blobs) => query.bind(blobs),
                    });
                }
                timeout_at(self.deadline, query.fetch_all(&mut **link)).await
            }
        };
        let answer = answer.map_err(|_| StoreError::timed_out())?;
        self.awaits_answer = !matches!(answer, Ok(_) | Err(sqlx::Error::Database(_)));
        self.round_trip = self.round_trip.min(sent.elapsed());
        Ok(answer?)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        match self.link.take() {
            Some(Link::Sqlite(link)) if self.awaits_answer => drop(link.detach()),
            Some(Link::Postgres(link)) if self.awaits_answer => drop(link.detach()),
            Some(link) if self.in_transaction => {
                let connection =
                    Connection { link: Some(link), awaits_answer: true, in_transaction: false, ..*self };
                tokio::spawn(connection.send_rollback());
            }
            _ => {}
        }
    }
}
