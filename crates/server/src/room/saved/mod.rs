//! A room as it is stored: its setup, and its state at each checkpoint. Each is a version byte and then postcard.
//!
//! A room is saved in the newest version. An older one is upgraded to that, and then restored.

mod codec;
mod restore;
mod save;
mod upgrade;
mod v1;
mod v2;

pub(crate) use codec::RestoreError;
