//! The game loop: a room with its tickers, and no IO.

mod broadcaster;
mod checkpointer;
mod encoder;
mod game_loop;
mod pacer;
#[cfg(test)]
mod simulation;
mod stall_watch;
mod ticker;
mod transport;

pub(crate) use encoder::{Encoder, Encoding};
pub(crate) use game_loop::{GameLoop, Output, Progress, Schedule};
pub(crate) use ticker::Ticker;
pub(crate) use transport::Transport;
