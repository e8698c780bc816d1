//! Tournaments and their entrants.

use crate::database::Value::{Bytes, Int, MaybeInt, MaybeText, Text};
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::saved_tournament::{NamedPlayer, OpenTournaments, SavedTournament, TournamentSetup};
use crate::source::Source;
use crate::stored::tournament;
use brickpong_contest::tournament::{Phase, Tournament};
use brickpong_protocol::RoomCode;
use std::collections::HashMap;

/// One that is not started in this time is deleted.
const ENTRY_MS: i64 = 7 * 24 * 60 * 60 * 1000;
const KEPT_FINISHED: i64 = 10_000;
/// Past this many, an address's own are the first to go.
const SHARE: i64 = KEPT_FINISHED / 10;

type Row = (i64, Option<i64>, i64, Vec<u8>, Option<String>, i64, String, String, String);

pub(crate) async fn count_open(
    connection: &mut Connection,
    source: Option<Source>,
) -> Result<OpenTournaments, StoreError> {
    let sql = "SELECT coalesce(source, -1), count(*) FROM tournaments WHERE phase IN ('entry', 'running') GROUP BY 1";
    let held: Vec<(i64, i64)> = connection.fetch(sql, &[]).await?;
    let in_all = held.iter().map(|(_, count)| *count as u32).sum();
    Ok(OpenTournaments { in_all, of_source: source.map_or(0, |source| source.load(&held)) })
}

pub(crate) async fn add(
    connection: &mut Connection,
    setup: &TournamentSetup,
    state: &Tournament,
) -> Result<(), StoreError> {
    let sql = "INSERT INTO tournaments
               (code, revision, phase, source, created_at_ms, host_key_hash, name, no_show_seconds, mode, mode_contents, state)
               VALUES ($1, 1, 'entry', $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING RETURNING code";
    let values = [
        Text(setup.code.as_str()),
        MaybeInt(setup.source.map(|source| source.0.into())),
        Int(setup.created_at_ms),
        Bytes(&setup.host_key_hash),
        MaybeText(setup.name.as_deref()),
        Int(setup.no_show_seconds.into()),
        Text(&setup.mode),
        Text(&setup.mode_contents),
        Text(&tournament::to_json(state)),
    ];
    connection.fetch::<()>(sql, &values).await?.pop().ok_or(StoreError::CodeTaken)
}

/// Raises its revision, which locks its row until the transaction ends.
pub(crate) async fn lock(connection: &mut Connection, code: RoomCode) -> Result<(), StoreError> {
    connection
        .execute("UPDATE tournaments SET revision = revision + 1 WHERE code = $1", &[Text(code.as_str())])
        .await
}

pub(crate) async fn load(
    connection: &mut Connection,
    code: RoomCode,
) -> Result<Option<SavedTournament>, StoreError> {
    let sql = "SELECT revision, source, created_at_ms, host_key_hash, name, no_show_seconds, mode, mode_contents, state
               FROM tournaments WHERE code = $1";
    let Some(row) = connection.fetch::<Row>(sql, &[Text(code.as_str())]).await?.pop() else {
        return Ok(None);
    };
    let (revision, source, created_at_ms, host_key_hash, name, no_show_seconds, mode, mode_contents, state) =
        row;
    let (source, no_show_seconds) = (source.map(|hash| Source(hash as u32)), no_show_seconds as u32);
    let setup = TournamentSetup {
        code,
        name,
        mode,
        mode_contents,
        no_show_seconds,
        host_key_hash,
        source,
        created_at_ms,
    };
    let state = tournament::read(&state)?;

    // Without the lock, more may have entered since the state was read.
    let sql = "SELECT player, name FROM entrants WHERE tournament = $1 ORDER BY number LIMIT $2";
    let rows: Vec<(String, String)> =
        connection.fetch(sql, &[Text(code.as_str()), Int(state.entrants().len() as i64)]).await?;
    let entrants = rows.into_iter().map(|(player, name)| {
        Ok(NamedPlayer { player: player.parse().map_err(StoreError::unreadable)?, name })
    });
    let entrants = entrants.collect::<Result<Vec<_>, StoreError>>()?;
    Ok((entrants.len() == state.entrants().len()).then_some(SavedTournament {
        setup,
        revision,
        state,
        entrants,
    }))
}

/// `stored` are the entrants as they were loaded.
pub(crate) async fn save(
    connection: &mut Connection,
    saved: &SavedTournament,
    stored: &[NamedPlayer],
) -> Result<(), StoreError> {
    let (code, state) = (saved.setup.code.as_str(), &saved.state);
    let phase = match state.phase() {
        Phase::Entry => "entry",
        Phase::Running => "running",
        Phase::Finished => "finished",
    };
    let sql = "UPDATE tournaments SET phase = $2, due_at_ms = $3, state = $4 WHERE code = $1";
    let values = [Text(code), Text(phase), MaybeInt(state.deadline()), Text(&tournament::to_json(state))];
    connection.execute(sql, &values).await?;
    let changed =
        saved.entrants.iter().enumerate().filter(|&(number, entrant)| stored.get(number) != Some(entrant));
    let entrants = Bulk::over(
        changed.map(|(number, entrant)| (code, number as i64, entrant.player.to_string(), &entrant.name)),
    )
    .text(|(code, ..)| code)
    .int(|(_, number, ..)| *number)
    .text(|(.., player, _)| player)
    .text(|(.., name)| name)
    .sql(
        "INSERT INTO entrants (tournament, number, player, name) {rows}
             ON CONFLICT (tournament, number) DO UPDATE SET name = excluded.name",
    );
    connection.fetch_bulk::<()>(&entrants).await.map(drop)
}

/// A code that no tournament has is left out.
pub(crate) async fn revisions(
    connection: &mut Connection,
    codes: &[RoomCode],
) -> Result<HashMap<RoomCode, i64>, StoreError> {
    let sql = "SELECT code, revision FROM tournaments WHERE code IN ({rows})";
    let rows: Vec<(String, i64)> =
        connection.fetch_bulk(&Bulk::over(codes).text(|code| code.as_str()).sql(sql)).await?;
    Ok(rows.into_iter().filter_map(|(code, revision)| Some((code.parse().ok()?, revision))).collect())
}

pub(crate) async fn retire(connection: &mut Connection, now_ms: i64) -> Result<(), StoreError> {
    let sql = "DELETE FROM tournaments WHERE phase = 'entry' AND created_at_ms < $1";
    connection.execute(sql, &[Int(now_ms - ENTRY_MS)]).await?;
    let sql = "SELECT count(*) FROM tournaments WHERE phase = 'finished'";
    let (finished,): (i64,) = connection.fetch(sql, &[]).await?.pop().unwrap_or_default();
    if finished <= KEPT_FINISHED {
        return Ok(());
    }
    let sql = "DELETE FROM tournaments WHERE code IN (SELECT code FROM
                   (SELECT code, created_at_ms, source,
                           row_number() OVER (PARTITION BY source % 65536 ORDER BY created_at_ms DESC) AS nth
                    FROM tournaments WHERE phase = 'finished') AS finished
               ORDER BY (source IS NOT NULL AND nth > $1) DESC, created_at_ms LIMIT $2)";
    connection.execute(sql, &[Int(SHARE), Int(finished - KEPT_FINISHED)]).await
}
