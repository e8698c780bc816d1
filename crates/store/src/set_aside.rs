//! Rooms that a node cannot read, because they are damaged or a later version wrote them.
//!
//! Such a room is left to the other nodes. When no live node is left to try, it moves to a table of its own, so that
//! its players and its contest are no longer kept waiting for it. A server of another version tries it again.

use crate::clock::now_ms;
use crate::cluster::ownership;
use crate::database::Value::{Bytes, Int, Text};
use crate::database::{Connection, Pool, REQUEST_TIMEOUT, without_nul};
use crate::error::StoreError;
use crate::queue::{Change, Piece, WriteQueue};
use crate::room::Lease;
use crate::saving;
use brickpong_protocol::RoomCode;
use brickpong_protocol::admin::{SetAsideRoom, SetAsideRooms};
use parking_lot::Mutex;
use std::sync::Arc;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// A room that has been aside for this long is deleted at the next start.
const KEPT_MS: i64 = 30 * 24 * 3600 * 1000;
const MOST_LISTED: i64 = 100;

#[derive(Clone)]
pub struct UnreadableRooms {
    pub(crate) readers: Pool,
    pub(crate) editors: Pool,
    pub(crate) queue: Arc<Mutex<WriteQueue>>,
}

impl UnreadableRooms {
    /// Gives up a room that this node was handed to restore. Returns whether it has been set aside.
    pub async fn give_up(&self, lease: Lease, cause: &str) -> Result<bool, StoreError> {
        let mut connection = self.editors.connect(REQUEST_TIMEOUT).await?;
        connection.begin().await?;
        let is_left_to_others =
            connection.is_postgres() && ownership::leave_to_others(&mut connection, lease).await?;
        let is_set_aside = !is_left_to_others && set_aside(&mut connection, lease, cause).await?;
        connection.commit().await?;
        self.queue.lock().lose(lease);
        Ok(is_set_aside)
    }

    pub async fn is_set_aside(&self, code: RoomCode) -> Result<bool, StoreError> {
        let sql = "SELECT code FROM set_aside_rooms WHERE code = $1";
        let mut connection = self.readers.connect(REQUEST_TIMEOUT).await?;
        Ok(!connection.fetch::<(String,)>(sql, &[Text(code.as_str())]).await?.is_empty())
    }

    pub async fn list(&self) -> Result<SetAsideRooms, StoreError> {
        let sql = "SELECT code, cause, version, at_ms, booked, count(*) OVER () FROM set_aside_rooms
                   ORDER BY at_ms DESC, code LIMIT $1";
        let rows: Vec<(String, String, String, i64, bool, i64)> =
            self.readers.connect(REQUEST_TIMEOUT).await?.fetch(sql, &[Int(MOST_LISTED)]).await?;
        let total = rows.first().map_or(0, |&(.., total)| total);
        let room =
            |(code, cause, version, at_ms, booked, _)| SetAsideRoom { code, cause, version, at_ms, booked };
        Ok(SetAsideRooms { total, rooms: rows.into_iter().map(room).collect() })
    }

    /// As the store opens. A booked room stays aside, because its contest has gone on without it.
    pub(crate) async fn try_again(&self) -> Result<(), StoreError> {
        let mut connection = self.editors.connect(REQUEST_TIMEOUT).await?;
        if connection.fetch::<(String,)>("SELECT code FROM set_aside_rooms LIMIT 1", &[]).await?.is_empty() {
            return Ok(());
        }
        connection.begin().await?;
        connection
            .execute("DELETE FROM set_aside_rooms WHERE at_ms < $1", &[Int(now_ms() - KEPT_MS)])
            .await?;
        let sql = "DELETE FROM set_aside_rooms WHERE version <> $1 AND NOT booked AND code NOT IN (SELECT code FROM rooms)
                   RETURNING code, epoch, setup, state, journal";
        let mut changes = Vec::new();
        for (code, epoch, setup, state, bytes) in
            connection.fetch::<(String, _, _, _, _)>(sql, &[Text(VERSION)]).await?
        {
            let journal = Some(Piece { start: 0, bytes, cuts: false });
            let change = Change { setup: Some(setup), state: Some(state), journal, ..Change::default() };
            changes.push((saving::lease(&code, epoch)?, Arc::new(change)));
        }
        saving::save_rooms(&mut connection, &changes).await?;
        connection.commit().await
    }
}

/// Returns false if the room has closed or passed to another node meanwhile.
async fn set_aside(connection: &mut Connection, lease: Lease, cause: &str) -> Result<bool, StoreError> {
    let (code, epoch) = (Text(lease.code.as_str()), Int(lease.epoch as i64));
    let sql = "SELECT code, epoch, setup FROM rooms WHERE code = $1 AND epoch = $2";
    let found = connection.fetch(sql, &[code, epoch]).await?;
    let Some(room) = saving::load(connection, found).await?.pop() else { return Ok(false) };
    connection.execute("DELETE FROM set_aside_rooms WHERE code = $1", &[code]).await?;
    let sql =
        "INSERT INTO set_aside_rooms (code, epoch, setup, state, journal, booked, cause, version, at_ms)
               VALUES ($1, $2, $3, $4, $5, EXISTS (SELECT 1 FROM bookings WHERE room = $1), $6, $7, $8)";
    let (setup, state, journal, cause) =
        (Bytes(&room.setup), Bytes(&room.state), Bytes(&room.journal), without_nul(cause));
    connection
        .execute(sql, &[code, epoch, setup, state, journal, Text(&cause), Text(VERSION), Int(now_ms())])
        .await?;
    // Its players are not sent back to it, even before the referee has seen that the match is lost.
    let sql = "DELETE FROM booked_seats WHERE match_id IN (SELECT match_id FROM bookings WHERE room = $1)";
    connection.execute(sql, &[code]).await?;
    saving::save_rooms(connection, &[(lease, Arc::new(Change { closes: true, ..Change::default() }))])
        .await?;
    Ok(true)
}
