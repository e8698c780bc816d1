//! Bans, name locks, removed modes and the announcement: what every node holds in memory.

use super::ledger::Ledger;
use crate::clock::now_ms;
use crate::contests::tournaments::wake_by_player;
use crate::database::Connection;
use crate::database::Value::{Int, MaybeInt, MaybeText, Text};
use crate::error::StoreError;
use crate::paging::{Page, Slice};
use brickpong_protocol::PlayerId;

/// Of each kind. Every node reads them all again at each change.
pub const MOST_SANCTIONS: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SanctionKind {
    Ban,
    NameLock,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sanction {
    pub id: i64,
    pub player: Option<PlayerId>,
    /// What the player was called when it was imposed.
    pub known_as: Option<String>,
    /// A ban's address, or a guest's name.
    pub subject: Option<String>,
    pub reason: String,
    pub created_at_ms: i64,
    pub expires_at_ms: Option<i64>,
}

/// The newest announcement. Its text is empty if there has been none, or it was withdrawn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedAnnouncement {
    pub text: String,
    pub at_ms: i64,
    pub until_ms: i64,
}

type Row = (i64, Option<String>, Option<String>, Option<String>, String, i64, Option<i64>);

impl SanctionKind {
    fn column(self) -> &'static str {
        match self {
            SanctionKind::Ban => "ban",
            SanctionKind::NameLock => "name",
        }
    }
}

fn sanction((id, player, known_as, subject, reason, created_at_ms, expires_at_ms): Row) -> Sanction {
    let player = player.and_then(|id| id.parse().ok());
    Sanction { id, player, known_as, subject, reason, created_at_ms, expires_at_ms }
}

/// All that a node holds in memory.
pub struct InForce {
    pub revision: i64,
    pub bans: Vec<Sanction>,
    pub name_locks: Vec<Sanction>,
    /// The ids of the shared modes that operators have removed.
    pub removed_modes: Vec<String>,
    pub announcement: SavedAnnouncement,
}

impl Ledger {
    /// `None` if nothing has changed since the `known` revision, which costs one small query.
    pub async fn in_force(&self, known: Option<i64>) -> Result<Option<InForce>, StoreError> {
        // Read first, so that a change that comes in between is read again next time.
        let (revision, announcement) = head(&mut self.0.reader().await?).await?;
        if known == Some(revision) {
            return Ok(None);
        }
        let bans = self.all_sanctions(SanctionKind::Ban).await?;
        let name_locks = self.all_sanctions(SanctionKind::NameLock).await?;
        let sql = "SELECT id FROM shared_modes WHERE standing = 'removed'";
        let removed: Vec<(String,)> = self.0.reader().await?.fetch(sql, &[]).await?;
        let removed_modes = removed.into_iter().map(|(id,)| id).collect();
        Ok(Some(InForce { revision, bans, name_locks, removed_modes, announcement }))
    }

    pub async fn all_sanctions(&self, kind: SanctionKind) -> Result<Vec<Sanction>, StoreError> {
        Ok(self.sanctions(kind, Slice { below: i64::MAX, limit: MOST_SANCTIONS }).await?.0)
    }

    /// It replaces any of the same player and subject that ends no later, and is given its id. `None` if there are too many.
    pub async fn impose(&self, kind: SanctionKind, new: Sanction) -> Result<Option<Sanction>, StoreError> {
        let connection = &mut self.0.editor().await?;
        begin_change(connection, new.created_at_ms).await?;
        let player = new.player.map(String::from);
        let values = [
            Text(kind.column()),
            MaybeText(player.as_deref()),
            MaybeText(new.subject.as_deref()),
            MaybeInt(new.expires_at_ms),
            Text(&new.reason),
            Int(new.created_at_ms),
            Int(MOST_SANCTIONS.into()),
            MaybeText(new.known_as.as_deref()),
        ];
        let sql = "DELETE FROM sanctions WHERE kind = $1 AND player IS NOT DISTINCT FROM $2
                       AND subject IS NOT DISTINCT FROM $3 AND ($4 IS NULL OR expires_at_ms <= $4)";
        connection.execute(sql, &values[..4]).await?;
        let sql =
            "INSERT INTO sanctions (kind, player, subject, expires_at_ms, reason, created_at_ms, known_as)
                   SELECT $1, $2, $3, $4, $5, $6, $8
                   WHERE (SELECT count(*) FROM sanctions WHERE kind = $1) < $7 RETURNING id";
        let added: Option<(i64,)> = connection.fetch(sql, &values).await?.pop();
        commit_change(connection, kind, new.player).await?;
        Ok(added.map(|(id,)| Sanction { id, ..new }))
    }

    pub async fn lift(&self, kind: SanctionKind, id: i64) -> Result<Option<Sanction>, StoreError> {
        let connection = &mut self.0.editor().await?;
        begin_change(connection, now_ms()).await?;
        let sql = "DELETE FROM sanctions WHERE kind = $1 AND id = $2
                   RETURNING id, player, known_as, subject, reason, created_at_ms, expires_at_ms";
        let lifted = connection.fetch(sql, &[Text(kind.column()), Int(id)]).await?.pop().map(sanction);
        commit_change(connection, kind, lifted.as_ref().and_then(|lifted| lifted.player)).await?;
        Ok(lifted)
    }

    /// Those that have not ended.
    pub async fn sanctions(&self, kind: SanctionKind, slice: Slice) -> Result<Page<Sanction>, StoreError> {
        let connection = &mut self.0.reader().await?;
        let sql = "SELECT id, player, known_as, subject, reason, created_at_ms, expires_at_ms FROM sanctions
                   WHERE kind = $1 AND id < $2 AND (expires_at_ms IS NULL OR expires_at_ms > $3) ORDER BY id DESC LIMIT $4";
        let values = [Text(kind.column()), Int(slice.below), Int(now_ms()), Int(slice.rows())];
        let rows: Vec<Row> = connection.fetch(sql, &values).await?;
        Ok(slice.page(rows.into_iter().map(sanction).collect(), |each| each.id))
    }

    pub async fn announce(&self, announcement: &SavedAnnouncement) -> Result<(), StoreError> {
        let connection = &mut self.0.editor().await?;
        // Its time is also its id, so two never have the same.
        let sql = "UPDATE moderation SET revision = revision + 1, announcement = $1, announced_until_ms = $3,
                       announced_at_ms = CASE WHEN announced_at_ms < $2 THEN $2 ELSE announced_at_ms + 1 END";
        connection
            .execute(sql, &[Text(&announcement.text), Int(announcement.at_ms), Int(announcement.until_ms)])
            .await
    }
}

/// Begins a transaction that no other change runs beside, and deletes what has ended.
async fn begin_change(connection: &mut Connection, now_ms: i64) -> Result<(), StoreError> {
    connection.begin().await?;
    connection.execute("UPDATE moderation SET revision = revision + 1", &[]).await?;
    connection.execute("DELETE FROM sanctions WHERE expires_at_ms <= $1", &[Int(now_ms)]).await
}

/// Tournaments read their entrants' bans themselves, and need only be woken.
async fn commit_change(
    connection: &mut Connection,
    kind: SanctionKind,
    player: Option<PlayerId>,
) -> Result<(), StoreError> {
    if let Some(player) = player.filter(|_| kind == SanctionKind::Ban) {
        wake_by_player(connection, &player.to_string()).await?;
    }
    connection.commit().await
}

/// The revision, and the announcement.
async fn head(connection: &mut Connection) -> Result<(i64, SavedAnnouncement), StoreError> {
    let sql = "SELECT revision, announcement, announced_at_ms, announced_until_ms FROM moderation";
    let (revision, text, at_ms, until_ms) = connection.fetch(sql, &[]).await?.pop().unwrap_or_default();
    Ok((revision, SavedAnnouncement { text, at_ms, until_ms }))
}
