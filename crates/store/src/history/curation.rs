//! What the console does to the history: it finds players, resets their names, and removes scores and matches.

use super::forgetting::MATCHES_AT_ONCE;
use super::reading::{Audience, History, lock_matches};
use super::{forgetting, scores};
use crate::database::Value::{Int, MaybeInt, Text};
use crate::database::{Bulk, Connection, Lock, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::stored::{NameHolder, OpponentsV1, RecordV1};
use brickpong_protocol::admin::FoundPlayer;
use brickpong_protocol::{PlayerId, Seat};
use std::collections::HashSet;

/// No index has guests, so only this many of the newest matches are searched for one.
const SEARCHED_FOR_A_GUEST: i64 = 50_000;
/// A player has a row for each mode.
const ROWS_FOUND: i64 = 2000;

impl History {
    /// Players whose id is `text`, or whose name has it. SQLite folds the case of ASCII letters only.
    pub async fn find_players(&self, text: &str, limit: u32) -> Result<Vec<FoundPlayer>, StoreError> {
        let connection = &mut self.reader_after_writes().await?;
        let sql = if text.parse::<PlayerId>().is_ok() {
            "SELECT player, name, program FROM totals WHERE player = lower($1) ORDER BY ended_at_ms DESC LIMIT $2"
        } else {
            "SELECT player, name, program FROM totals WHERE replace(lower(name), lower($1), '') <> lower(name)
             ORDER BY ended_at_ms DESC LIMIT $2"
        };
        let rows: Vec<(String, String, bool)> = connection.fetch(sql, &[Text(text), Int(ROWS_FOUND)]).await?;
        let mut seen = HashSet::new();
        let found = rows
            .into_iter()
            .filter_map(|(id, name, program)| Some(FoundPlayer { player: id.parse().ok()?, name, program }));
        Ok(found.filter(|found| seen.insert(found.player)).take(limit as usize).collect())
    }

    /// The name that others see a player by: in an open tournament, on their profile, or else in private.
    pub async fn shown_name(&self, player: PlayerId) -> Result<Option<String>, StoreError> {
        let entered = of_entrant(&mut self.reader_after_writes().await?, &player.to_string()).await?;
        if entered.is_some() {
            return Ok(entered);
        }
        match self.profile(player, Audience::Public).await?.name {
            None => Ok(self.profile(player, Audience::Owner).await?.name),
            public => Ok(public),
        }
    }

    /// Returns whether there was one.
    pub async fn remove_score(&self, id: &str, seat: Seat) -> Result<bool, StoreError> {
        drop(self.reader_after_writes().await?);
        let connection = &mut self.pools.editor().await?;
        connection.begin().await?;
        connection.lock(Lock::History).await?;
        let was_stored = remove_scores(connection, id, Some(seat)).await?;
        connection.commit().await.map(|()| was_stored)
    }

    /// With its replay and its scores. Returns whether anything of it was stored.
    pub async fn remove_match(&self, id: &str) -> Result<bool, StoreError> {
        drop(self.reader_after_writes().await?);
        let connection = &mut self.pools.editors.connect(2 * REQUEST_TIMEOUT).await?;
        connection.begin().await?;
        connection.lock(Lock::History).await?;
        let mut was_stored = remove_scores(connection, id, None).await?;
        for sql in [
            "DELETE FROM matches WHERE id = $1 RETURNING id",
            "DELETE FROM daily_scores WHERE match_id = $1 RETURNING match_id",
        ] {
            was_stored |= !connection.fetch::<()>(sql, &[Text(id)]).await?.is_empty();
        }
        connection.commit().await.map(|()| was_stored)
    }

    /// In all that is stored. After a failure, call it again.
    pub async fn reset_name(&self, holder: &NameHolder) -> Result<(), StoreError> {
        let mut reader = self.reader_after_writes().await?;
        reader.allow(2 * REQUEST_TIMEOUT);
        let ids = matches_of(&mut reader, holder).await?;
        drop(reader);
        for some in ids.chunks(MATCHES_AT_ONCE) {
            in_matches(&mut self.pools.editors.connect(2 * REQUEST_TIMEOUT).await?, holder, some).await?;
        }
        self.replay_jobs.notify_one();
        in_tables(&mut self.pools.editors.connect(2 * REQUEST_TIMEOUT).await?, holder).await
    }
}

/// Their name in the newest tournament that they are in, if it has not finished.
async fn of_entrant(connection: &mut Connection, player: &str) -> Result<Option<String>, StoreError> {
    let sql = "SELECT entrants.name FROM entrants JOIN tournaments ON code = tournament
               WHERE player = $1 AND phase <> 'finished' ORDER BY created_at_ms DESC LIMIT 1";
    Ok(connection.fetch(sql, &[Text(player)]).await?.pop().map(|(name,)| name))
}

/// The ids of the matches that may have the name.
async fn matches_of(connection: &mut Connection, holder: &NameHolder) -> Result<Vec<String>, StoreError> {
    let ids: Vec<(String,)> = match holder {
        NameHolder::Player(_) => {
            let sql = "SELECT match_id FROM player_matches WHERE player = $1";
            connection.fetch(sql, &[Text(&holder.text())]).await?
        }
        NameHolder::Guest(_) => {
            let sql =
                "SELECT id FROM (SELECT id, record FROM matches ORDER BY ended_at_ms DESC LIMIT $2) AS newest
                       WHERE replace(lower(record), lower($1), '') <> lower(record)";
            connection.fetch(sql, &[Text(&holder.as_json()), Int(SEARCHED_FOR_A_GUEST)]).await?
        }
    };
    Ok(ids.into_iter().map(|(id,)| id).collect())
}

/// One transaction. Their replays are then to be rewritten.
async fn in_matches(
    connection: &mut Connection,
    holder: &NameHolder,
    ids: &[String],
) -> Result<(), StoreError> {
    connection.begin().await?;
    connection.lock(Lock::History).await?;
    lock_matches(connection, ids.iter().map(String::as_str)).await?;
    let lookup = Bulk::over(ids).text(|id| id).sql("SELECT id, record FROM matches WHERE id IN ({rows})");
    let mut renamed = Vec::new();
    for (id, json) in connection.fetch_bulk::<(String, String)>(&lookup).await? {
        let mut record = RecordV1::read(&json)?;
        if record.reset_name(holder) {
            renamed.push((id, record.to_json()));
        }
    }
    connection.execute_together(&forgetting::rewrite(&renamed)).await?;
    connection.commit().await
}

/// In all that outlives a match. The reports of the name go.
async fn in_tables(connection: &mut Connection, holder: &NameHolder) -> Result<(), StoreError> {
    let (text, name) = (holder.text(), holder.imposed_name());
    connection.begin().await?;
    let (renames, dismissal): (&[_], _) = match holder {
        NameHolder::Player(_) => {
            // Their rows are locked first, as by every other change to a tournament.
            let sql = "UPDATE tournaments SET revision = revision + 1
                       WHERE code IN (SELECT tournament FROM entrants WHERE player = $1)";
            connection.execute(sql, &[Text(&text)]).await?;
            let renames = &[
                "UPDATE entrants SET name = $2 WHERE player = $1",
                "UPDATE tickets SET name = $2 WHERE player = $1",
                "UPDATE ratings SET name = $2 WHERE player = $1",
                "UPDATE daily_scores SET name = $2 WHERE player = $1",
                "UPDATE totals SET name = $2 WHERE player = $1",
                "UPDATE scores SET name = $2 WHERE player = $1",
            ];
            (renames, "DELETE FROM reports WHERE mode IS NULL AND player = $1")
        }
        NameHolder::Guest(_) => (
            &["UPDATE scores SET name = $2 WHERE player IS NULL AND lower(name) = lower($1)"],
            "DELETE FROM reports WHERE mode IS NULL AND player IS NULL AND lower(shown) = lower($1)",
        ),
    };
    connection.lock(Lock::History).await?;
    for sql in renames {
        connection.execute(sql, &[Text(&text), Text(&name)]).await?;
    }
    connection.execute(dismissal, &[Text(&text)]).await?;
    let reset = |opponents: OpponentsV1| opponents.with_name_reset(holder);
    scores::rewrite_opponents(connection, &holder.as_json(), reset).await?;
    connection.commit().await
}

/// A player's totals keep only their best score, so they have none until their next match.
async fn remove_scores(
    connection: &mut Connection,
    id: &str,
    seat: Option<Seat>,
) -> Result<bool, StoreError> {
    let sql = "DELETE FROM scores WHERE match_id = $1 AND ($2 IS NULL OR seat = $2) RETURNING player, coalesce(of_mode, mode), score";
    let seat = MaybeInt(seat.map(|seat| seat.index() as i64));
    let removed: Vec<(Option<String>, String, i64)> = connection.fetch(sql, &[Text(id), seat]).await?;
    for (player, mode, score) in &removed {
        let Some(player) = player else { continue };
        let sql = "UPDATE totals SET best_score = NULL WHERE player = $1 AND mode = $2 AND public AND best_score = $3";
        connection.execute(sql, &[Text(player), Text(mode), Int(*score)]).await?;
    }
    Ok(!removed.is_empty())
}
