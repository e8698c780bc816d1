//! Bytes as editors save them, to text with `\n` line ends.

use crate::mode::fault::ModeFault;

pub(in crate::mode) fn decode(source: &[u8]) -> Result<String, ModeFault> {
    let text = match source {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(source, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(source, u16::from_be_bytes),
        _ => std::str::from_utf8(source)
            .map(str::to_owned)
            .map_err(|error| String::from_utf8_lossy(&source[..error.valid_up_to()]).into_owned()),
    };
    match text {
        Ok(text) => Ok(without_fence(tidy(&text))),
        Err(readable) => {
            let mut fault = ModeFault::new(tidy(&readable).split('\n').count(), "", "this is not UTF-8 text");
            fault.suggest("save the file as UTF-8");
            Err(fault)
        }
    }
}

/// The error is the text before the first thing that is not UTF-16.
fn utf16(source: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd_byte) = source.as_chunks();
    let mut text = String::new();
    for symbol in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match symbol {
            Ok(symbol) => text.push(symbol),
            Err(_) => return Err(text),
        }
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(text) }
}

/// Text pasted from a web page brings no-break and zero-width spaces, and DOS ends a file with Ctrl-Z.
fn tidy(text: &str) -> String {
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
