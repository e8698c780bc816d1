//! The modes that players check, try and share.

mod checker;
mod library;

pub(crate) use checker::ModeChecker;
pub(crate) use library::{ModeLibrary, Publisher};
