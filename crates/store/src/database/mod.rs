//! Opening a database, and all that differs between SQLite and PostgreSQL below the statements.

mod backup;
mod backup_folder;
mod connection;
mod open;
mod parameters;
mod pool;
mod postgres;
mod postgres_url;
mod restore;
mod schema;
mod sqlite;
mod sqlite_file;
mod target;

pub use backup::{Contents, back_up};
pub use backup_folder::{BackupOptions, BackupStatus};
pub(crate) use connection::{Connection, Lock, Row};
pub(crate) use open::Database;
pub(crate) use parameters::{Bulk, Value, without_nul};
pub(crate) use pool::{Pool, Pools, REQUEST_TIMEOUT};
pub(crate) use postgres::own_address;
pub use restore::{Restored, restore};
pub(crate) use schema::postgres_tables;
pub use sqlite_file::is_served;
