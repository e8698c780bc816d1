//! Who is in a room, who has which seat, and whose turn is next. Only this folder can move a person.

mod bots;
mod holds;
mod person;
mod seats;
mod silence;
mod turns;

pub(super) use bots::Bots;
pub(super) use person::{Claim, Identity, Person, SavedPerson, SavedPresence};
pub(super) use seats::Seating;
pub(super) use silence::Finding;
pub(crate) use silence::SILENCE_CHECKS_HZ;
pub(super) use turns::Opening;
