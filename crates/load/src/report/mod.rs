//! What a run found, and the verdict on it, as JSON, text and HTML.

mod document;
mod figures;
mod html;
mod table;
#[cfg(test)]
mod tests;

pub use document::{Report, Verdict};
pub(crate) use figures::{RunData, Sample};
