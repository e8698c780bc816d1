#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

//! A load tester that plays brickpong and checks what it is sent.
//!
//! A [`Scenario`] says who connects and what must hold, and a [`Plan`] is its short form in flags. [`run`] carries it out,
//! and [`find_capacity`] repeats a plan at different sizes. Each gives a [`Report`], whose [`Recording`] can be merged with
//! those of other shards. `docs/load-testing.md` is the manual.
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
mod limits;
mod live;
mod measurements;
mod misbehaviour;
mod plan;
mod report;
mod scenario;
mod schedule;
mod server_side;
mod threshold;
mod tournament;
mod waits;

pub use comparison::{BadReport, Summary};
pub use controls::Controls;
pub use live::{Error, LoadTest, Progress, find_capacity, run};
pub use misbehaviour::Misbehaviour;
pub use plan::Plan;
pub use report::{Recording, Report, Verdict};
pub use scenario::{SHIPPED, Scenario, Transport, factor, time};
pub use schedule::Shard;
pub use threshold::Threshold;
