#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

//! A load tester that plays brickpong and checks what it is sent.
//!
//! A [`Plan`] says who connects and what must hold. [`run`] carries it out and [`find_capacity`] repeats it at
//! different sizes; each gives a [`Report`]. `docs/load-testing.md` is the manual.
//!
//! Only the `live` module touches sockets and clocks. The rest is handed the time since the run began.
//!
//! This crate is a part of the `brickpong` binary, and has no interface for other programs.
#![doc(hidden)]

mod aim;
mod capacity;
mod checks;
mod comparison;
mod controls;
#[cfg(test)]
mod fixtures;
mod live;
mod measurements;
mod misbehaviour;
mod plan;
mod report;
mod threshold;
mod tournament;
mod waits;

pub use comparison::{BadReport, Summary};
pub use controls::Controls;
pub use live::{Error, Progress, find_capacity, run};
pub use misbehaviour::Misbehaviour;
pub use plan::{Plan, Transport, time};
pub use report::{Report, Verdict};
pub use threshold::Threshold;
