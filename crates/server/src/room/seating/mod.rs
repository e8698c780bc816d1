//! Who is in a room, who has which seat, and whose turn is next. Only this folder can move a person.

mod bots;
mod person;
mod turns;

pub(super) use bots::Bots;
pub(super) use person::{Identity, Person, SavedPerson, SavedPresence};
pub(super) use turns::Seating;
