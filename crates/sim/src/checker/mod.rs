//! Invariants that hold on every tick of every match.
//!
//! The checker follows the updates as a client would, and shares no contact code with the simulation.

mod extras;
mod invariants;
mod run;
mod violation;

pub use invariants::Checker;
pub use violation::Violation;
#[cfg(test)]
pub(crate) use violation::ViolationKind;
