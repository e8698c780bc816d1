//! A load tester that plays brickpong and checks what it is sent.
//!
//! A [`Plan`] says who connects and what must hold. [`run`] carries it out and [`find_capacity`] repeats it at
//! different sizes; each gives a [`Report`]. `docs/load-testing.md` is the manual.
//!
//! Only the `live` module touches sockets and clocks. In the rest, a moment is the time since the run began.
//!
//! This crate is a part of the `brickpong` binary, and has no interface for other programs.
#![doc(hidden)]

mod aim;
mod capacity;
mod cast;
#[cfg(test)]
mod fixtures;
mod ledger;
mod live;
mod mischief;
mod plan;
mod report;
mod stopwatch;
mod tally;
mod threshold;
mod witness;

pub use live::{Error, Progress, find_capacity, run};
pub use mischief::Misbehaviour;
pub use plan::Plan;
pub use report::{Report, Verdict};
pub use threshold::{BadThreshold, Threshold};

/// The time since the run began.
type Moment = std::time::Duration;
