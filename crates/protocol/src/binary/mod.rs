//! The compact form of a batch. `docs/protocol.md` gives the layout.

mod batch;
mod bytes;
mod error;
mod grid;
mod snapshot;
mod update;

pub use batch::{decode, encode};
pub use error::DecodeError;
