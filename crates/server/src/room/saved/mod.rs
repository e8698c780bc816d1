//! A room as it is stored: its setup, and its state at each checkpoint. Each is a version byte and then postcard.

mod convert;
mod v1;

pub(crate) use convert::RestoreError;
