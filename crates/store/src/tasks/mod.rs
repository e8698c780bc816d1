//! What runs in the background.

mod adopter;
mod claims;
mod lease_renewer;
pub(crate) mod locator;
mod matches_written;
mod membership;
pub(crate) mod orphan_listener;
mod retirer;
mod transaction;
mod write_loop;
mod writer;

pub(crate) use adopter::Adopter;
pub(crate) use claims::Claims;
pub(crate) use lease_renewer::LeaseRenewer;
pub(crate) use matches_written::MatchesWritten;
pub(crate) use membership::Membership;
pub(crate) use retirer::Retirer;
pub(crate) use write_loop::{Release, WriteLoop};
pub(crate) use writer::Writer;
