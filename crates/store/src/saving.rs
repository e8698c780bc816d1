//! Writing a batch of results and changes to rooms, and loading rooms again.

use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::history::adding;
use crate::queue::{Batch, Change, apply_piece};
use crate::room::{Lease, SavedRoom};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A room's code, new epoch and setup.
pub(crate) type TakenRoom = (String, i64, Vec<u8>);

/// Call it in a transaction that has fenced the batch.
pub(crate) async fn save(connection: &mut Connection, batch: &Batch) -> Result<(), StoreError> {
    adding::add(connection, &batch.matches).await?;
    save_rooms(connection, &batch.rooms).await
}

/// It may run twice for the same changes, because a commit can succeed and its answer be lost.
pub(crate) async fn save_rooms(
    connection: &mut Connection,
    changes: &[(Lease, Arc<Change>)],
) -> Result<(), StoreError> {
    connection.execute_together(&statements(changes)).await
}

fn statements(changes: &[(Lease, Arc<Change>)]) -> [Bulk<'_>; 7] {
    let setups = changes.iter().filter_map(|(lease, change)| Some((lease, change.setup.as_deref()?)));
    let states = changes.iter().filter_map(|(lease, change)| Some((lease, change.state.as_deref()?)));
    let pieces = changes.iter().filter_map(|(lease, change)| Some((lease, change.journal.as_ref()?)));
    let closed = |sql| {
        let closed = changes.iter().filter(|(_, change)| change.closes);
        Bulk::over(closed).text(|(lease, _)| lease.code.as_str()).sql(sql)
    };
    [
        Bulk::over(setups)
            .text(|(lease, _)| lease.code.as_str())
            .int(|(lease, _)| lease.epoch as i64)
            .bytes(|(_, setup)| setup)
            .sql("INSERT INTO rooms (code, epoch, setup) {rows} ON CONFLICT (code) DO UPDATE SET setup = excluded.setup"),
        Bulk::over(states)
            .text(|(lease, _)| lease.code.as_str())
            .bytes(|(_, state)| state)
            .sql("INSERT INTO checkpoints (code, state) {rows} ON CONFLICT (code) DO UPDATE SET state = excluded.state"),
        Bulk::over(pieces.clone().filter(|(_, piece)| piece.cuts))
            .text(|(lease, _)| lease.code.as_str())
            .int(|(_, piece)| i64::from(piece.start))
            .sql(
                "WITH cuts (room, cut) AS ({rows}) DELETE FROM journals WHERE (code, start) IN
                 (SELECT code, start FROM cuts JOIN journals ON code = room AND start > cut)",
            ),
        Bulk::over(pieces)
            .text(|(lease, _)| lease.code.as_str())
            .int(|(_, piece)| i64::from(piece.start))
            .bytes(|(_, piece)| &piece.bytes)
            .sql(
                "INSERT INTO journals (code, start, bytes) {rows}
                 ON CONFLICT (code, start) DO UPDATE SET bytes = excluded.bytes",
            ),
        closed("DELETE FROM journals WHERE code IN ({rows})"),
        closed("DELETE FROM checkpoints WHERE code IN ({rows})"),
        closed("DELETE FROM rooms WHERE code IN ({rows})"),
    ]
}

/// Takes every room, as the only server on a SQLite file does when it starts.
pub(crate) async fn take_all(connection: &mut Connection) -> Result<Vec<SavedRoom>, StoreError> {
    let taken =
        connection.fetch("UPDATE rooms SET epoch = epoch + 1 RETURNING code, epoch, setup", &[]).await?;
    load(connection, taken).await
}

pub(crate) async fn load(
    connection: &mut Connection,
    taken: Vec<TakenRoom>,
) -> Result<Vec<SavedRoom>, StoreError> {
    let [states, pieces] = [
        "SELECT code, state FROM checkpoints WHERE code IN ({rows})",
        "SELECT code, start, bytes FROM journals WHERE code IN ({rows}) ORDER BY code, start",
    ]
    .map(|sql| Bulk::over(&taken).text(|(code, ..)| code).sql(sql));
    let mut states: BTreeMap<String, Vec<u8>> = connection.fetch_bulk(&states).await?.into_iter().collect();
    let pieces: Vec<(String, i64, Vec<u8>)> = connection.fetch_bulk(&pieces).await?;
    let mut journals: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    for (code, start, bytes) in pieces {
        apply_piece(journals.entry(code).or_default(), start as usize, &bytes);
    }
    let rooms = taken.into_iter().map(|(code, epoch, setup)| {
        Ok(SavedRoom {
            lease: lease(&code, epoch)?,
            setup,
            state: states.remove(&code).unwrap_or_default(),
            journal: journals.remove(&code).unwrap_or_default(),
        })
    });
    rooms.collect()
}

pub(crate) fn lease(code: &str, epoch: i64) -> Result<Lease, StoreError> {
    Ok(Lease { code: code.parse().map_err(StoreError::unreadable)?, epoch: epoch as u64 })
}
