//! The statements of tournaments, ranked play and the daily board.

pub(crate) mod bookings;
pub(crate) mod daily;
pub(crate) mod erasing;
pub(crate) mod leaderboards;
pub(crate) mod ratings;
pub(crate) mod tickets;
pub(crate) mod tournament_matches;
pub(crate) mod tournaments;
