//! The statements of the operator's console.

pub(crate) mod audit;
pub(crate) mod census;
pub(crate) mod mode_list;
pub(crate) mod paging;
pub(crate) mod removal;
pub(crate) mod renaming;
pub(crate) mod reports;
pub(crate) mod sanctions;
