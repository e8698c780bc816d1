//! Ranked play: who meets whom, and what a result does to their ratings.

mod matchmaking;
mod rating;

pub use matchmaking::{Candidate, form_matches, has_forfeited, penalty_after_forfeit, search_range};
pub use rating::{Contender, PROVISIONAL_MATCHES, REPEAT_WINDOW_MS, Rated, Rating, contenders, rate};
