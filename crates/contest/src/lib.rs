//! The rules of tournaments, ranked play and the daily board, with no IO, clock or randomness of their own.
//!
//! This crate is a part of the server, and has no interface for other programs.
#![doc(hidden)]

pub mod daily;
mod finish;
pub mod ranked;
pub mod tournament;

pub use finish::{Finish, finishes};
