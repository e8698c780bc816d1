//! The operator's console. The scenarios that take nodes run on a cluster too.

pub(crate) mod operator;
pub(crate) mod records;
pub(crate) mod rooms;
pub(crate) mod sanctions;
mod token;
