//! A mode file's text, without what editors and web pages add to it.

use crate::decode_text;
use crate::mode::fault::ModeFault;

/// The file's text, with `\n` line ends.
pub(in crate::mode) fn decode(source: &[u8]) -> Result<String, ModeFault> {
    let text = decode_text(source).map_err(|error| ModeFault::new(error.line, "", error.to_string()))?;
    Ok(without_fence(normalize(&text)))
}

/// Text pasted from a web page brings no-break and zero-width spaces, and DOS ends a file with Ctrl-Z.
fn normalize(text: &str) -> String {
    text.trim_end_matches('\u{1a}')
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['\u{feff}', '\u{200b}'], "")
        .replace(['\u{a0}', '\u{202f}'], " ")
}

/// A mode copied from a Markdown page may still have its code fence. Every line keeps its number.
fn without_fence(text: String) -> String {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let Some((_language, inside)) = fenced.and_then(|rest| rest.split_once('\n')) else { return text };
    let blank_lines = &text[..text.len() - text.trim_start().len()];
    format!("{blank_lines}\n{inside}")
}
