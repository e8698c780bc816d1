//! `brickpong simulate`: plays matches between bots, and shows how a mode plays.

mod command;
mod play;
mod summary;
mod text;

pub(crate) use command::{Args, run};
