//! Writes one batch as one transaction.

use super::transaction::{Job, Membership, Transaction, answer_claims};
use crate::contests::queue::void_tickets;
use crate::database::{Connection, Database};
use crate::error::StoreError;
use crate::history::replays;
use crate::queue::{Attempt, WriteQueue};
use crate::room::{Lease, Notice, SavedRoom};
use crate::saving;
use crate::status::{MatchesWritten, WriterStatus};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch;

/// Shorter than a lease, so that a node whose connection has gone silent makes another in time.
const POSTGRES_TIMEOUT: Duration = Duration::from_secs(4);
/// A slow disk is no reason to start again.
const SQLITE_TIMEOUT: Duration = Duration::from_hours(1);
const RENEWAL_TIMEOUT: Duration = Duration::from_millis(1500);

pub(crate) struct Writer {
    pub(crate) database: Arc<Database>,
    pub(crate) queue: Arc<Mutex<WriteQueue>>,
    pub(crate) status: watch::Sender<WriterStatus>,
    pub(crate) matches_written: MatchesWritten,
    /// `None` on SQLite.
    pub(crate) membership: Option<Membership>,
}

pub(super) struct Committed {
    pub(super) has_left: bool,
    /// How soon the next transaction is needed, if that is sooner than usual.
    pub(super) again_in: Option<Duration>,
}

pub(super) struct Failed {
    pub(super) cause: StoreError,
    /// How many writes were tried. None were if the database could not be reached.
    pub(super) tried: usize,
    /// The room of one of those writes.
    pub(super) room: Option<Lease>,
}

impl Writer {
    /// Joins the cluster, or takes over the file. Returns the rooms to restore.
    pub(crate) async fn start(&mut self) -> Result<Vec<SavedRoom>, StoreError> {
        let mut connection = self.connect().await?;
        void_tickets(&mut connection).await?;
        let saved = if self.membership.is_some() {
            let mut first = Transaction::default();
            self.transact(&mut connection, &mut first, Job::Write(Attempt::First)).await?;
            first.adopted
        } else {
            replays::drop_claims(&mut connection).await?;
            saving::take_all(&mut connection).await?
        };
        saved.iter().for_each(|room| self.queue.lock().own(room.lease, room.journal.len() as u32));
        Ok(saved)
    }

    pub(super) async fn run(&mut self, job: Job) -> Result<Committed, Failed> {
        let mut transaction = self.gather(job);
        let is_well = self.database.check().is_ok() && !self.status.borrow().disconnected;
        if transaction.batch.is_empty() && self.membership.is_none() && is_well {
            return Ok(Committed { has_left: transaction.leaves, again_in: None });
        }
        let (outcome, connection) = match self.connect().await {
            Ok(mut connection) => {
                let outcome = self.transact(&mut connection, &mut transaction, job).await;
                (outcome, connection.roll_back().await)
            }
            Err(cause) => (Err(cause), None),
        };
        let disconnected = connection.is_none() || !transaction.was_tried;
        self.keep(connection);
        let outcome = match outcome {
            Ok(()) => Ok(self.note_commit(transaction, job)),
            Err(cause) => Err(self.note_failure(transaction, cause)),
        };
        self.status.send_modify(|status| {
            status.disconnected = disconnected;
            status.renewals += u64::from(outcome.is_ok());
            status.failures += u64::from(outcome.is_err());
        });
        outcome
    }

    /// Renews the lease and does nothing else.
    pub(super) async fn renew_lease(&mut self) -> Result<(), StoreError> {
        let mut connection = self.connect().await?;
        connection.allow(RENEWAL_TIMEOUT);
        let rooms = self.queue.lock().leases().len();
        if let Some(membership) = &self.membership {
            membership.renewer.renew_alone(&mut connection, rooms).await?;
        }
        self.keep(Some(connection));
        self.status.send_modify(|status| status.renewals += 1);
        Ok(())
    }

    fn gather(&mut self, job: Job) -> Transaction {
        let mut queue = self.queue.lock();
        let (batch, has_more) = match job {
            Job::Write(attempt) | Job::Drain(attempt) => queue.take_batch(attempt),
            Job::Leave => Default::default(),
        };
        let leaves = job == Job::Leave || (matches!(job, Job::Drain(_)) && batch.len() == queue.len());
        let claims = match &self.membership {
            Some(membership) if job == Job::Write(Attempt::First) => membership.claims.take(),
            _ => Vec::new(),
        };
        Transaction {
            batch,
            claims,
            leaves,
            again_in: has_more.then_some(Duration::ZERO),
            ..Transaction::default()
        }
    }

    async fn connect(&mut self) -> Result<Connection, StoreError> {
        if let Some(sqlite) = &self.database.sqlite {
            sqlite.rescue_if_lost(false).await?;
        }
        let pool = &self.database.pools.writer;
        let Some(membership) = &mut self.membership else { return pool.connect(SQLITE_TIMEOUT).await };
        let mut connection = match membership.connection.take() {
            Some(connection) => connection,
            None => pool.connect(POSTGRES_TIMEOUT).await?,
        };
        connection.allow(POSTGRES_TIMEOUT);
        Ok(connection)
    }

    /// SQLite's one connection goes back to its pool, since others write through it too.
    fn keep(&mut self, connection: Option<Connection>) {
        if let Some(membership) = &mut self.membership {
            membership.connection = connection;
        }
    }

    async fn transact(
        &mut self,
        connection: &mut Connection,
        transaction: &mut Transaction,
        job: Job,
    ) -> Result<(), StoreError> {
        connection.begin().await?;
        let Some(membership) = &mut self.membership else {
            transaction.was_tried = true;
            saving::save(connection, &transaction.batch).await?;
            return connection.commit().await;
        };
        let view = membership.before_batch(connection, &self.queue, &mut transaction.batch).await?;
        transaction.was_tried = true;
        saving::save(connection, &transaction.batch).await?;
        membership.after_batch(connection, transaction, job, &view).await?;
        connection.commit().await?;
        self.status
            .send_modify(|status| (status.peers, status.round_trip) = (view.peers, connection.round_trip()));
        Ok(())
    }

    fn note_commit(&self, transaction: Transaction, job: Job) -> Committed {
        let mut queue = self.queue.lock();
        if let Job::Write(attempt) | Job::Drain(attempt) = job {
            queue.written(&transaction.batch, attempt);
        }
        self.matches_written.add(&transaction.batch);
        answer_claims(transaction.claims, transaction.granted, &mut queue);
        if let Some(membership) = &self.membership {
            for room in transaction.adopted {
                queue.own(room.lease, room.journal.len() as u32);
                membership.notices.send(Notice::Adopted(room)).ok();
            }
        }
        let again_in = if queue.let_go() { Some(Duration::ZERO) } else { transaction.again_in };
        Committed { has_left: transaction.leaves, again_in }
    }

    fn note_failure(
        &self,
        Transaction { batch, claims, was_tried, .. }: Transaction,
        cause: StoreError,
    ) -> Failed {
        let room =
            batch.matches.first().map(|queued| queued.lease).or(batch.rooms.first().map(|(lease, _)| *lease));
        if !was_tried || batch.is_empty() {
            self.queue.lock().put_back(batch);
            return Failed { cause, tried: 0, room: None };
        }
        let tried = batch.len();
        self.queue.lock().failed(batch);
        if let Some(membership) = &self.membership {
            membership.claims.put_back(claims);
        }
        Failed { cause, tried, room }
    }
}
