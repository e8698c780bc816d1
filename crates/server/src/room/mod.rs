//! A room, as a pure state machine: events and the time go in, [`Action`]s come out.
//!
//! [`Room`] wires together parts that each own their state, and that know nothing of the room.
//!
//! | part | owns |
//! |---|---|
//! | `seating/` | The people, who has which seat, whose turn is next, how long a place is held, and the bots. |
//! | `phases.rs` | The phase with its timer, and the match or its result. |
//! | `announcer.rs` | What the clients have been told, and how soon they may be told more. |
//! | `hosting.rs` | Who the host is, and what they have decided. |
//! | `tally.rs` | Each person's results. |
//!
//! An event, in `joining.rs` or `messages.rs`, changes the parts and then calls `Room::commit` in `advancing.rs`. That
//! acts on what is due, and announces whatever now looks different from the last time. So nothing has to say that it
//! has made a change.

mod action;
mod adapting;
mod advancing;
mod announcer;
mod hosting;
mod inspection;
mod joining;
mod messages;
mod pause;
mod phases;
mod ready_timer;
mod request;
#[cfg(test)]
pub(crate) mod rig;
mod saved;
mod seating;
mod setup;
mod state;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use action::{Action, ModeQuery};
pub(crate) use inspection::{Roster, SearchTerm};
pub(crate) use phases::Finished;
pub(crate) use request::{ClientKind, ConnectionId, Credential, SeatRequest};
pub(crate) use saved::RestoreError;
pub(crate) use seating::SILENCE_CHECKS_HZ;
pub(crate) use setup::{BookedPlayer, PlayerForm, RoomBooking, RoomConfig, RoomKind, RoomSetup, Seeding};
pub(crate) use state::Room;
