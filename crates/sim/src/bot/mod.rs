//! Bots. They see what a player sees, steer as a player does, and are late and imprecise by their strength.

mod aim;
mod sight;
mod steering;
pub(crate) mod tactics;

pub(crate) use sight::Sight;
pub(crate) use steering::steer;
