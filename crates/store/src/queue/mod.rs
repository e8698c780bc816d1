//! The writes that wait for the database, and how they are cut into batches. No IO.

mod handover;
mod schedule;
#[cfg(test)]
mod tests;
mod write_queue;
mod writes;

pub(crate) use schedule::Attempt;
pub(crate) use write_queue::WriteQueue;
pub use writes::FinishedMatch;
pub(crate) use writes::{Batch, Change, Piece, QueuedMatch, apply_piece};
