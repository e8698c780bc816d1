//! The statements by which nodes share rooms on PostgreSQL. Every time here is the database's.
//!
//! A node's row is its lease on all its rooms. Each of its transactions begins by renewing that row, which
//! locks it, and its rooms pass to others only when the row is deleted. So the rooms and epochs that the
//! transaction then reads stay true until it commits, and they fence every write in it.

use crate::database::Connection;
use crate::database::Value::{Bool, Bytes, Int, MaybeText, Text};
use crate::ledger::Change;
use crate::{Lease, Location, SavedRoom, StoreError, rooms};
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::{Phase, RoomCode, SEATS};
use sqlx::{PgPool, Postgres, Transaction};
use std::collections::{BTreeSet, HashMap, HashSet};

/// Five heartbeats may be missed, and a dead node's rooms still run again within ten seconds.
const LEASE_MS: i64 = 6000;
/// A longer silence may have been the database's, and then the other nodes' leases tell nothing.
const STEADY_GAP_MS: i64 = 2500;
const MOST_LISTED: i64 = 1000;
/// Notified when rooms lose their owner.
pub(crate) const ORPHANS_CHANNEL: &str = "brickpong_orphans";
/// The first half of the key of each advisory lock that is taken here.
const RETENTION_LOCK: i64 = 0x6270_0001;
const QUICK_PLAY_LOCK: i64 = 0x6270_0002;

/// This process, as the other nodes know it.
pub(crate) struct Node {
    id: i64,
    address: String,
}

/// What a heartbeat learns.
pub(crate) struct Pulse {
    /// This node has had the database for a whole lease, and some other node has not renewed in that time.
    pub(crate) may_evict: bool,
    /// Some room has no owner.
    pub(crate) orphans: bool,
    /// Another live node advertises the same address.
    pub(crate) namesake: bool,
}

/// A new room that asks for its code.
pub(crate) struct Claim {
    pub(crate) code: RoomCode,
    pub(crate) setup: Vec<u8>,
    pub(crate) listing: Option<RoomListing>,
}

/// Where else quick play has a seat to fill. Until this is dropped no other node can search in the same
/// mode, so a room that is opened meanwhile is found by the next search.
pub struct Vacancies {
    /// The addresses of a few such nodes.
    pub nodes: Vec<String>,
    _search: Transaction<'static, Postgres>,
}

impl Node {
    pub(crate) fn new(address: String) -> Node {
        Node { id: rand::random(), address }
    }

    pub(crate) async fn renew(
        &self,
        connection: &mut Connection,
        rooms: usize,
        draining: bool,
    ) -> Result<Pulse, StoreError> {
        let sql = "INSERT INTO nodes AS node (id, address, draining, rooms, seen, steady_since)
                   VALUES ($1, $2, $3, $4, now(), now())
                   ON CONFLICT (id) DO UPDATE SET draining = $3, rooms = $4, seen = now(), steady_since =
                       CASE WHEN node.seen > now() - $5 * interval '1 ms' THEN node.steady_since ELSE now() END
                   RETURNING
                       node.steady_since < now() - $6 * interval '1 ms'
                           AND EXISTS (SELECT FROM nodes WHERE seen < now() - $6 * interval '1 ms'),
                       EXISTS (SELECT FROM rooms WHERE owner IS NULL),
                       EXISTS (SELECT FROM nodes WHERE address = $2 AND id <> $1 AND seen > node.steady_since)";
        let values = [
            Int(self.id),
            Text(&self.address),
            Bool(draining),
            Int(rooms as i64),
            Int(STEADY_GAP_MS),
            Int(LEASE_MS),
        ];
        let (may_evict, orphans, namesake) = connection.fetch(sql, &values).await?.pop().unwrap_or_default();
        Ok(Pulse { may_evict, orphans, namesake })
    }

    pub(crate) async fn owned(&self, connection: &mut Connection) -> Result<HashSet<Lease>, StoreError> {
        let rows: Vec<(String, i64)> =
            connection.fetch("SELECT code, epoch FROM rooms WHERE owner = $1", &[Int(self.id)]).await?;
        rows.iter().map(|(code, epoch)| rooms::lease(code, *epoch)).collect()
    }

    /// Returns the leases granted. A code that is taken gets none.
    pub(crate) async fn claim(
        &self,
        connection: &mut Connection,
        claims: &[Claim],
    ) -> Result<Vec<Lease>, StoreError> {
        let listings: Vec<_> = claims.iter().map(|claim| Listed::new(&claim.listing)).collect();
        let rows: Vec<_> = (claims.iter().zip(&listings))
            .map(|(claim, listed)| {
                let (listing, vacancy) = (MaybeText(listed.json.as_deref()), MaybeText(listed.vacancy));
                [Text(claim.code.as_str()), Int(1), Int(self.id), listing, vacancy, Bytes(&claim.setup)]
            })
            .collect();
        let sql = "INSERT INTO rooms (code, epoch, owner, listing, vacancy, setup) {rows}
                   ON CONFLICT DO NOTHING RETURNING code, epoch";
        let granted: Vec<(String, i64)> = connection.fetch_rows(sql, &rows).await?;
        granted.iter().map(|(code, epoch)| rooms::lease(code, *epoch)).collect()
    }

    /// How many rooms each live node would run if the orphans were spread evenly.
    pub(crate) async fn fair_share(&self, connection: &mut Connection) -> Result<usize, StoreError> {
        let sql =
            "SELECT ceil((sum(rooms) + (SELECT count(*) FROM rooms WHERE owner IS NULL)) / count(*))::bigint
                   FROM nodes WHERE id = $1 OR (NOT draining AND seen > now() - $2 * interval '1 ms')";
        let (share,): (i64,) =
            connection.fetch(sql, &[Int(self.id), Int(STEADY_GAP_MS)]).await?.pop().unwrap_or_default();
        Ok(share as usize)
    }

    pub(crate) async fn adopt(
        &self,
        connection: &mut Connection,
        most: usize,
    ) -> Result<Vec<SavedRoom>, StoreError> {
        let sql =
            "WITH orphans AS (SELECT code FROM rooms WHERE owner IS NULL LIMIT $2 FOR UPDATE SKIP LOCKED)
                   UPDATE rooms SET owner = $1, epoch = epoch + 1 FROM orphans WHERE rooms.code = orphans.code
                   RETURNING rooms.code, epoch, setup";
        let taken = connection.fetch(sql, &[Int(self.id), Int(most as i64)]).await?;
        // The next node to work out its share must find these rooms counted somewhere.
        let sql = "UPDATE nodes SET rooms = rooms + $2 WHERE id = $1";
        connection.execute(sql, &[Int(self.id), Int(taken.len() as i64)]).await?;
        rooms::load(connection, taken).await
    }

    /// Gives up every room.
    pub(crate) async fn leave(&self, connection: &mut Connection) -> Result<(), StoreError> {
        connection.execute("DELETE FROM nodes WHERE id = $1", &[Int(self.id)]).await?;
        announce_orphans(connection).await
    }

    /// Where rooms are that this node does not run. Those that do not exist are left out.
    pub(crate) async fn locate(
        &self,
        connection: &mut Connection,
        codes: &BTreeSet<RoomCode>,
    ) -> Result<HashMap<String, Location>, StoreError> {
        let codes: Vec<_> = codes.iter().map(RoomCode::as_str).collect();
        // A row with this node's address is its own, or that of the process before this one.
        let sql =
            "SELECT code, address FROM rooms LEFT JOIN nodes ON id = owner AND address <> $2 AND NOT draining
                   WHERE code = ANY (string_to_array($1, ' '))";
        let rows: Vec<(String, Option<String>)> =
            connection.fetch(sql, &[Text(&codes.join(" ")), Text(&self.address)]).await?;
        Ok(rows
            .into_iter()
            .map(|(code, node)| (code, node.map_or(Location::Moving, Location::Node)))
            .collect())
    }

    pub(crate) async fn rooms_elsewhere(
        &self,
        connection: &mut Connection,
    ) -> Result<Vec<RoomListing>, StoreError> {
        let sql = "SELECT listing FROM rooms WHERE listing IS NOT NULL AND owner IS DISTINCT FROM $1
                   ORDER BY code LIMIT $2";
        let rows: Vec<(String,)> = connection.fetch(sql, &[Int(self.id), Int(MOST_LISTED)]).await?;
        // During an upgrade, a newer node may list what this one cannot read.
        Ok(rows.iter().filter_map(|(json,)| serde_json::from_str(json).ok()).collect())
    }

    pub(crate) async fn find_vacancies(&self, pool: &PgPool, mode: &str) -> Result<Vacancies, StoreError> {
        // Not a `Connection`: this transaction must end when it is dropped.
        let mut search = pool.begin().await?;
        sqlx::query("SET LOCAL lock_timeout = '1s'").execute(&mut *search).await?;
        let lock = sqlx::query("SELECT pg_advisory_xact_lock($1::int, hashtext($2))");
        lock.bind(QUICK_PLAY_LOCK).bind(mode).execute(&mut *search).await?;
        let sql = "SELECT DISTINCT address FROM rooms JOIN nodes ON id = owner
                   WHERE vacancy = $1 AND address <> $2 AND NOT draining AND seen > now() - $3 * interval '1 ms'
                   LIMIT 3";
        let query = sqlx::query_scalar(sql).bind(mode).bind(&self.address).bind(STEADY_GAP_MS);
        Ok(Vacancies { nodes: query.fetch_all(&mut *search).await?, _search: search })
    }
}

/// Ends the leases that have run out, and returns those nodes' addresses.
pub(crate) async fn evict(connection: &mut Connection) -> Result<Vec<String>, StoreError> {
    let sql = "DELETE FROM nodes WHERE id IN
               (SELECT id FROM nodes WHERE seen < now() - $1 * interval '1 ms' FOR UPDATE SKIP LOCKED)
               RETURNING address";
    let evicted: Vec<(String,)> = connection.fetch(sql, &[Int(LEASE_MS)]).await?;
    if !evicted.is_empty() {
        announce_orphans(connection).await?;
    }
    Ok(evicted.into_iter().map(|(address,)| address).collect())
}

pub(crate) async fn disown(connection: &mut Connection, leases: &[Lease]) -> Result<(), StoreError> {
    let codes: Vec<_> = leases.iter().map(|lease| [Text(lease.code.as_str())]).collect();
    connection.execute_rows("UPDATE rooms SET owner = NULL WHERE code IN ({rows})", &codes).await
}

async fn announce_orphans(connection: &mut Connection) -> Result<(), StoreError> {
    connection.execute("SELECT pg_notify($1, '')", &[Text(ORPHANS_CHANNEL)]).await
}

pub(crate) async fn relist(
    connection: &mut Connection,
    changes: &[(Lease, Change)],
) -> Result<(), StoreError> {
    let listings: Vec<_> = changes
        .iter()
        .filter_map(|(lease, change)| Some((lease.code.as_str(), Listed::new(change.listing.as_ref()?))))
        .collect();
    let rows: Vec<_> = listings
        .iter()
        .map(|(code, listed)| [Text(code), MaybeText(listed.json.as_deref()), MaybeText(listed.vacancy)])
        .collect();
    let sql = "UPDATE rooms SET listing = new.listing, vacancy = new.vacancy
               FROM ({rows}) AS new (code, listing, vacancy) WHERE rooms.code = new.code";
    connection.execute_rows(sql, &rows).await
}

/// The secret that nodes show each other. The first node ever started chooses it.
pub(crate) async fn peer_secret(connection: &mut Connection) -> Result<String, StoreError> {
    let offer = format!("{:032x}{:032x}", rand::random::<u128>(), rand::random::<u128>());
    let sql = "INSERT INTO cluster (peer_secret) VALUES ($1)
               ON CONFLICT (singleton) DO UPDATE SET singleton = TRUE RETURNING peer_secret";
    Ok(connection.fetch(sql, &[Text(&offer)]).await?.pop().map_or(offer, |(secret,)| secret))
}

/// Whether this transaction may retire old matches. Two that did so at once could deadlock.
pub(crate) async fn may_retire(connection: &mut Connection) -> Result<bool, StoreError> {
    let granted: Vec<(bool,)> =
        connection.fetch("SELECT pg_try_advisory_xact_lock($1::int, 0)", &[Int(RETENTION_LOCK)]).await?;
    Ok(granted == [(true,)])
}

/// A listing as the columns of `rooms` hold it.
struct Listed<'a> {
    json: Option<String>,
    vacancy: Option<&'a str>,
}

impl Listed<'_> {
    fn new(listing: &Option<RoomListing>) -> Listed<'_> {
        let listing = listing.as_ref();
        Listed {
            json: listing.map(|listing| serde_json::to_string(listing).expect("a listing is plain data")),
            vacancy: listing
                .filter(|listing| listing.quick_play && listing.phase != Phase::Results)
                .filter(|listing| usize::from(listing.players) < SEATS)
                .map(|listing| listing.mode.as_str()),
        }
    }
}
