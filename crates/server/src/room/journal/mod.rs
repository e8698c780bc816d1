//! A match's journal: everything that reached it from outside, from which it can be played again.

mod entry;
mod log;
pub(super) mod v1;

pub(crate) use entry::Entry;
pub(crate) use log::{DamagedJournal, Journal};
