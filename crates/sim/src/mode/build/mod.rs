//! From a `ModeFile` to a `Mode`: names are resolved, and keys are checked against each other.

mod assemble;
mod legend;
mod map;
mod measures;
mod names;
mod routes;
mod rules;
mod sides;
mod tactics;
mod targets;
mod unreached;
mod winnable;

pub(super) use assemble::build;
pub(super) use unreached::check as check_routes;
