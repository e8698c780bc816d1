//! A match's journal: everything that reached it from outside, from which it can be played again.

mod entry;
mod log;
pub(crate) mod v1;

pub use entry::Entry;
pub use log::{DamagedJournal, Journal};
