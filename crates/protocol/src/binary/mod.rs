//! The compact form of a batch. `docs/protocol.md` gives the layout.

mod batch;
mod bytes;
mod compact;
mod error;
mod extras;
mod grid;
mod snapshot;
mod update;

pub use batch::{decode, encode};
pub(crate) use bytes::{Reader, Writer};
pub use compact::{encode_ack, encode_compact};
pub use error::DecodeError;
