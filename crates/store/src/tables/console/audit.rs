//! The audit log.

use super::paging::{Page, Slice};
use crate::database::Connection;
use crate::database::Value::{Int, MaybeText, Text};
use crate::error::StoreError;
use crate::stored::{name_of, named};
use brickpong_protocol::admin::{Action, AuditEntry};

/// Years of a busy operator's work.
const KEPT: i64 = 100_000;

/// Gives the entry its id.
pub(crate) async fn add(connection: &mut Connection, entry: AuditEntry) -> Result<AuditEntry, StoreError> {
    let sql = "INSERT INTO audit_log (at_ms, action, target, reason, address) VALUES ($1, $2, $3, $4, $5)
               RETURNING id";
    let AuditEntry { at_ms, action, target, reason, address, .. } = &entry;
    let values =
        [Int(*at_ms), Text(&name_of(action)), Text(target), Text(reason), MaybeText(address.as_deref())];
    let (id,): (i64,) = connection.fetch(sql, &values).await?.pop().unwrap_or_default();
    connection.execute("DELETE FROM audit_log WHERE id <= $1", &[Int(id - KEPT)]).await?;
    Ok(AuditEntry { id, ..entry })
}

pub(crate) async fn page(connection: &mut Connection, slice: Slice) -> Result<Page<AuditEntry>, StoreError> {
    let sql = "SELECT id, at_ms, action, target, reason, address FROM audit_log WHERE id < $1
               ORDER BY id DESC LIMIT $2";
    let rows: Vec<(i64, i64, String, String, String, Option<String>)> =
        connection.fetch(sql, &[Int(slice.below), Int(slice.rows())]).await?;
    let entries = rows.into_iter().map(|(id, at_ms, action, target, reason, address)| {
        let action = named(&action).unwrap_or(Action::Unknown);
        AuditEntry { id, at_ms, action, target, reason, address }
    });
    Ok(slice.page(entries.collect(), |entry| entry.id))
}
