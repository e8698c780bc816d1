#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

//! Reads and writes many TCP streams at once, when the caller says so. Nothing happens between calls.
#![doc(hidden)]

mod backend;
mod driver;
mod portable;
#[cfg(target_os = "linux")]
mod uring;

pub use backend::Backend;
pub use driver::{Driver, Write};
