//! Ranked play: who meets whom, and what a result does to their ratings.

mod conduct;
mod matchmaking;
mod rating;

pub use conduct::{Conduct, Mark, Penalty, STRIKE_MS, Verdict, verdict};
pub use matchmaking::{Candidate, form_matches};
pub use rating::{Change, Contender, MEETING_MS, Meeting, Rated, Rating, Standing, rate, refunds};
