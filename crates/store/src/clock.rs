//! Wall-clock time, as the tables of history hold it. Leases use the database's clock instead.

use std::time::SystemTime;

pub fn now_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}
