//! Each rule's share of a match's state, with the methods that need no other rule's.

mod all;
mod backlog;
mod finale;
mod levels;
mod lives;
mod scores;
mod targets;
mod timer;

pub(crate) use all::{Rules, SuddenDeath};
pub(crate) use backlog::{Backlog, backlog_limits, has_backlog};
pub(crate) use finale::Finale;
pub(crate) use levels::{Levels, StoredLevel};
pub(crate) use lives::Lives;
pub(crate) use scores::{Payment, Scores};
pub(crate) use targets::Targets;
pub(crate) use timer::Timer;
