//! Opening a database, and all that differs between SQLite and PostgreSQL below the statements.

mod backup;
mod bulk;
mod connection;
mod locked_file;
mod open;
mod pool;
mod postgres;
mod postgres_url;
mod schema;
mod sqlite;
mod value;

pub use backup::back_up;
pub(crate) use bulk::Bulk;
pub(crate) use connection::{Connection, Lock};
pub(crate) use open::Database;
pub(crate) use pool::{Pool, REQUEST_TIMEOUT};
pub(crate) use postgres::own_address;
pub(crate) use value::{Value, without_nul};
