//! Mode files, and the rules that they declare.

mod faults;
mod files;
#[path = "../../../protocol/tests/generated/mod.rs"]
mod generated;
