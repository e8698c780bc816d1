//! Which node owns which room, on PostgreSQL.

use super::nodes::{Node, STEADY_GAP_MS};
use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::room::{Lease, ORPHANS_CHANNEL, SavedRoom};
use crate::saving;
use crate::status::WriterStatus;
use crate::stored::ListingV1;
use brickpong_protocol::RoomCode;
use sqlx::PgPool;
use sqlx::postgres::{PgListener, PgPoolOptions};
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep};

/// Orphans beyond this node's fair share are left this long for the other nodes.
const LEFT_FOR_OTHERS: Duration = Duration::from_millis(60);
/// The first rooms run again while the rest are loaded.
const ADOPTED_AT_ONCE: usize = 64;
const RECONNECT: Duration = Duration::from_secs(1);

/// A new room that asks for its code.
pub(crate) struct NewRoom {
    pub(crate) code: RoomCode,
    pub(crate) setup: Vec<u8>,
    pub(crate) listing: Option<ListingV1>,
}

pub(crate) async fn owned_by(connection: &mut Connection, node: i64) -> Result<HashSet<Lease>, StoreError> {
    leases(connection.fetch("SELECT code, epoch FROM rooms WHERE owner = $1", &[Int(node)]).await?)
}

/// Returns the leases granted. A code that is taken gets none.
pub(crate) async fn claim(
    connection: &mut Connection,
    node: &Node,
    new_rooms: Vec<&NewRoom>,
) -> Result<HashSet<Lease>, StoreError> {
    let rows = new_rooms.into_iter().map(|room| {
        let listing = room.listing.as_ref();
        (room, listing.and_then(ListingV1::listed_json), listing.and_then(ListingV1::vacancy))
    });
    let claims = Bulk::over(rows)
        .text(|(room, ..)| room.code.as_str())
        .int(|_| 1)
        .int(|_| node.id)
        .maybe_text(|(_, json, _)| json.as_deref())
        .maybe_text(|(.., vacancy)| vacancy.as_deref())
        .bytes(|(room, ..)| &room.setup)
        .sql(
            "INSERT INTO rooms (code, epoch, owner, listing, vacancy, setup) {rows}
             ON CONFLICT DO NOTHING RETURNING code, epoch",
        );
    leases(connection.fetch_bulk(&claims).await?)
}

pub(crate) async fn disown(connection: &mut Connection, leases: HashSet<Lease>) -> Result<(), StoreError> {
    if leases.is_empty() {
        return Ok(());
    }
    connection.execute("SELECT pg_notify($1, '')", &[Text(ORPHANS_CHANNEL)]).await?;
    let sql = "UPDATE rooms SET owner = NULL WHERE code IN ({rows})";
    let disowned = Bulk::over(leases).text(|lease| lease.code.as_str()).sql(sql);
    connection.fetch_bulk::<()>(&disowned).await.map(drop)
}

/// How many rooms each live node would run if the orphans were spread evenly.
async fn fair_share(connection: &mut Connection, node: &Node) -> Result<usize, StoreError> {
    let sql =
        "SELECT ceil((sum(rooms) + (SELECT count(*) FROM rooms WHERE owner IS NULL)) / count(*))::bigint
               FROM nodes WHERE id = $1 OR (NOT draining AND seen > now() - $2 * interval '1 ms')";
    let (share,): (i64,) =
        connection.fetch(sql, &[Int(node.id), Int(STEADY_GAP_MS)]).await?.pop().unwrap_or_default();
    Ok(share as usize)
}

/// Takes rooms that have no owner. It counts them in the node's row, for the next node to work out its share.
/// One that this node could not read is taken again only when no other is left to try, so that it is set aside.
async fn adopt(connection: &mut Connection, node: &Node, most: usize) -> Result<Vec<SavedRoom>, StoreError> {
    let sql =
        "WITH others AS (SELECT id FROM nodes WHERE NOT draining AND seen > now() - $3 * interval '1 ms'),
                    orphans AS (SELECT code FROM rooms WHERE owner IS NULL AND ($1 <> ALL (unreadable_to)
                                    OR NOT EXISTS (SELECT FROM others WHERE id <> ALL (unreadable_to)))
                                LIMIT $2 FOR UPDATE SKIP LOCKED),
                    counted AS (UPDATE nodes SET rooms = rooms + (SELECT count(*) FROM orphans) WHERE id = $1)
               UPDATE rooms SET owner = $1, epoch = epoch + 1 FROM orphans WHERE rooms.code = orphans.code
               RETURNING rooms.code, epoch, setup";
    let taken = connection.fetch(sql, &[Int(node.id), Int(most as i64), Int(STEADY_GAP_MS)]).await?;
    saving::load(connection, taken).await
}

/// Frees a room that its owner cannot read. Returns whether some live node has yet to try.
pub(crate) async fn leave_to_others(connection: &mut Connection, lease: Lease) -> Result<bool, StoreError> {
    let sql = "UPDATE rooms SET owner = NULL, unreadable_to = array_append(array_remove(unreadable_to, owner), owner)
               WHERE code = $1 AND epoch = $2 AND owner IS NOT NULL
               RETURNING EXISTS (SELECT FROM nodes WHERE id <> ALL (unreadable_to)
                                 AND NOT draining AND seen > now() - $3 * interval '1 ms')";
    let values = [Text(lease.code.as_str()), Int(lease.epoch as i64), Int(STEADY_GAP_MS)];
    let is_tried_by_all = connection.fetch::<(bool,)>(sql, &values).await? == [(false,)];
    connection.execute("SELECT pg_notify($1, '')", &[Text(ORPHANS_CHANNEL)]).await?;
    Ok(!is_tried_by_all)
}

fn leases(rows: Vec<(String, i64)>) -> Result<HashSet<Lease>, StoreError> {
    rows.iter().map(|(code, epoch)| saving::lease(code, *epoch)).collect()
}

/// Takes on this node's share of the rooms that have no owner.
#[derive(Default)]
pub(crate) struct Adopter {
    /// Since when this node has had its share, while some room still had no owner.
    has_share_since: Option<Instant>,
}

impl Adopter {
    /// For a node that has `owned` rooms. Also returns how soon to look again.
    pub(crate) async fn adopt(
        &mut self,
        connection: &mut Connection,
        node: &Node,
        owned: usize,
    ) -> Result<(Vec<SavedRoom>, Duration), StoreError> {
        let most = if self.has_share_since.is_some_and(|since| since.elapsed() >= LEFT_FOR_OTHERS) {
            ADOPTED_AT_ONCE
        } else {
            fair_share(connection, node).await?.saturating_sub(owned).min(ADOPTED_AT_ONCE)
        };
        let adopted = adopt(connection, node, most).await?;
        if adopted.len() == ADOPTED_AT_ONCE {
            return Ok((adopted, Duration::ZERO));
        }
        self.has_share_since.get_or_insert_with(Instant::now);
        Ok((adopted, LEFT_FOR_OTHERS))
    }

    /// Call it when there is nothing to adopt.
    pub(crate) fn reset(&mut self) {
        self.has_share_since = None;
    }
}

/// Wakes the writer when another node gives rooms up. If a notification is missed, the next heartbeat finds them.
/// It starts afresh whenever the writer has lost the database, and so follows the writer to a new primary.
pub(crate) async fn listen_for_orphans(
    writer: PgPool,
    mut status: watch::Receiver<WriterStatus>,
    wake: Arc<Notify>,
) {
    loop {
        tokio::select! {
            _ = listen(&writer, &wake) => {}
            _ = status.wait_for(|status| status.disconnected) => {}
        }
        sleep(RECONNECT).await;
    }
}

async fn listen(writer: &PgPool, wake: &Notify) -> sqlx::Result<()> {
    // A pool of its own, so that a connection which has gone silent keeps nobody waiting.
    let pool = PgPoolOptions::new().max_connections(1).connect_lazy_with((*writer.connect_options()).clone());
    let mut listener = PgListener::connect_with(&pool).await?;
    listener.listen(ORPHANS_CHANNEL).await?;
    loop {
        listener.recv().await?;
        wake.notify_one();
    }
}
