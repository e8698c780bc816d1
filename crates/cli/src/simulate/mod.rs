//! `brickpong simulate`: plays matches between bots, models of people and programs, and shows how a mode plays.

mod command;
mod lineup;
mod play;
mod program;
mod programs;
mod report;
mod seat_summary;
mod summary;
mod text;

pub(crate) use command::{Args, run};
