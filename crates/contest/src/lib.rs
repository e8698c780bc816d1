//! The rules of tournaments and ranked play, with no IO, clock or randomness of their own.
//!
//! This crate is a part of the server, and has no interface for other programs.
#![doc(hidden)]

mod finish;
pub mod ranked;
pub mod tournament;

pub use finish::{Finish, finishes};
