//! The nodes of a cluster, and the rooms of those that cannot be asked. On PostgreSQL.

use super::handle::Cluster;
use super::nodes::LINK_VERSION;
use crate::database::REQUEST_TIMEOUT;
use crate::database::Value::{Int, MaybeText, Text};
use crate::error::StoreError;
use crate::room::SavedRoom;
use crate::saving;
use brickpong_protocol::RoomCode;

/// A node, as the database has it.
#[derive(Clone, Debug)]
pub struct Member {
    pub id: i64,
    pub address: String,
    pub rooms: i64,
    /// It is not draining, and is of this version, so it can run this node's rooms.
    pub takes_rooms: bool,
}

/// Which rooms to read, in order of code.
#[derive(Default)]
pub struct StoredRoomFilter<'a> {
    /// The ids of the nodes whose rooms are left out.
    pub except: &'a [i64],
    pub node: Option<&'a str>,
    /// A part of the code, in capitals.
    pub code: &'a str,
    pub after: Option<RoomCode>,
    pub limit: u32,
}

impl Cluster {
    /// In order of address. Of a node that was started again, only the new process counts.
    pub async fn members(&self) -> Result<Vec<Member>, StoreError> {
        let connection = &mut self.pool.connect(REQUEST_TIMEOUT).await?;
        let sql = "SELECT DISTINCT ON (address) id, address, rooms, NOT draining AND link_version = $1
                   FROM nodes ORDER BY address, seen DESC";
        let rows = connection.fetch(sql, &[Int(LINK_VERSION)]).await?;
        let member = |(id, address, rooms, takes_rooms)| Member { id, address, rooms, takes_rooms };
        Ok(rows.into_iter().map(member).collect())
    }

    /// Rooms as of their last checkpoints, without their journals, each with its owner's address.
    pub async fn stored_rooms(
        &self,
        filter: StoredRoomFilter<'_>,
    ) -> Result<Vec<(Option<String>, SavedRoom)>, StoreError> {
        let connection = &mut self.pool.connect(REQUEST_TIMEOUT).await?;
        type Row = (Option<String>, String, i64, Vec<u8>, Option<Vec<u8>>);
        let sql = r#"SELECT address, code, epoch, setup, (SELECT state FROM checkpoints WHERE checkpoints.code = page.code)
                     FROM (SELECT address, code, epoch, setup FROM rooms LEFT JOIN nodes ON id = owner
                           WHERE (owner IS NULL OR owner <> ALL (string_to_array($1, ' ')::bigint[]))
                               AND ($2 IS NULL OR address = $2) AND strpos(code, $3) > 0 AND code COLLATE "C" > $4
                           ORDER BY code COLLATE "C" LIMIT $5) AS page"#;
        let except: Vec<_> = filter.except.iter().map(i64::to_string).collect();
        let (except, after) = (except.join(" "), filter.after.map(String::from).unwrap_or_default());
        let values = [
            Text(&except),
            MaybeText(filter.node),
            Text(filter.code),
            Text(&after),
            Int(filter.limit.into()),
        ];
        let rows: Vec<Row> = connection.fetch(sql, &values).await?;
        let room = |(node, code, epoch, setup, state): Row| {
            let (lease, state) = (saving::lease(&code, epoch)?, state.unwrap_or_default());
            Ok((node, SavedRoom { lease, setup, state, journal: Vec::new() }))
        };
        rows.into_iter().map(room).collect()
    }

    /// Deletes a room behind its owner's back, which then finds it lost. Returns whether there was one.
    pub async fn delete_room(&self, code: RoomCode) -> Result<bool, StoreError> {
        let connection = &mut self.pool.connect(REQUEST_TIMEOUT).await?;
        let code = [Text(code.as_str())];
        connection.begin().await?;
        // Each of the owner's transactions holds this row, so none can write for the room after it has gone.
        let sql = "SELECT FROM nodes WHERE id = (SELECT owner FROM rooms WHERE code = $1) FOR UPDATE";
        connection.execute(sql, &code).await?;
        let sql = "WITH journal AS (DELETE FROM journals WHERE code = $1), state AS (DELETE FROM checkpoints WHERE code = $1)
                   DELETE FROM rooms WHERE code = $1 RETURNING code";
        let was_stored = !connection.fetch::<()>(sql, &code).await?.is_empty();
        connection.commit().await.map(|()| was_stored)
    }
}
