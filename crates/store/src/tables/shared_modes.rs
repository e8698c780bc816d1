//! Shared modes and their authors. Every change to the authors holds one lock, so that counts and last authors are exact.

use crate::database::Value::{Int, MaybeInt, MaybeText, Text};
use crate::database::{Connection, Lock};
use crate::error::StoreError;
use crate::shared_mode::{NewSharedMode, ShareLimits, ShareRefusal, SharedMode};
use brickpong_protocol::modes::OwnMode;

const MOST_FEATURED: i64 = 100;

async fn begin(connection: &mut Connection) -> Result<(), StoreError> {
    connection.begin().await?;
    connection.lock(Lock::SharedModes).await
}

pub(crate) async fn add(
    connection: &mut Connection,
    mode: &NewSharedMode<'_>,
    limits: ShareLimits,
    now_ms: i64,
) -> Result<Result<(), ShareRefusal>, StoreError> {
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
        connection.execute(sql, &[id, Text(mode.title), Text(mode.description), Text(mode.contents)]).await?;
        let sql = "INSERT INTO mode_authors (mode_id, player, address, shared_at_ms, source)
                   VALUES ($1, $2, $3, $4, $5)";
        connection.execute(sql, &[id, player, address, Int(now_ms), Text(mode.source)]).await?;
    }
    connection.commit().await?;
    Ok(refusal.map_or(Ok(()), Err))
}

pub(crate) async fn exists(connection: &mut Connection, id: &str) -> Result<bool, StoreError> {
    let sql = "SELECT 1 FROM shared_modes WHERE id = $1 AND standing <> 'removed'";
    Ok(!connection.fetch::<()>(sql, &[Text(id)]).await?.is_empty())
}

pub(crate) async fn find(connection: &mut Connection, id: &str) -> Result<Option<SharedMode>, StoreError> {
    let sql = "SELECT title, description, contents, standing, source, shared_at_ms FROM shared_modes
               JOIN mode_authors ON mode_id = id AND player =
                   (SELECT player FROM mode_authors WHERE mode_id = $1 ORDER BY shared_at_ms, player LIMIT 1)
               WHERE id = $1";
    let row: Option<(String, String, String, String, String, i64)> =
        connection.fetch(sql, &[Text(id)]).await?.pop();
    let Some((title, description, contents, standing, source, shared_at_ms)) = row else { return Ok(None) };
    let sql = "SELECT player FROM mode_authors WHERE mode_id = $1 ORDER BY shared_at_ms, player LIMIT 20";
    let authors: Vec<(String,)> = connection.fetch(sql, &[Text(id)]).await?;
    let authors = authors.iter().map(|(player,)| player.parse().map_err(StoreError::unreadable));
    let (id, authors, featured) = (id.to_owned(), authors.collect::<Result<_, _>>()?, standing == "featured");
    Ok(Some(SharedMode { id, title, description, contents, source, authors, shared_at_ms, featured }))
}

pub(crate) async fn featured(connection: &mut Connection) -> Result<Vec<String>, StoreError> {
    let sql = "SELECT id FROM shared_modes WHERE standing = 'featured' ORDER BY title, id LIMIT $1";
    let rows: Vec<(String,)> = connection.fetch(sql, &[Int(MOST_FEATURED)]).await?;
    Ok(rows.into_iter().map(|(id,)| id).collect())
}

pub(crate) async fn of_author(connection: &mut Connection, player: &str) -> Result<Vec<OwnMode>, StoreError> {
    let sql =
        "SELECT id, title, description, shared_at_ms FROM mode_authors JOIN shared_modes ON id = mode_id
               WHERE player = $1 ORDER BY shared_at_ms DESC, id";
    let rows: Vec<(String, String, String, i64)> = connection.fetch(sql, &[Text(player)]).await?;
    let own = |(id, title, description, at): (_, _, _, i64)| OwnMode {
        id,
        title,
        description,
        shared_at_ms: at as u64,
    };
    Ok(rows.into_iter().map(own).collect())
}

/// Takes the player from one mode's authors, or with no id from all. Returns whether they were among any.
pub(crate) async fn withdraw(
    connection: &mut Connection,
    player: &str,
    id: Option<&str>,
) -> Result<bool, StoreError> {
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

pub(crate) async fn remove(connection: &mut Connection, id: &str) -> Result<bool, StoreError> {
    begin(connection).await?;
    let sql = "UPDATE shared_modes SET standing = 'removed', title = '', description = '', contents = ''
               WHERE id = $1 AND standing <> 'removed' RETURNING 1";
    let removed = connection.fetch::<()>(sql, &[Text(id)]).await?;
    connection.execute("DELETE FROM mode_authors WHERE mode_id = $1", &[Text(id)]).await?;
    connection.commit().await?;
    Ok(!removed.is_empty())
}

pub(crate) async fn set_featured(
    connection: &mut Connection,
    id: &str,
    featured: bool,
) -> Result<bool, StoreError> {
    let sql = "UPDATE shared_modes SET standing = $2 WHERE id = $1 AND standing <> 'removed' RETURNING 1";
    let standing = if featured { "featured" } else { "unlisted" };
    Ok(!connection.fetch::<()>(sql, &[Text(id), Text(standing)]).await?.is_empty())
}
