//! Tournaments, ranked play and the daily board. Their rules are in `brickpong_contest`.
//!
//! All three play their matches in booked rooms, so each handle here is made from [`Bookings`].

mod bookings;
mod clock;
mod daily;
pub(crate) mod deleting;
mod ladder;
mod overruling;
pub(crate) mod queue;
mod rating;
mod room_budget;
pub(crate) mod tournament_rows;
pub(crate) mod tournaments;

pub use bookings::{BookedSeat, Booking, Bookings, Due, NamedPlayer, NewSeat};
pub use clock::ContestClock;
pub use daily::{DailyBoard, DailyBoards, DailyBooked, DailyStanding, DailyTable};
pub use ladder::Ladder;
pub use queue::{QueueLock, Ticket, Tickets, Waiting};
pub use room_budget::RoomBudget;
pub use tournament_rows::{SavedTournament, TournamentSetup};
pub use tournaments::{OpenTournaments, TournamentEdit, Tournaments};
