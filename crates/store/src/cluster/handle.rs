//! The handle through which a node sees the others, and takes over the rooms of one that has lost the database.

use super::nodes::{LINK_VERSION, Node};
use super::{nodes, ownership};
use crate::database::Value::{Int, MaybeText, Text};
use crate::database::{Connection, Pool, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::queue::{Batch, WriteQueue};
use crate::room::{Lease, Location, Notice, SavedRoom};
use crate::saving;
use crate::status::{MatchesWritten, WriterStatus};
use brickpong_protocol::RoomCode;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot, watch};

pub(crate) type Question = (RoomCode, oneshot::Sender<Result<Location, StoreError>>);

/// One node's view of the cluster. A lookup fails within two seconds if the database is silent.
#[derive(Clone)]
pub struct Cluster {
    pub(crate) node: Node,
    pub(crate) link_secret: Arc<str>,
    pub(crate) pool: Pool,
    pub(crate) queue: Arc<Mutex<WriteQueue>>,
    pub(crate) status: watch::Sender<WriterStatus>,
    pub(crate) matches_written: MatchesWritten,
    pub(crate) notices: mpsc::UnboundedSender<Notice>,
    pub(crate) draining: Arc<AtomicBool>,
    pub(crate) locator: mpsc::UnboundedSender<Question>,
}

impl Cluster {
    /// The secret from which the key of the nodes' links is made. It must never be sent.
    pub fn link_secret(&self) -> &str {
        &self.link_secret
    }

    /// Names this process's lease.
    pub fn id(&self) -> i64 {
        self.node.id
    }

    /// Where the other nodes reach this one.
    pub fn address(&self) -> &str {
        &self.node.address
    }

    /// The addresses of a few other nodes of this version, as the database last gave them.
    pub fn peers(&self) -> Vec<String> {
        self.status.borrow().peers.clone()
    }

    /// Whether the database answered this node's latest transaction.
    pub fn is_connected(&self) -> bool {
        !self.status.borrow().disconnected
    }

    /// Whether this node takes no rooms, because it is stopping or was drained.
    pub fn is_draining(&self) -> bool {
        self.draining.load(Relaxed)
    }

    /// How often this node has renewed its lease: at least once a second, while it has the database.
    pub fn renewals(&self) -> u64 {
        self.status.borrow().renewals
    }
}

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
    /// The nodes, in order of address. If a node was started again, only its new process is listed.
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

const HANDOVER_TIMEOUT: Duration = Duration::from_secs(4);

/// The rooms and waiting writes of a node that has lost the database, for a node that has it.
///
/// Once the other node's [`Cluster::hold_lease`] has accepted, stop the rooms and call [`Cluster::begin_handover`].
/// Have the other node give the bytes to [`Cluster::accept_handover`], and bring its answer to
/// [`Cluster::finish_handover`].
pub struct Handover {
    leases: Vec<Lease>,
    writes: Batch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HandoverAnswer {
    /// The node is cut off and still has its lease, so what it asked for is done.
    Accepted,
    /// It is not yet clear that the one node is cut off. Nothing has changed.
    TooSoon,
    /// The lease has run out, and the rooms have gone on from their last checkpoints.
    TooLate,
}

impl Cluster {
    /// Whether this node has any room, or any write that waits.
    pub fn has_work(&self) -> bool {
        let queue = self.queue.lock();
        queue.len() > 0 || !queue.leases().is_empty()
    }

    /// Keeps the lease of a node that is cut off from running out for 3.5 s, so that it has time to hand over.
    pub async fn hold_lease(&self, node: i64) -> Result<HandoverAnswer, StoreError> {
        let mut connection = self.pool.connect(HANDOVER_TIMEOUT).await?;
        let answer = self.lock_cut_off(&mut connection, node).await?;
        if answer == HandoverAnswer::Accepted {
            nodes::hold_lease(&mut connection, node).await?;
        }
        connection.commit().await.map(|()| answer)
    }

    /// Begins a transaction, which has the node's lease locked if the answer is to accept.
    async fn lock_cut_off(
        &self,
        connection: &mut Connection,
        node: i64,
    ) -> Result<HandoverAnswer, StoreError> {
        connection.begin().await?;
        Ok(if nodes::lock_cut_off(connection, node, &self.node).await? {
            HandoverAnswer::Accepted
        } else if nodes::exists(connection, node).await? {
            HandoverAnswer::TooSoon
        } else {
            HandoverAnswer::TooLate
        })
    }

    /// Also gives the bytes to send. What a room writes after this call is lost.
    pub fn begin_handover(&self) -> (Handover, Vec<u8>) {
        let handover = {
            let queue = self.queue.lock();
            Handover { leases: queue.leases(), writes: queue.snapshot() }
        };
        let bytes = handover.writes.encode(self.node.id);
        (handover, bytes)
    }

    /// Makes another node's last writes for it, and ends its lease in the same transaction.
    pub async fn accept_handover(&self, bytes: &[u8]) -> Result<HandoverAnswer, StoreError> {
        let (node, mut writes) = Batch::decode(bytes).ok_or(StoreError::BadHandover)?;
        let mut connection = self.pool.connect(HANDOVER_TIMEOUT).await?;
        let answer = self.lock_cut_off(&mut connection, node).await?;
        if answer != HandoverAnswer::Accepted {
            return Ok(answer);
        }
        let owned = ownership::owned_by(&mut connection, node).await?;
        writes.retain(|lease| owned.contains(lease));
        saving::save(&mut connection, &writes).await?;
        nodes::remove(&mut connection, node).await?;
        connection.commit().await?;
        self.matches_written.add(&writes);
        Ok(HandoverAnswer::Accepted)
    }

    /// Takes the other node's answer. Unless that is `TooSoon`, each of the rooms is now [`Notice::Lost`].
    pub fn finish_handover(&self, Handover { leases, writes }: Handover, answer: HandoverAnswer) {
        let mut queue = self.queue.lock();
        match answer {
            HandoverAnswer::TooSoon => return,
            HandoverAnswer::Accepted => queue.written_elsewhere(&writes),
            HandoverAnswer::TooLate => {}
        }
        // The writer may still be waiting on a silent socket.
        self.status.send_modify(|status| status.disconnected = true);
        for lease in leases.into_iter().filter(|&lease| queue.lose(lease)) {
            self.notices.send(Notice::Lost(lease)).ok();
        }
    }
}
