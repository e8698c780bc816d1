//! The task that empties the queue into the database. In a cluster its transactions also renew the node's lease.

mod membership;
mod transaction;
mod write_batch;
mod write_loop;

pub(crate) use membership::{LeaseRenewer, Membership};
pub(crate) use transaction::Claims;
pub(crate) use write_batch::Writer;
pub(crate) use write_loop::{Release, WriteLoop};
