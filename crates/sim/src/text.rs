//! Bytes to text, for mode files and config files.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;

/// A file that is neither UTF-8 nor UTF-16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not UTF-8 text; save the file as UTF-8")]
pub struct BadText {
    /// Where the first bad byte is, counted from 1.
    pub line: usize,
}

/// Decodes UTF-8 or UTF-16, and drops a byte-order mark.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, BadText> {
    // The format allows UTF-16 without a mark, which encoding_rs does not recognise. A mark overrides this.
    let unmarked = match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, _, malformed) = unmarked.decode(bytes);
    if malformed {
        let readable = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(BadText { line: readable.split('\n').count() });
    }
    Ok(text)
}
