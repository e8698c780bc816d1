//! A room as it is stored: its setup, and its state at each checkpoint. Each is a version byte and then its body.
//!
//! Rooms are saved as version 3, which `form.rs` describes and which can grow. Versions 1 and 2 are only read.

mod codec;
mod form;
mod live;
mod upgrade;
mod v1;
mod v2;

pub(crate) use codec::RestoreError;
