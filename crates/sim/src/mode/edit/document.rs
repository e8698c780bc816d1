//! From a text and the values that it should have to a new text.

use super::fresh::Place;
use super::merge;
use crate::mode::read::outline;
use crate::text::with_lower_case_flags;
use serde_json::{Map, Value};
use toml_edit::DocumentMut;

pub(in crate::mode) fn rewrite(text: &str, file: &Value) -> Option<String> {
    let text =
        if text.trim_start().starts_with('{') { json_as_toml(text)? } else { with_lower_case_flags(text) };
    let (old, (heading, body)) = (outline(&text)?, split_heading(&text));
    let mut document: DocumentMut = body.parse().ok()?;
    merge::table(document.as_table_mut(), old.as_object()?, file.as_object()?, Place::Root);
    let written = document.to_string();
    let written = if body.trim().is_empty() { written.trim_start() } else { &written };
    let gap = if heading.is_empty() || heading.ends_with('\n') { "" } else { "\n" };
    Some(format!("{heading}{gap}{written}"))
}

fn json_as_toml(json: &str) -> Option<String> {
    let mut document = DocumentMut::new();
    merge::table(document.as_table_mut(), &Map::new(), &serde_json::from_str(json).ok()?, Place::Root);
    Some(document.to_string().trim_start().to_owned())
}

/// Comments that a blank line parts from the first key are about the file, and stay at its top.
fn split_heading(text: &str) -> (&str, &str) {
    let (mut read, mut heading) = (0, 0);
    for line in text.split_inclusive('\n') {
        read += line.len();
        match line.trim() {
            "" => heading = read,
            comment if comment.starts_with("#:schema") => heading = read,
            comment if comment.starts_with('#') => {}
            _ => return text.split_at(heading),
        }
    }
    (text, "")
}
