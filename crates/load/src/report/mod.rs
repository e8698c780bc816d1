//! What a run found, and the verdict on it, as JSON, text and HTML.

mod chart;
mod comparison_table;
mod document;
mod figures;
mod html;
mod layout;
mod run_data;
mod sample;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub use document::{Report, Verdict};
pub(crate) use run_data::RunData;
pub(crate) use sample::Sample;
