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
mod client_plan;
mod cohort;
mod comparison;
mod controls;
mod cross_checker;
mod elapsed;
#[cfg(test)]
mod fixtures;
mod live;
mod measurements;
mod misbehaviour;
mod plan;
mod report;
mod stall_detector;
mod stream_checker;
mod threshold;
mod tournament;
mod traffic_meter;
mod violations;
mod wait_timer;

pub use comparison::{BadReport, Summary};
pub use controls::Controls;
pub use live::{Error, Progress, find_capacity, run};
pub use misbehaviour::Misbehaviour;
pub use plan::Plan;
pub use report::{Report, Verdict};
pub use threshold::{BadThreshold, Threshold};
