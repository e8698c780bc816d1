//! From a file's bytes to a `ModeFile`, with the line of every key.

mod drawing;
mod shape;
mod syntax;

use super::fault::{Diagnostics, ModeFault};
use super::file::{self, ModeFile};
use crate::text::{read_text, with_plain_spaces};
use serde_json::Value;
use shape::{types, unquoted};
use syntax::{Content, Node};

pub(super) use drawing::{Doubt, Drawing};
pub(super) use shape::{keyword, one_line};

/// A value that is at fault is reported and left out, so that the rest of the file can still be checked.
/// The error is for a file that cannot be read at all.
pub(super) fn read(text: &str, file_name: &str) -> Result<(ModeFile, Diagnostics), Vec<ModeFault>> {
    let (value, report) = read_by(file::schema(), text, file_name)?;
    let file =
        serde_json::from_value(value).map_err(|error| vec![ModeFault::new(1, "", error.to_string())])?;
    Ok((file, report))
}

/// The same for a file of any shape.
pub(super) fn read_by(
    schema: &Value,
    text: &str,
    file_name: &str,
) -> Result<(Value, Diagnostics), Vec<ModeFault>> {
    let tree = syntax::parse(text, file_name)?;
    let mut report = Diagnostics::default();
    let value = shape::validate(&tree, schema, &mut report);
    // A later format's keys would only add noise.
    if report.has_fault_in("version") {
        return Err(report.into_faults().into_iter().filter(|fault| fault.key == "version").collect());
    }
    match value {
        Some(value) => Ok((value, report)),
        None => Err(report.into_faults()),
    }
}

/// Nothing in a mode needs an odd space, and a map that is pasted from a web page is full of them.
pub(super) fn decode(source: &[u8]) -> Result<String, ModeFault> {
    let text = read_text(source).map_err(|error| ModeFault::new(error.line, "", error.to_string()))?;
    Ok(with_plain_spaces(&text))
}

/// A mode file as JSON in the shape of its schema, for an editor. Nothing is filled in, and no range is checked.
///
/// `None` if the text does not parse. Unknown keys are left out, as is a value that no field of a form could hold.
pub(super) fn outline(text: &str) -> Option<Value> {
    outline_of(&syntax::parse(text, "").ok()?, file::schema())
}

fn outline_of(node: &Node, schema: &Value) -> Option<Value> {
    let allows = |name: &str| types(schema).any(|allowed| allowed == name);
    let is_map = allows("string") && allows("array");
    let rows = |lines: Vec<&str>, at_quotes| Drawing::read(&lines, at_quotes).into_rectangle().into();
    match &node.content {
        Content::Text { text, first_line } if is_map => {
            Some(rows(text.lines().collect(), *first_line == Some(node.line)))
        }
        Content::List(items) if is_map => {
            Some(rows(items.iter().map(text_of).collect::<Option<_>>()?, false))
        }
        Content::Flag(flag) if allows("boolean") => Some((*flag).into()),
        Content::Number(number) if number.is_finite() && (allows("integer") || allows("number")) => {
            let is_whole = number.fract() == 0.0 && number.abs() < 1e15;
            Some(if is_whole { (*number as i64).into() } else { (*number).into() })
        }
        Content::Text { text, .. } if allows("string") => {
            let choice = schema["enum"].as_array().into_iter().flatten().find(|it| **it == keyword(text));
            Some(choice.cloned().unwrap_or_else(|| text.as_str().into()))
        }
        // A form shows what was typed in place of a number, beside its fault.
        Content::Text { text, .. } if ["integer", "number", "boolean"].into_iter().any(allows) => {
            let meant =
                unquoted(text).and_then(|content| outline_of(&Node { line: node.line, content }, schema));
            meant.or_else(|| Some(text.as_str().into()))
        }
        Content::List(items) if allows("array") => {
            items.iter().map(|item| outline_of(item, &schema["items"])).collect()
        }
        Content::Table(entries) if allows("object") => {
            let entry = |(written, node): &(String, Node)| match schema["properties"].get(keyword(written)) {
                Some(known) => Some((keyword(written), outline_of(node, known)?)),
                None => Some((written.clone(), outline_of(node, &schema["additionalProperties"])?)),
            };
            Some(Value::Object(entries.iter().filter_map(entry).collect()))
        }
        _ => None,
    }
}

fn text_of(node: &Node) -> Option<&str> {
    if let Content::Text { text, .. } = &node.content { Some(text) } else { None }
}
