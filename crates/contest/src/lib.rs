//! The rules of tournaments, ranked play, the daily board, public tables and quick play's bots, with no IO, clock or
//! randomness of their own.
//!
//! This crate is a part of the server, and has no interface for other programs.
#![doc(hidden)]

pub mod adapting;
pub mod daily;
mod finish;
pub mod ranked;
pub mod tables;
pub mod tournament;

pub use finish::{Finish, finishes};
