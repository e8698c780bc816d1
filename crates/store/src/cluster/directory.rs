//! Finding the rooms of other nodes, on PostgreSQL.

use super::handle::{Cluster, Question};
use super::nodes::{Node, STEADY_GAP_MS};
use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection, Lock, Pool, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::queue::Change;
use crate::room::{Lease, Location};
use crate::stored::ListingV1;
use brickpong_protocol::RoomCode;
use brickpong_protocol::api::RoomListing;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

const MOST_LISTED: i64 = 1000;

/// Where else quick play has a seat to fill. Until this is dropped no other node can search in the same
/// pool, so a room that is opened meanwhile is found by the next search.
pub struct Vacancies {
    /// The addresses of a few such nodes.
    pub nodes: Vec<String>,
    _search: Connection,
}

impl Cluster {
    /// `None` unless this node owns the room, or has just closed it.
    pub fn locate_here(&self, code: RoomCode) -> Option<Location> {
        let queue = self.queue.lock();
        queue.knows(code).then(|| if queue.is_open(code) { Location::Here } else { Location::Nowhere })
    }

    pub async fn locate(&self, code: RoomCode) -> Result<Location, StoreError> {
        if let Some(location) = self.locate_here(code) {
            return Ok(location);
        }
        let (reply, answer) = oneshot::channel();
        self.locator.send((code, reply)).ok();
        timeout(REQUEST_TIMEOUT, answer)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or_else(|| Err(StoreError::timed_out()))
    }

    /// Up to a thousand public rooms that this node does not run.
    pub async fn rooms_elsewhere(&self) -> Result<Vec<RoomListing>, StoreError> {
        let connection = &mut self.pool.connect(REQUEST_TIMEOUT).await?;
        let sql = "SELECT listing FROM rooms WHERE listing IS NOT NULL AND owner IS DISTINCT FROM $1
                   ORDER BY code LIMIT $2";
        let rows: Vec<(String,)> = connection.fetch(sql, &[Int(self.node.id), Int(MOST_LISTED)]).await?;
        Ok(rows.iter().filter_map(|(json,)| ListingV1::read(json)).collect())
    }

    pub async fn vacancies_elsewhere(&self, pool: &str) -> Result<Vacancies, StoreError> {
        let mut search = self.pool.connect(REQUEST_TIMEOUT).await?;
        search.begin().await?;
        search.execute("SET LOCAL lock_timeout = '1s'", &[]).await?;
        let lock = [Int(Lock::QuickPlay as i64), Text(pool)];
        search.execute("SELECT pg_advisory_xact_lock($1::int, hashtext($2))", &lock).await?;
        let sql = "SELECT DISTINCT address FROM rooms JOIN nodes ON id = owner
                   WHERE vacancy = $1 AND address <> $2 AND NOT draining AND seen > now() - $3 * interval '1 ms'
                   LIMIT 3";
        let nodes: Vec<(String,)> =
            search.fetch(sql, &[Text(pool), Text(&self.node.address), Int(STEADY_GAP_MS)]).await?;
        Ok(Vacancies { nodes: nodes.into_iter().map(|(address,)| address).collect(), _search: search })
    }
}

pub(crate) async fn relist(
    connection: &mut Connection,
    changes: &[(Lease, Arc<Change>)],
) -> Result<(), StoreError> {
    let listings = changes.iter().filter_map(|(lease, change)| {
        let listing = change.listing.as_ref()?.as_ref();
        Some((lease, listing.and_then(ListingV1::listed_json), listing.and_then(ListingV1::vacancy)))
    });
    let listings = Bulk::over(listings)
        .text(|(lease, ..)| lease.code.as_str())
        .maybe_text(|(_, json, _)| json.as_deref())
        .maybe_text(|(.., vacancy)| vacancy.as_deref())
        .sql(
            "UPDATE rooms SET listing = new.listing, vacancy = new.vacancy
             FROM ({rows}) AS new (code, listing, vacancy) WHERE rooms.code = new.code",
        );
    connection.fetch_bulk::<()>(&listings).await.map(drop)
}

/// Looks rooms up, many to a query. When a node goes, all its players ask at once, and again until their rooms
/// have moved; a query for each would slow the very handoff that they wait for.
pub(crate) async fn answer_lookups(
    readers: Pool,
    node: Node,
    mut questions: mpsc::UnboundedReceiver<Question>,
) {
    let mut asked = Vec::new();
    while questions.recv_many(&mut asked, usize::MAX).await > 0 {
        let codes: BTreeSet<RoomCode> = asked.iter().map(|(code, _)| *code).collect();
        let found = async { locate(&mut readers.connect(REQUEST_TIMEOUT).await?, &node, &codes).await }.await;
        for (code, reply) in asked.drain(..) {
            let found = found.as_ref().map_err(StoreError::clone);
            reply
                .send(found.map(|found| found.get(code.as_str()).cloned().unwrap_or(Location::Nowhere)))
                .ok();
        }
    }
}

/// Where rooms are that this node does not run. Those that do not exist are left out.
async fn locate(
    connection: &mut Connection,
    node: &Node,
    codes: &BTreeSet<RoomCode>,
) -> Result<HashMap<String, Location>, StoreError> {
    let codes: Vec<_> = codes.iter().map(RoomCode::as_str).collect();
    // A row with this node's address is its own, or that of the process before this one.
    let sql =
        "SELECT code, address FROM rooms LEFT JOIN nodes ON id = owner AND address <> $2 AND NOT draining
               WHERE code = ANY (string_to_array($1, ' '))";
    let rows: Vec<(String, Option<String>)> =
        connection.fetch(sql, &[Text(&codes.join(" ")), Text(&node.address)]).await?;
    Ok(rows.into_iter().map(|(code, node)| (code, node.map_or(Location::Moving, Location::Node))).collect())
}
