//! The statements that save and load rooms.

use crate::database::Connection;
use crate::database::Value::{Bytes, Int, Text};
use crate::ledger::Change;
use crate::{Lease, SavedRoom, StoreError, journal};
use std::collections::BTreeMap;

/// A room's code, new epoch and setup.
pub(crate) type TakenRoom = (String, i64, Vec<u8>);

pub(crate) async fn save(connection: &mut Connection, changes: &[(Lease, Change)]) -> Result<(), StoreError> {
    let (mut opened, mut states, mut cuts, mut pieces, mut closed) = (vec![], vec![], vec![], vec![], vec![]);
    for (lease, change) in changes {
        let code = Text(lease.code.as_str());
        if let Some(setup) = &change.setup {
            opened.push([code, Int(lease.epoch as i64), Bytes(setup)]);
        }
        if let Some(state) = &change.state {
            states.push([code, Bytes(state)]);
        }
        if let Some(piece) = &change.journal {
            let start = Int(piece.start.into());
            cuts.extend(piece.cuts.then_some([code, start]));
            pieces.push([code, start, Bytes(&piece.bytes)]);
        }
        closed.extend(change.closes.then_some([code]));
    }

    // Each statement may run twice, because a commit can succeed and its answer be lost.
    connection
        .execute_rows("INSERT INTO rooms (code, epoch, setup) {rows} ON CONFLICT DO NOTHING", &opened)
        .await?;
    let sql = "INSERT INTO checkpoints (code, state) {rows} ON CONFLICT (code) DO UPDATE SET state = excluded.state";
    connection.execute_rows(sql, &states).await?;
    for cut in &cuts {
        connection.execute("DELETE FROM journals WHERE code = $1 AND start >= $2", cut).await?;
    }
    let sql = "INSERT INTO journals (code, start, bytes) {rows}
               ON CONFLICT (code, start) DO UPDATE SET bytes = excluded.bytes";
    connection.execute_rows(sql, &pieces).await?;
    connection.execute_rows("DELETE FROM journals WHERE code IN ({rows})", &closed).await?;
    connection.execute_rows("DELETE FROM checkpoints WHERE code IN ({rows})", &closed).await?;
    connection.execute_rows("DELETE FROM rooms WHERE code IN ({rows})", &closed).await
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
    let codes: Vec<_> = taken.iter().map(|(code, ..)| [Text(code)]).collect();
    let sql = "SELECT code, state FROM checkpoints WHERE code IN ({rows})";
    let mut states: BTreeMap<String, Vec<u8>> =
        connection.fetch_rows(sql, &codes).await?.into_iter().collect();
    let sql = "SELECT code, start, bytes FROM journals WHERE code IN ({rows}) ORDER BY code, start";
    let pieces: Vec<(String, i64, Vec<u8>)> = connection.fetch_rows(sql, &codes).await?;
    let mut journals: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    for (code, start, bytes) in pieces {
        journal::apply(journals.entry(code).or_default(), start as usize, &bytes);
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
