//! One way to run a statement on either database.

use crate::StoreError;
use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, Postgres, SqlSafeStr, Sqlite};
use std::fmt::Write;

/// Rows go in runs whose lengths are powers of two up to this, so that few statements are ever prepared.
const LONGEST_RUN: usize = 64;

pub(crate) enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

/// A statement's parameter.
#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Bool(bool),
    Int(i64),
    Text(&'a str),
    MaybeText(Option<&'a str>),
    Bytes(&'a [u8]),
}

pub(crate) trait Row:
    for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{
}
impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

impl Connection {
    pub(crate) async fn execute(
        &mut self,
        sql: &'static str,
        values: &[Value<'_>],
    ) -> Result<(), StoreError> {
        self.fetch::<()>(sql, values).await.map(drop)
    }

    pub(crate) async fn fetch<T: Row>(
        &mut self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
    ) -> Result<Vec<T>, StoreError> {
        macro_rules! fetch_on {
            ($connection:expr) => {{
                let query = values.iter().fold(sqlx::query_as(sql), |query, value| match *value {
                    Value::Bool(flag) => query.bind(flag),
                    Value::Int(number) => query.bind(number),
                    Value::Text(text) => query.bind(without_nul(text)),
                    Value::MaybeText(text) => query.bind(text.map(without_nul)),
                    Value::Bytes(bytes) => query.bind(bytes),
                });
                query.fetch_all(&mut **$connection).await?
            }};
        }
        Ok(match self {
            Connection::Sqlite(connection) => fetch_on!(connection),
            Connection::Postgres(connection) => fetch_on!(connection),
        })
    }

    /// Runs `sql` with a `VALUES` list of `rows` in place of its `{rows}`. With no rows it does nothing.
    pub(crate) async fn execute_rows<const WIDTH: usize>(
        &mut self,
        sql: &'static str,
        rows: &[[Value<'_>; WIDTH]],
    ) -> Result<(), StoreError> {
        self.fetch_rows::<(), WIDTH>(sql, rows).await.map(drop)
    }

    pub(crate) async fn fetch_rows<T: Row, const WIDTH: usize>(
        &mut self,
        sql: &'static str,
        mut rows: &[[Value<'_>; WIDTH]],
    ) -> Result<Vec<T>, StoreError> {
        let mut fetched = Vec::new();
        while !rows.is_empty() {
            let (run, rest) = rows.split_at(LONGEST_RUN.min(1 << rows.len().ilog2()));
            let sql = sql.replace("{rows}", &self.placeholders(run.len(), WIDTH));
            fetched.extend(self.fetch(AssertSqlSafe(sql), run.as_flattened()).await?);
            rows = rest;
        }
        Ok(fetched)
    }

    fn placeholders(&self, rows: usize, width: usize) -> String {
        let mut list = String::from("VALUES (");
        for index in 0..rows * width {
            if index > 0 {
                list.push_str(if index % width == 0 { "),(" } else { "," });
            }
            match self {
                // SQLite finds a named parameter by a linear search.
                Connection::Sqlite(_) => list.push('?'),
                Connection::Postgres(_) => write!(list, "${}", index + 1).expect("a string grows"),
            }
        }
        list + ")"
    }

    pub(crate) async fn begin(&mut self) -> Result<(), StoreError> {
        let sql = match self {
            Connection::Sqlite(_) => "BEGIN IMMEDIATE",
            Connection::Postgres(_) => "BEGIN ISOLATION LEVEL READ COMMITTED",
        };
        self.execute(sql, &[]).await
    }

    pub(crate) async fn commit(&mut self) -> Result<(), StoreError> {
        self.execute("COMMIT", &[]).await
    }

    /// Closes a connection whose state is in doubt, which rolls its transaction back.
    pub(crate) fn discard(self) {
        match self {
            Connection::Sqlite(connection) => drop(connection.detach()),
            Connection::Postgres(connection) => drop(connection.detach()),
        }
    }
}

/// PostgreSQL refuses text that holds a NUL, and one refused row would hold up every write behind it.
fn without_nul(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}
