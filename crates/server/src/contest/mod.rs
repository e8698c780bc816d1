//! Tournaments, ranked play and the daily board. Their state is in the database, and no node owns any of it.
//!
//! Each books rooms for its players, in the transaction that decides who plays, and sends them `reserved`. Whichever
//! node then notices a booked match's result counts it, in the transaction that deletes the booking.

mod booking;
mod daily;
mod ranked;
mod referee;
mod sessions;
mod tournament;
mod waiting;

pub(crate) use booking::BookingFactory;
pub(crate) use daily::DailyChallenge;
pub(crate) use ranked::{Matchmaker, RankedQueue};
pub(crate) use referee::Referee;
pub(crate) use sessions::ContestSessions;
pub(crate) use tournament::{
    Command, FeedTask, OrganiserCommand, Separator, TournamentCreator, TournamentFeeds, TournamentUpdater,
    TournamentView, parse_code,
};
