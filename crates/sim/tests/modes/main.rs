//! Mode files, and the rules that they declare.

mod balance;
mod documentation;
mod faults;
mod files;
#[path = "../../../protocol/tests/generated/mod.rs"]
mod generated;
mod invent;
mod parser_properties;
mod play_properties;
mod skill;
