//! The writes that wait for the database, and how they are cut into batches. No IO.

mod batch;
mod batching;
mod change;
mod handover;
pub(crate) mod journal;
mod owned_room;
mod queued_match;
mod schedule;
#[cfg(test)]
mod tests;
mod write_queue;

pub(crate) use batch::Batch;
pub(crate) use change::Change;
pub(crate) use queued_match::QueuedMatch;
pub(crate) use schedule::Lane;
pub(crate) use write_queue::WriteQueue;
