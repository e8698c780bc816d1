//! A room, as a pure state machine: events and the time go in, [`Action`]s come out.

mod action;
mod announcements;
mod booked;
mod booking;
mod bots;
mod hosting;
mod inputs;
mod inspection;
mod joining;
mod journal;
mod live_match;
mod messages;
mod mode_choice;
mod moderating;
mod objection;
mod pause;
mod people;
mod person;
mod phases;
mod player_bytes;
#[cfg(test)]
pub(crate) mod rig;
mod saved;
mod seat_choice;
mod seating;
mod setup;
mod state;
mod stays;
mod tally;
#[cfg(test)]
mod tests;
mod throttle;

pub(crate) use action::Action;
pub(crate) use booking::{BookedPlayer, RoomBooking};
pub use inputs::HeldInputs;
pub(crate) use inspection::{Roster, SearchTerm};
pub(crate) use joining::{Credential, SeatRequest};
pub(crate) use journal::{DamagedJournal, Entry, Journal};
pub(crate) use live_match::{Match, RecordedMatch};
pub(crate) use person::{ClientKind, ConnectionId};
pub(crate) use saved::RestoreError;
pub(crate) use setup::{RoomConfig, RoomKind, RoomSetup};
pub(crate) use state::Room;
