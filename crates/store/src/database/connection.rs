//! One way to run a statement on either database.

use super::parameters::{Bulk, Column, Value, without_nul};
use crate::error::StoreError;
use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Executor, FromRow, Postgres, SqlSafeStr, Sqlite};
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

const ROLLBACK_TIMEOUT: Duration = Duration::from_secs(2);
/// The SQLSTATE of a write to a server that is not the primary, or no longer is.
const READ_ONLY_TRANSACTION: &str = "25006";

/// A query that gives PostgreSQL our settings, for the session or for one transaction, and says whether it takes
/// writes. As start-up options they would not reach it through every pooler.
///
/// A node that freezes inside a transaction must let go of its locks before its lease runs out. Only retention
/// reads enough rows to be given more processes or a compiler: nobody waits for it, and requests need those cores.
macro_rules! settings {
    (is_local: $is_local:literal) => {
        concat!(
            "SELECT current_setting('transaction_read_only') = 'off', count(set_config(name, value, ",
            $is_local,
            ")) FROM (VALUES ('idle_in_transaction_session_timeout', '3s'), ('statement_timeout', '4s'),
                             ('max_parallel_workers_per_gather', '0'), ('jit', 'off')) AS settings (name, value)"
        )
    };
}

/// A pooled connection whose statements fail at a deadline.
///
/// It may be dropped at any moment. An open transaction is then rolled back, and a connection that still owes an
/// answer is closed, since a silent one would otherwise keep its place in the pool. So is one that is read-only.
pub(crate) struct Connection {
    /// `None` only while it is dropped.
    link: Option<Link>,
    deadline: Instant,
    /// The connection owes an answer or is read-only, so it must not go back to the pool.
    is_unfit: bool,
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
    /// One for each address whose rooms are counted.
    BookedRooms = 0x6270_0005,
    /// For retiring by size.
    Size = 0x6270_0020,
    Privileges = 0x6270_0021,
    /// For retiring by count. It is taken before `History`.
    Count = 0x6270_0022,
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
            is_unfit: false,
            in_transaction: false,
            round_trip: Duration::MAX,
        }
    }

    /// Applies our settings to a PostgreSQL session. It is called each time that a connection leaves the pool.
    pub(super) async fn prepare_session(mut self) -> Result<Connection, StoreError> {
        let answer = self.fetch::<(bool,)>(settings!(is_local: false), &[]).await;
        self.is_unfit = answer != Ok(vec![(true,)]);
        answer?;
        if self.is_unfit { Err(StoreError::Unavailable("it is read-only".to_owned())) } else { Ok(self) }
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
        if let Some(Link::Postgres(link)) = &mut self.link {
            // The settings are sent again, since a pooler may give each transaction another session. It is still one
            // round trip.
            let sql = concat!("BEGIN ISOLATION LEVEL READ COMMITTED; ", settings!(is_local: true));
            self.is_unfit = true;
            let answer = timeout_at(self.deadline, link.execute(sql)).await;
            answer.map_err(|_| StoreError::timed_out())??;
            self.is_unfit = false;
        } else {
            self.execute("BEGIN IMMEDIATE", &[]).await?;
        }
        self.in_transaction = true;
        Ok(())
    }

    /// Gives the open transaction, and each statement in it, this long from now.
    pub(crate) async fn prolong(&mut self, time: Duration) -> Result<(), StoreError> {
        self.allow(time);
        if self.is_postgres() {
            let sql = "SELECT set_config('idle_in_transaction_session_timeout', $1, TRUE),
                              set_config('statement_timeout', $1, TRUE)";
            self.execute(sql, &[Value::Text(&time.as_millis().to_string())]).await?;
        }
        Ok(())
    }

    pub(crate) async fn commit(&mut self) -> Result<(), StoreError> {
        self.execute("COMMIT", &[]).await?;
        self.in_transaction = false;
        Ok(())
    }

    /// Ends any transaction, and gives the connection back if it is fit for another.
    pub(crate) async fn roll_back(mut self) -> Option<Connection> {
        if self.is_unfit {
            return None;
        }
        if std::mem::take(&mut self.in_transaction) { self.send_rollback().await } else { Some(self) }
    }

    async fn send_rollback(mut self) -> Option<Connection> {
        self.allow(ROLLBACK_TIMEOUT);
        self.is_unfit = self.execute("ROLLBACK", &[]).await.is_err();
        (!self.is_unfit).then_some(self)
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
        self.is_unfit = true;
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
        self.is_unfit = match &answer {
            Ok(_) => false,
            Err(sqlx::Error::Database(error)) => error.code().as_deref() == Some(READ_ONLY_TRANSACTION),
            Err(_) => true,
        };
        self.round_trip = self.round_trip.min(sent.elapsed());
        Ok(answer?)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        match self.link.take() {
            Some(Link::Sqlite(link)) if self.is_unfit => drop(link.detach()),
            Some(Link::Postgres(link)) if self.is_unfit => drop(link.detach()),
            Some(link) if self.in_transaction => {
                let connection =
                    Connection { link: Some(link), is_unfit: true, in_transaction: false, ..*self };
                tokio::spawn(connection.send_rollback());
            }
            _ => {}
        }
    }
}
