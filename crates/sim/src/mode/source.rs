//! A mode file's text, as an editor reads and changes it.

use super::{edit, read};
use crate::text::without_comments;
use serde_json::Value;

/// A file's text with `\n` line ends, and without what editors and web pages add to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModeText(pub String);

impl ModeText {
    /// `None` if the bytes are not text.
    pub fn decode(source: &[u8]) -> Option<ModeText> {
        read::decode(source).ok().map(ModeText)
    }

    /// The same mode in the same layout. The text must parse.
    pub fn without_comments(&self) -> ModeText {
        let is_json = self.0.trim_start().starts_with('{');
        if is_json { self.clone() } else { ModeText(without_comments(&self.0)) }
    }

    /// The keys that it has, in the shape of the schema, with each map as rows of one length. Unknown keys are left
    /// out, as is a value that no field of a form could hold. `None` if it does not parse.
    pub fn outline(&self) -> Option<Value> {
        read::outline(&self.0)
    }

    /// TOML whose outline is `file`. What the two outlines agree on stays as it was written, as do comments and all
    /// that an outline leaves out. `None` if this text does not parse.
    pub fn with_outline(&self, file: &Value) -> Option<ModeText> {
        edit::rewrite(&self.0, file).map(ModeText)
    }
}
