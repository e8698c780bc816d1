//! Shared modes, as an operator looks through them.

use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::tables::history::cursor;
use brickpong_protocol::admin::{SharedModePage, SharedModeRow};

const AUTHORS_SHOWN: usize = 20;

/// Those whose id or author is `term`, or whose title has it. With no term, all. SQLite folds only ASCII letters.
pub(crate) async fn page(
    connection: &mut Connection,
    term: &str,
    after: Option<&str>,
    limit: u32,
) -> Result<SharedModePage, StoreError> {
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
    let sql =
        "SELECT mode_id, player FROM mode_authors WHERE mode_id IN ({rows}) ORDER BY shared_at_ms, player";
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
