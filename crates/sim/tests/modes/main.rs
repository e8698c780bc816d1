//! Mode files, and the rules that they declare.

mod balance;
mod campaign;
mod documentation;
mod editing;
mod faults;
mod files;
#[path = "../../../protocol/tests/generated/mod.rs"]
mod generated;
mod invent;
mod journey;
mod maps;
mod parser_properties;
mod play_properties;
#[path = "../../../protocol/tests/generated/reference.rs"]
mod reference;
mod run;
