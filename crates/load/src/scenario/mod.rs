//! What a run is asked to do. A scenario comes from a file, or from the flags that are its short form.

mod definition;
mod faults;
mod file;
#[cfg(test)]
mod tests;
mod values;

pub(crate) use definition::{Group, Kind, Stage};
pub use definition::{Scenario, Transport};
pub use file::SHIPPED;
pub(crate) use values::{Share, Time};
pub use values::{factor, time};
