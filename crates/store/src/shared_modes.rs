//! The modes that players share, and their authors. Their contents and text are opaque here.

use crate::clock::now_ms;
use crate::contests::tournaments::wake_by_mode;
use crate::database::Value::{Int, MaybeInt, MaybeText, Text};
use crate::database::{Bulk, Connection, Lock, Pools};
use crate::error::StoreError;
use crate::paging::cursor;
use crate::source::Source;
use brickpong_protocol::PlayerId;
use brickpong_protocol::admin::{SharedModePage, SharedModeRow};
use brickpong_protocol::modes::OwnMode;

const MOST_FEATURED: i64 = 100;

const AUTHORS_SHOWN: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SharedMode {
    pub id: String,
    pub title: String,
    pub description: String,
    pub contents: String,
    /// The text of its earliest author who has not withdrawn it.
    pub source: String,
    /// Earliest first, and 20 at most.
    pub authors: Vec<PlayerId>,
    pub shared_at_ms: i64,
    pub featured: bool,
}

pub struct NewSharedMode<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub description: &'a str,
    pub contents: &'a str,
    pub source: &'a str,
    pub author: PlayerId,
    /// `None` for a local client.
    pub address: Option<Source>,
}

/// Each counts a mode once for each of its authors.
#[derive(Clone, Copy, Debug)]
pub struct ShareLimits {
    pub in_all: u32,
    pub per_address: u32,
    pub per_author: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShareRefusal {
    /// An operator has removed these contents.
    Removed,
    ServerFull,
    AddressFull,
    AuthorFull,
}

/// Every call asks the database, so all nodes agree at once.
#[derive(Clone)]
pub struct SharedModes(pub(crate) Pools);

impl SharedModes {
    /// Sharing a mode that the author has shared already changes nothing, and passes every limit.
    pub async fn add(
        &self,
        mode: &NewSharedMode<'_>,
        limits: ShareLimits,
    ) -> Result<Result<(), ShareRefusal>, StoreError> {
        let connection = &mut self.0.editor().await?;
        let author = mode.author.to_string();
        let (id, player, address) =
            (Text(mode.id), Text(&author), MaybeInt(mode.address.map(|source| source.0.into())));
        begin(connection).await?;
        let sql = "SELECT (SELECT count(*) FROM shared_modes WHERE id = $1 AND standing = 'removed'),
                          (SELECT count(*) FROM mode_authors WHERE mode_id = $1 AND player = $2),
                          count(*), count(*) FILTER (WHERE player = $2)
                   FROM mode_authors";
        let (removed, own, in_all, of_author): (i64, i64, i64, i64) =
            connection.fetch(sql, &[id, player]).await?.pop().unwrap_or_default();
        let sql =
            "SELECT address, count(*) FROM mode_authors WHERE address % 65536 = $1 % 65536 GROUP BY address";
        let neighbours = connection.fetch(sql, &[address]).await?;
        let of_address = mode.address.map_or(0, |source| source.load(&neighbours));
        let refusals = [
            (removed > 0, ShareRefusal::Removed),
            (of_author >= limits.per_author.into(), ShareRefusal::AuthorFull),
            (of_address >= limits.per_address, ShareRefusal::AddressFull),
            (in_all >= limits.in_all.into(), ShareRefusal::ServerFull),
        ];
        let refusal = refusals.into_iter().find(|(holds, _)| *holds && own == 0).map(|(_, refusal)| refusal);
        if own == 0 && refusal.is_none() {
            let sql = "INSERT INTO shared_modes (id, title, description, contents, standing)
                       VALUES ($1, $2, $3, $4, 'unlisted') ON CONFLICT DO NOTHING";
            connection
                .execute(sql, &[id, Text(mode.title), Text(mode.description), Text(mode.contents)])
                .await?;
            let sql = "INSERT INTO mode_authors (mode_id, player, address, shared_at_ms, source)
                       VALUES ($1, $2, $3, $4, $5)";
            connection.execute(sql, &[id, player, address, Int(now_ms()), Text(mode.source)]).await?;
        }
        connection.commit().await?;
        Ok(refusal.map_or(Ok(()), Err))
    }

    pub async fn exists(&self, id: &str) -> Result<bool, StoreError> {
        let connection = &mut self.0.reader().await?;
        let sql = "SELECT 1 FROM shared_modes WHERE id = $1 AND standing <> 'removed'";
        Ok(!connection.fetch::<()>(sql, &[Text(id)]).await?.is_empty())
    }

    pub async fn find(&self, id: &str) -> Result<Option<SharedMode>, StoreError> {
        let connection = &mut self.0.reader().await?;
        let sql = "SELECT title, description, contents, standing, source, shared_at_ms FROM shared_modes
                   JOIN mode_authors ON mode_id = id AND player =
                       (SELECT player FROM mode_authors WHERE mode_id = $1 ORDER BY shared_at_ms, player LIMIT 1)
                   WHERE id = $1";
        let row: Option<(String, String, String, String, String, i64)> =
            connection.fetch(sql, &[Text(id)]).await?.pop();
        let Some((title, description, contents, standing, source, shared_at_ms)) = row else {
            return Ok(None);
        };
        let sql = "SELECT player FROM mode_authors WHERE mode_id = $1 ORDER BY shared_at_ms, player LIMIT 20";
        let authors: Vec<(String,)> = connection.fetch(sql, &[Text(id)]).await?;
        let authors = authors.iter().map(|(player,)| player.parse().map_err(StoreError::unreadable));
        let (id, authors, featured) =
            (id.to_owned(), authors.collect::<Result<_, _>>()?, standing == "featured");
        Ok(Some(SharedMode { id, title, description, contents, source, authors, shared_at_ms, featured }))
    }

    /// The ids of the first 100 by title.
    pub async fn featured(&self) -> Result<Vec<String>, StoreError> {
        let connection = &mut self.0.reader().await?;
        let sql = "SELECT id FROM shared_modes WHERE standing = 'featured' ORDER BY title, id LIMIT $1";
        let rows: Vec<(String,)> = connection.fetch(sql, &[Int(MOST_FEATURED)]).await?;
        Ok(rows.into_iter().map(|(id,)| id).collect())
    }

    /// Those whose id or author is `term`, or whose title has it. With no term, all. SQLite folds only ASCII letters.
    pub async fn page(
        &self,
        term: &str,
        after: Option<&str>,
        limit: u32,
    ) -> Result<SharedModePage, StoreError> {
        let connection = &mut self.0.reader().await?;
        let (time, id) = cursor(after)?;
        let sql = "SELECT id, title, description, standing, first_ms FROM shared_modes
                   JOIN (SELECT mode_id, min(shared_at_ms) AS first_ms FROM mode_authors GROUP BY mode_id) AS firsts
                       ON mode_id = id
                   WHERE (first_ms, id) < ($1, $2) AND ($3 = '' OR id = lower($3)
                       OR replace(lower(title), lower($3), '') <> lower(title)
                       OR id IN (SELECT mode_id FROM mode_authors WHERE player = lower($3)))
                   ORDER BY first_ms DESC, id DESC LIMIT $4";
        let mut rows: Vec<(String, String, String, String, i64)> =
            connection.fetch(sql, &[Int(time), Text(id), Text(term), Int(i64::from(limit) + 1)]).await?;
        let has_more = rows.len() > limit as usize;
        rows.truncate(limit as usize);
        let next = rows.last().filter(|_| has_more).map(|(id, .., time)| format!("{time}.{id}"));
        let sql = "SELECT mode_id, player FROM mode_authors WHERE mode_id IN ({rows}) ORDER BY shared_at_ms, player";
        let lookup = Bulk::over(&rows).text(|(id, ..)| id).sql(sql);
        let authors: Vec<(String, String)> = connection.fetch_bulk(&lookup).await?;
        let modes = rows.into_iter().map(|(id, title, description, standing, shared_at_ms)| {
            let theirs =
                authors.iter().filter(|(mode, _)| *mode == id).filter_map(|(_, player)| player.parse().ok());
            let authors = theirs.take(AUTHORS_SHOWN).collect();
            SharedModeRow { id, title, description, authors, shared_at_ms, featured: standing == "featured" }
        });
        Ok(SharedModePage { modes: modes.collect(), next })
    }

    /// Newest first.
    pub async fn of_author(&self, author: PlayerId) -> Result<Vec<OwnMode>, StoreError> {
        let connection = &mut self.0.reader().await?;
        let sql =
            "SELECT id, title, description, shared_at_ms FROM mode_authors JOIN shared_modes ON id = mode_id
                   WHERE player = $1 ORDER BY shared_at_ms DESC, id";
        let rows: Vec<(String, String, String, i64)> =
            connection.fetch(sql, &[Text(&author.to_string())]).await?;
        let own = |(id, title, description, at): (_, _, _, i64)| OwnMode {
            id,
            title,
            description,
            shared_at_ms: at as u64,
        };
        Ok(rows.into_iter().map(own).collect())
    }

    /// Returns whether they had shared it. The mode goes with its last author.
    pub async fn withdraw(&self, id: &str, author: PlayerId) -> Result<bool, StoreError> {
        // A made-up key costs no write.
        let is_theirs = self.of_author(author).await?.iter().any(|own| own.id == id);
        Ok(is_theirs && withdraw(&mut self.0.editor().await?, &author.to_string(), Some(id)).await?)
    }

    /// Withdraws all of a player's modes, and returns whether they had any.
    pub(crate) async fn forget(&self, author: PlayerId) -> Result<bool, StoreError> {
        Ok(!self.of_author(author).await?.is_empty()
            && withdraw(&mut self.0.editor().await?, &author.to_string(), None).await?)
    }

    /// Removes it for all its authors, and refuses its contents from then on. Its tournaments end, and every node
    /// learns of it with the bans. Returns whether it was there.
    pub async fn remove(&self, id: &str) -> Result<bool, StoreError> {
        let connection = &mut self.0.editor().await?;
        begin(connection).await?;
        let sql = "UPDATE shared_modes SET standing = 'removed', title = '', description = '', contents = ''
                   WHERE id = $1 AND standing <> 'removed' RETURNING 1";
        let removed = connection.fetch::<()>(sql, &[Text(id)]).await?;
        connection.execute("DELETE FROM mode_authors WHERE mode_id = $1", &[Text(id)]).await?;
        connection.execute("UPDATE moderation SET revision = revision + 1", &[]).await?;
        wake_by_mode(connection, id).await?;
        connection.commit().await?;
        Ok(!removed.is_empty())
    }

    /// Returns whether there is such a mode.
    pub async fn set_featured(&self, id: &str, featured: bool) -> Result<bool, StoreError> {
        let connection = &mut self.0.editor().await?;
        let sql = "UPDATE shared_modes SET standing = $2 WHERE id = $1 AND standing <> 'removed' RETURNING 1";
        let standing = if featured { "featured" } else { "unlisted" };
        Ok(!connection.fetch::<()>(sql, &[Text(id), Text(standing)]).await?.is_empty())
    }
}

/// Every change to the authors holds one lock, so that counts and last authors are exact.
async fn begin(connection: &mut Connection) -> Result<(), StoreError> {
    connection.begin().await?;
    connection.lock(Lock::SharedModes).await
}

/// Takes the player from one mode's authors, or with no id from all. Returns whether they were among any.
async fn withdraw(connection: &mut Connection, player: &str, id: Option<&str>) -> Result<bool, StoreError> {
    let values = [Text(player), MaybeText(id)];
    begin(connection).await?;
    let sql = "DELETE FROM shared_modes
               WHERE id IN (SELECT mode_id FROM mode_authors WHERE player = $1 AND mode_id = coalesce($2, mode_id))
               AND NOT EXISTS (SELECT 1 FROM mode_authors WHERE mode_id = id AND player <> $1) RETURNING 1";
    let gone = connection.fetch::<()>(sql, &values).await?;
    let sql = "DELETE FROM mode_authors WHERE player = $1 AND mode_id = coalesce($2, mode_id) RETURNING 1";
    let left_to_others = connection.fetch::<()>(sql, &values).await?;
    connection.commit().await?;
    Ok(!gone.is_empty() || !left_to_others.is_empty())
}
