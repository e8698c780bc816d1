//! The protocol against real matches, and the fixtures that hold the browser client to both.

mod datagrams;
mod fixtures;
#[path = "../generated/mod.rs"]
mod generated;
#[path = "../../../sim/tests/modes/run/loadouts.rs"]
mod loadouts;
mod rebuilding;
mod stream;
mod vectors;
