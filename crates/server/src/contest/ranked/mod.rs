//! Waiting for a ranked match.

mod matchmaker;
mod queue;

pub(crate) use matchmaker::Matchmaker;
pub(crate) use queue::RankedQueue;
