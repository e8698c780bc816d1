//! The handle for what operators have decided, and for what players have reported to them.

use crate::clock::now_ms;
use crate::database::{Connection, Pool, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::tables::console::audit;
use crate::tables::console::paging::{Page, Slice};
use crate::tables::console::reports::{self, Reporter, Topic};
use crate::tables::console::sanctions::{self, MOST_SANCTIONS, Sanction, SanctionKind, SavedAnnouncement};
use brickpong_protocol::admin::{AuditEntry, Report};

/// Sanctions, the announcement, reports and the audit log. A request fails within 2 s if the database is silent.
#[derive(Clone)]
pub struct Ledger {
    pub(super) readers: Pool,
    pub(super) editors: Pool,
}

/// All that a node holds in memory.
pub struct InForce {
    pub revision: i64,
    pub bans: Vec<Sanction>,
    pub name_locks: Vec<Sanction>,
    pub announcement: SavedAnnouncement,
}

impl Ledger {
    /// `None` if nothing has changed since the `known` revision, which costs one small query.
    pub async fn in_force(&self, known: Option<i64>) -> Result<Option<InForce>, StoreError> {
        let mut reader = self.reader().await?;
        // Read first, so that a change that comes in between is read again next time.
        let (revision, announcement) = sanctions::head(&mut reader).await?;
        if known == Some(revision) {
            return Ok(None);
        }
        let all = Slice { below: i64::MAX, limit: MOST_SANCTIONS };
        let (bans, _) = sanctions::page(&mut reader, SanctionKind::Ban, all, now_ms()).await?;
        let (name_locks, _) = sanctions::page(&mut reader, SanctionKind::NameLock, all, now_ms()).await?;
        Ok(Some(InForce { revision, bans, name_locks, announcement }))
    }

    /// It replaces any of the same player and subject that ends no later, and is given its id. `None` if there are too many.
    pub async fn impose(&self, kind: SanctionKind, new: Sanction) -> Result<Option<Sanction>, StoreError> {
        sanctions::add(&mut self.editor().await?, kind, new).await
    }

    pub async fn lift(&self, kind: SanctionKind, id: i64) -> Result<Option<Sanction>, StoreError> {
        sanctions::lift(&mut self.editor().await?, kind, id, now_ms()).await
    }

    pub async fn sanctions(&self, kind: SanctionKind, slice: Slice) -> Result<Page<Sanction>, StoreError> {
        sanctions::page(&mut self.reader().await?, kind, slice, now_ms()).await
    }

    pub async fn announce(&self, announcement: &SavedAnnouncement) -> Result<(), StoreError> {
        sanctions::announce(&mut self.editor().await?, announcement).await
    }

    /// False if the reporter has made too many today.
    pub async fn report(&self, topic: &Topic, by: &Reporter, note: &str) -> Result<bool, StoreError> {
        reports::add(&mut self.editor().await?, topic, by, note, now_ms()).await
    }

    pub async fn reports(&self, slice: Slice) -> Result<Page<Report>, StoreError> {
        reports::page(&mut self.reader().await?, slice, now_ms()).await
    }

    /// Gives the name or title that was reported.
    pub async fn dismiss(&self, report: i64) -> Result<Option<String>, StoreError> {
        reports::dismiss(&mut self.editor().await?, report).await
    }

    /// Every report of this shared mode.
    pub async fn dismiss_mode(&self, id: &str) -> Result<(), StoreError> {
        reports::dismiss_mode(&mut self.editor().await?, id).await
    }

    /// Gives the entry its id.
    pub async fn log(&self, entry: AuditEntry) -> Result<AuditEntry, StoreError> {
        audit::add(&mut self.editor().await?, entry).await
    }

    pub async fn audit_log(&self, slice: Slice) -> Result<Page<AuditEntry>, StoreError> {
        audit::page(&mut self.reader().await?, slice).await
    }

    async fn reader(&self) -> Result<Connection, StoreError> {
        self.readers.connect(REQUEST_TIMEOUT).await
    }

    async fn editor(&self) -> Result<Connection, StoreError> {
        self.editors.connect(REQUEST_TIMEOUT).await
    }
}
