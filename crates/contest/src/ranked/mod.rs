//! Ranked play: who meets whom, and what a result does to their ratings.

mod matchmaking;
mod rating;

pub use matchmaking::{Candidate, form_matches, search_range};
pub use rating::{PROVISIONAL_MATCHES, REPEAT_WINDOW_MS, Rated, Rating, rate};
