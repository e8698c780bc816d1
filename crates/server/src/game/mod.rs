//! The game loop: a room with its tickers, and no IO.

mod broadcaster;
mod game_loop;
#[cfg(test)]
mod simulation;
mod ticker;

pub(crate) use broadcaster::{Encoder, Encoding, Transport};
pub(crate) use game_loop::{GameLoop, Output, Progress, Schedule};
pub(crate) use ticker::Ticker;
