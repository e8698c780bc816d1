//! PonGo's wire format, for its clients. To a room they are ordinary players in the `classic` mode.

mod session;
mod translator;
mod wire;

pub(crate) use session::{PongoSessions, error_frame};
