//! The nodes of a cluster, on PostgreSQL. Every time here is the database's.
//!
//! A node's row is its lease on all its rooms. Each of its transactions begins by renewing that row, which
//! locks it, and its rooms pass to others only when the row is deleted. So the rooms and epochs that the
//! transaction then reads stay true until it commits, and they fence every write in it.
//!
//! The database's clock may step either way. So a heartbeat that lies far ahead is as stale as one far behind, and a
//! step breaks every node's steady run, without which it evicts nobody.

use crate::database::Connection;
use crate::database::Value::{Bool, Int, Text};
use crate::error::StoreError;
use crate::room::ORPHANS_CHANNEL;

/// Nodes talk to each other only if they have the same. Raise it with any change to what crosses their link.
pub const LINK_VERSION: i64 = 2;
/// Five heartbeats may be missed, and a dead node's rooms still run again within ten seconds.
const LEASE_MS: i64 = 6000;
/// After a longer gap between its own renewals, a node evicts nobody for a while. The database may have been down,
/// which would have kept the others from renewing too.
pub(super) const STEADY_GAP_MS: i64 = 2500;

/// This process, as the other nodes know it.
#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) id: i64,
    pub(crate) address: String,
}

/// What a node learns as it renews its lease.
pub(crate) struct Renewal {
    /// This node has had the database for a whole lease, and some other node has not renewed in that time.
    pub(crate) may_evict: bool,
    /// Some room has no owner.
    pub(crate) has_orphans: bool,
    /// Another live node advertises the same address.
    pub(crate) address_is_shared: bool,
    /// The address and the link's version of a node that this one cannot talk to.
    pub(crate) other_version: Option<(String, i64)>,
    /// The addresses of a few other nodes that it can talk to.
    pub(crate) peers: Vec<String>,
}

pub(crate) async fn renew(
    connection: &mut Connection,
    node: &Node,
    rooms: usize,
    draining: bool,
) -> Result<Renewal, StoreError> {
    let sql = "INSERT INTO nodes AS node (id, address, draining, rooms, seen, steady_since, link_version)
               VALUES ($1, $2, $3, $4, now(), now(), $7)
               ON CONFLICT (id) DO UPDATE SET draining = $3, rooms = $4, seen = now(), steady_since =
                   CASE WHEN abs(extract(epoch FROM now() - node.seen)) * 1000 < $5 THEN node.steady_since ELSE now() END
               RETURNING
                   node.steady_since < now() - $6 * interval '1 ms'
                       AND EXISTS (SELECT FROM nodes WHERE abs(extract(epoch FROM now() - seen)) * 1000 > $6),
                   EXISTS (SELECT FROM rooms WHERE owner IS NULL),
                   EXISTS (SELECT FROM nodes WHERE address = $2 AND id <> $1 AND seen > node.steady_since),
                   array_to_string(ARRAY(SELECT address FROM nodes WHERE address <> $2 AND link_version = $7
                                         ORDER BY draining, seen DESC LIMIT 8), ' '),
                   (SELECT link_version || ' ' || address FROM nodes WHERE link_version <> $7 ORDER BY id LIMIT 1)";
    let values = [
        Int(node.id),
        Text(&node.address),
        Bool(draining),
        Int(rooms as i64),
        Int(STEADY_GAP_MS),
        Int(LEASE_MS),
        Int(LINK_VERSION),
    ];
    let (may_evict, has_orphans, address_is_shared, peers, other): (
        bool,
        bool,
        bool,
        String,
        Option<String>,
    ) = connection.fetch(sql, &values).await?.pop().unwrap_or_default();
    let peers = peers.split_whitespace().map(str::to_owned).collect();
    let other_version = other.and_then(|other| {
        let (version, address) = other.split_once(' ')?;
        Some((address.to_owned(), version.parse().ok()?))
    });
    Ok(Renewal { may_evict, has_orphans, address_is_shared, other_version, peers })
}

/// Gives up every room of this node.
pub(crate) async fn remove(connection: &mut Connection, id: i64) -> Result<(), StoreError> {
    let sql = "WITH gone AS (DELETE FROM nodes WHERE id = $1) SELECT pg_notify($2, '')";
    connection.execute(sql, &[Int(id), Text(ORPHANS_CHANNEL)]).await
}

/// Ends the leases that have run out, and returns those nodes' addresses.
pub(crate) async fn evict(connection: &mut Connection) -> Result<Vec<String>, StoreError> {
    let sql = "DELETE FROM nodes WHERE id IN
               (SELECT id FROM nodes WHERE abs(extract(epoch FROM now() - seen)) * 1000 > $1 FOR UPDATE SKIP LOCKED)
               RETURNING address, pg_notify($2, '')::text";
    let evicted: Vec<(String,)> = connection.fetch(sql, &[Int(LEASE_MS), Text(ORPHANS_CHANNEL)]).await?;
    Ok(evicted.into_iter().map(|(address,)| address).collect())
}

/// Locks a node's row, and returns true, if it has been silent for a while in which `witness` had the database.
pub(crate) async fn lock_cut_off(
    connection: &mut Connection,
    id: i64,
    witness: &Node,
) -> Result<bool, StoreError> {
    let sql = "SELECT FROM nodes WHERE id = $1 AND abs(extract(epoch FROM now() - seen)) * 1000 > $3 AND EXISTS
               (SELECT FROM nodes WHERE id = $2 AND now() - $3 * interval '1 ms' BETWEEN steady_since AND seen)
               FOR UPDATE SKIP LOCKED";
    Ok(!connection.fetch::<()>(sql, &[Int(id), Int(witness.id), Int(STEADY_GAP_MS)]).await?.is_empty())
}

/// Extends the lease of a node that [`lock_cut_off`] has locked, as far as it can without making the node look
/// connected again.
pub(crate) async fn hold_lease(connection: &mut Connection, id: i64) -> Result<(), StoreError> {
    let sql = "UPDATE nodes SET seen = now() - $2 * interval '1 ms' WHERE id = $1";
    connection.execute(sql, &[Int(id), Int(STEADY_GAP_MS)]).await
}

pub(crate) async fn exists(connection: &mut Connection, id: i64) -> Result<bool, StoreError> {
    Ok(!connection.fetch::<()>("SELECT FROM nodes WHERE id = $1", &[Int(id)]).await?.is_empty())
}

/// The secret of the nodes' links. The first node to need it chooses it.
pub(crate) async fn link_secret(connection: &mut Connection) -> Result<String, StoreError> {
    let offer = format!("{:032x}{:032x}", rand::random::<u128>(), rand::random::<u128>());
    let sql = "INSERT INTO cluster (link_secret) VALUES ($1)
               ON CONFLICT (singleton) DO UPDATE SET link_secret = coalesce(cluster.link_secret, $1)
               RETURNING link_secret";
    let stored: Option<(String,)> = connection.fetch(sql, &[Text(&offer)]).await?.pop();
    Ok(stored.map_or(offer, |(secret,)| secret))
}
