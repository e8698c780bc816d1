//! Bytes to text, for mode files and config files.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;
use toml::de::DeTable;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// A file that is neither UTF-8 nor UTF-16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not UTF-8 text; save the file as UTF-8")]
pub struct BadText {
    /// Where the first bad byte is, counted from 1.
    pub line: usize,
}

/// A file's text with `\n` line ends, and without what editors and web pages add to it. Every line keeps its number,
/// and what is in quotes keeps its spaces, since it may be a path or a password.
pub fn read_text(bytes: &[u8]) -> Result<String, BadText> {
    let text = decode_text(bytes)?
        .trim_start_matches('\u{feff}')
        // DOS ends a file with Ctrl-Z.
        .trim_end_matches('\u{1a}')
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let tidy = |(kind, written): (TokenKind, &str)| match kind {
        TokenKind::Atom => with_plain_spaces(written),
        _ => written.to_owned(),
    };
    Ok(without_fence(tokens(&text).map(tidy).collect()))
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

/// Text pasted from a web page brings no-break and zero-width spaces.
pub(crate) fn with_plain_spaces(text: &str) -> String {
    text.replace(['\u{feff}', '\u{200b}'], "").replace(['\u{a0}', '\u{202f}'], " ")
}

/// Text copied from a Markdown page may still have its code fence.
fn without_fence(text: String) -> String {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let Some((_language, inside)) = fenced.and_then(|rest| rest.split_once('\n')) else { return text };
    let blank_lines = &text[..text.len() - text.trim_start().len()];
    format!("{blank_lines}\n{inside}")
}

/// TOML refuses `True` and `FALSE`, and says where they are.
pub fn with_lower_case_flags(text: &str) -> String {
    let mut mended = text.to_owned();
    for span in DeTable::parse_recoverable(text).1.iter().filter_map(toml::de::Error::span) {
        let is_flag = |word: &&mut str| ["true", "false"].iter().any(|flag| word.eq_ignore_ascii_case(flag));
        if let Some(word) = mended.get_mut(span).filter(is_flag) {
            word.make_ascii_lowercase();
        }
    }
    mended
}

/// Of TOML that parses. A line that was only a comment goes whole.
pub(crate) fn without_comments(text: &str) -> String {
    let (mut kept, mut skips_line_end) = (String::new(), false);
    for (kind, written) in tokens(text) {
        if kind == TokenKind::Comment {
            kept.truncate(kept.trim_end_matches([' ', '\t']).len());
            skips_line_end = kept.is_empty() || kept.ends_with('\n');
        } else if !std::mem::take(&mut skips_line_end) {
            kept += written;
        }
    }
    kept.trim_start().to_owned()
}

fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, &str)> {
    Source::new(text).lex().map(|token| (token.kind(), &text[token.span().start()..token.span().end()]))
}
