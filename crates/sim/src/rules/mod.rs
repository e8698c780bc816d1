//! What a match is played for: scores, lives, clocks and endings. Physics reports, and the rules pay.
//!
//! `state` holds the data, each file here is one rule that acts on it, and `engine` calls them in order.

mod aim;
mod arrivals;
mod ending;
mod engine;
mod finale;
mod gates;
mod levels;
mod lives;
mod ranks;
pub(crate) mod state;
mod sudden_death;
mod targets;
#[cfg(test)]
mod tests;
mod timer;

pub(crate) use state::Rules;
