//! The modes that players check, try and share.

mod checker;
mod job_queue;
mod library;
mod publisher;
mod report;
mod simulation;

pub(crate) use checker::ModeChecker;
pub(crate) use library::ModeLibrary;
pub(crate) use publisher::Publisher;
