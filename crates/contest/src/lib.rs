//! The rules of tournaments, ranked play, the daily board and public tables, with no IO, clock or randomness of their own.
//!
//! This crate is a part of the server, and has no interface for other programs.
#![doc(hidden)]

pub mod daily;
mod finish;
pub mod ranked;
pub mod tables;
pub mod tournament;

pub use finish::{Finish, finishes};
