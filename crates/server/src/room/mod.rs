//! A room, as a pure state machine: events and the time go in, [`Action`]s come out.

mod action;
mod inputs;
mod joining;
mod journal;
mod live_match;
mod messages;
mod phases;
#[cfg(test)]
pub(crate) mod rig;
mod saved;
mod seats;
mod setup;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use action::Action;
pub(crate) use joining::{Credential, SeatRequest};
pub(crate) use journal::{DamagedJournal, Entry, Journal};
pub(crate) use live_match::{Match, RecordedMatch};
pub(crate) use saved::RestoreError;
pub(crate) use seats::ConnectionId;
pub(crate) use setup::{RoomConfig, RoomKind, RoomSetup};
pub(crate) use state::Room;
