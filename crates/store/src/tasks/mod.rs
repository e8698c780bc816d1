//! What runs in the background.

mod adopter;
mod claims;
mod lease_renewer;
pub(crate) mod locator;
mod matches_written;
pub(crate) mod orphan_listener;
mod retirer;
mod write_loop;
mod writer;

pub(crate) use adopter::Adopter;
pub(crate) use claims::Claims;
pub(crate) use lease_renewer::LeaseRenewer;
pub(crate) use matches_written::MatchesWritten;
pub(crate) use retirer::Retirer;
pub(crate) use write_loop::{Release, WriteLoop};
pub(crate) use writer::{Membership, Writer};
