//! The steps that a node of a cluster adds to each of the writer's transactions.

use super::adopter::Adopter;
use super::claims::Claims;
use super::lease_renewer::{ClusterView, LeaseRenewer};
use super::transaction::{Job, Transaction};
use crate::database::Connection;
use crate::error::StoreError;
use crate::queue::{Batch, Lane, WriteQueue};
use crate::room::Notice;
use crate::tables::{directory, nodes, ownership};
use parking_lot::Mutex;
use tokio::sync::mpsc;

pub(crate) struct Membership {
    pub(crate) renewer: LeaseRenewer,
    pub(crate) adopter: Adopter,
    pub(crate) claims: Claims,
    pub(crate) notices: mpsc::UnboundedSender<Notice>,
    /// Kept between transactions, which saves the pool's round trips.
    pub(crate) connection: Option<Connection>,
}

impl Membership {
    /// Renews the lease, and takes out of the queue and the batch every room that is no longer this node's.
    pub(super) async fn before_batch(
        &mut self,
        connection: &mut Connection,
        queue: &Mutex<WriteQueue>,
        batch: &mut Batch,
    ) -> Result<ClusterView, StoreError> {
        let running = queue.lock().leases();
        let view = self.renewer.renew(connection, running).await?;
        let mut queue = queue.lock();
        for &lost in view.lost.iter().filter(|&&lost| queue.lose(lost)) {
            self.notices.send(Notice::Lost(lost)).ok();
        }
        queue.fence(batch);
        Ok(view)
    }

    /// Lists and claims rooms, and then leaves or adopts.
    pub(super) async fn after_batch(
        &mut self,
        connection: &mut Connection,
        transaction: &mut Transaction,
        job: Job,
        view: &ClusterView,
    ) -> Result<(), StoreError> {
        let node = &self.renewer.node;
        directory::relist(connection, &transaction.batch.rooms).await?;
        let new_rooms = transaction.claims.iter().map(|claim| &claim.room).collect();
        transaction.granted = ownership::claim(connection, node, new_rooms).await?;
        if transaction.leaves {
            nodes::remove(connection, node.id).await?;
        } else if !view.may_adopt {
            self.adopter.reset();
        } else if job == Job::Write(Lane::New) {
            let (adopted, again_in) = self.adopter.adopt(connection, node, view.owned).await?;
            (transaction.adopted, transaction.again_in) = (adopted, transaction.again_in.or(Some(again_in)));
        }
        Ok(())
    }
}
