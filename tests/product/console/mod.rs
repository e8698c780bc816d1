//! The operator's console. The scenarios that take nodes run on a cluster too.

pub(crate) mod bans;
pub(crate) mod modes;
pub(crate) mod names;
pub(crate) mod operator;
pub(crate) mod records;
pub(crate) mod rooms;
mod token;
