//! The compact form of a batch. `docs/reference/wire-formats.md` gives the layout.

mod batch;
mod bytes;
mod extras;
mod snapshot;
mod update;

pub use batch::{decode, encode, encode_ack, encode_compact};
pub use bytes::DecodeError;
pub(crate) use bytes::{Reader, Writer};
