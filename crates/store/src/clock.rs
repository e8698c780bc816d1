//! Wall-clock time, as the tables of history hold it. Leases use the database's clock, and contests their own.

use std::time::SystemTime;

pub const DAY_MS: i64 = 24 * 60 * 60 * 1000;

pub fn now_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}
