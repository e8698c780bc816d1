//! Matchmaking and ratings, and how fast the two together find out who is better.

mod ladder;
mod matchmaking;
mod rating;
mod simulation;
