//! Keeps those who change the same stored matches from deadlocking on PostgreSQL.

use crate::database::{Bulk, Connection};
use crate::error::StoreError;

/// Call it in a transaction, before changing these matches or their replay jobs. Everyone locks in the same order.
pub(super) async fn lock_matches<'a>(
    connection: &mut Connection,
    ids: impl Iterator<Item = &'a str>,
) -> Result<(), StoreError> {
    if connection.is_postgres() {
        let sql = "SELECT 1 FROM matches WHERE id IN ({rows}) ORDER BY id FOR NO KEY UPDATE";
        let locking = Bulk::over(ids).text(|id| id).sql(sql);
        connection.fetch_bulk::<()>(&locking).await?;
    }
    Ok(())
}
