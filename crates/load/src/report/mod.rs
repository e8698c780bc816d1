//! What a run found, and the verdict on it, as JSON, text and HTML.

mod document;
mod figures;
mod html;
mod recording;
mod table;
#[cfg(test)]
mod tests;

pub use document::{Report, Verdict};
pub(crate) use figures::Sample;
pub use recording::Recording;
pub(crate) use recording::{GroupRecord, TesterRecord};
