//! A mode file as JSON in the shape of its schema, for an editor. Nothing is filled in, and no range is checked.

use super::drawing::Drawing;
use super::shape::{keyword, types, unquoted};
use super::syntax::{self, Content, Node};
use crate::mode::file;
use serde_json::Value;

/// `None` if the text does not parse. Unknown keys are left out, as is a value that no field of a form could hold.
pub(in crate::mode) fn outline(text: &str) -> Option<Value> {
    value(&syntax::parse(text, "").ok()?, file::schema())
}

fn value(node: &Node, schema: &Value) -> Option<Value> {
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
            let meant = unquoted(text).and_then(|content| value(&Node { line: node.line, content }, schema));
            meant.or_else(|| Some(text.as_str().into()))
        }
        Content::List(items) if allows("array") => {
            items.iter().map(|item| value(item, &schema["items"])).collect()
        }
        Content::Table(entries) if allows("object") => {
            let entry = |(written, node): &(String, Node)| match schema["properties"].get(keyword(written)) {
                Some(known) => Some((keyword(written), value(node, known)?)),
                None => Some((written.clone(), value(node, &schema["additionalProperties"])?)),
            };
            Some(Value::Object(entries.iter().filter_map(entry).collect()))
        }
        _ => None,
    }
}

fn text_of(node: &Node) -> Option<&str> {
    if let Content::Text { text, .. } = &node.content { Some(text) } else { None }
}
