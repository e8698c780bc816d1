//! The handle of the console, and its audit log.

use crate::database::Pools;
use crate::database::Value::{Int, MaybeText, Text};
use crate::error::StoreError;
use crate::paging::{Page, Slice};
use crate::stored::{name_of, named};
use brickpong_protocol::admin::{Action, AuditEntry};

/// Years of a busy operator's work.
const KEPT: i64 = 100_000;

/// Sanctions, the announcement, reports and the audit log. A request fails within 2 s if the database is silent.
#[derive(Clone)]
pub struct Ledger(pub(crate) Pools);

impl Ledger {
    /// Gives the entry its id.
    pub async fn log(&self, entry: AuditEntry) -> Result<AuditEntry, StoreError> {
        let connection = &mut self.0.editor().await?;
        let sql = "INSERT INTO audit_log (at_ms, action, target, reason, address) VALUES ($1, $2, $3, $4, $5)
                   RETURNING id";
        let AuditEntry { at_ms, action, target, reason, address, .. } = &entry;
        let values =
            [Int(*at_ms), Text(&name_of(action)), Text(target), Text(reason), MaybeText(address.as_deref())];
        let (id,): (i64,) = connection.fetch(sql, &values).await?.pop().unwrap_or_default();
        connection.execute("DELETE FROM audit_log WHERE id <= $1", &[Int(id - KEPT)]).await?;
        Ok(AuditEntry { id, ..entry })
    }

    pub async fn audit_log(&self, slice: Slice) -> Result<Page<AuditEntry>, StoreError> {
        let connection = &mut self.0.reader().await?;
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
}
