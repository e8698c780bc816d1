//! A run's figures beside those of an earlier one. Both are read from their JSON reports.

mod changes;
mod figure;
mod noise;
mod summary;
#[cfg(test)]
mod tests;

pub(crate) use changes::{Comparison, Mark};
pub(crate) use summary::REPORT_VERSION;
pub use summary::{BadReport, Summary};
