//! TOML and JSON, parsed into one kind of tree that knows its lines.

use crate::mode::fault::ModeFault;
use crate::text::with_lower_case_flags;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// No key of a mode lies half as deep.
const DEEPEST: usize = 12;

#[derive(Debug)]
pub(super) struct Node {
    pub line: usize,
    pub content: Content,
}

#[derive(Debug)]
pub(super) enum Content {
    Null,
    Flag(bool),
    Number(f64),
    /// `first_line` is set if the text runs over several lines of the file.
    Text {
        text: String,
        first_line: Option<usize>,
    },
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

pub(super) fn parse(text: &str, file_name: &str) -> Result<Node, Vec<ModeFault>> {
    let named_json = file_name.to_lowercase().ends_with(".json");
    if named_json || text.trim_start().starts_with('{') {
        let source = Source::new(text);
        let tree = serde_json::from_str(text).and_then(|raw| source.json(raw, 0));
        return tree.map_err(|error| vec![source.json_fault(&error)]);
    }
    let text = with_lower_case_flags(text);
    let source = Source::new(&text);
    match DeTable::parse_recoverable(&text) {
        (table, errors) if errors.is_empty() => {
            Ok(Node { line: 1, content: source.toml_table(table.get_ref()) })
        }
        (_, errors) => {
            let mut faults: Vec<_> = errors.iter().map(|error| source.toml_fault(error)).collect();
            // A line's first error is the cause of its others.
            faults.sort_by_key(|fault| fault.line);
            faults.dedup_by_key(|fault| fault.line);
            Err(faults)
        }
    }
}

struct Source<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str) -> Source<'a> {
        Source { text, line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    fn line_text(&self, line: usize) -> &str {
        let start =
            line.checked_sub(2).and_then(|before| self.line_ends.get(before)).map_or(0, |end| end + 1);
        self.text[start..].lines().next().unwrap_or_default()
    }

    fn toml_table(&self, table: &DeTable) -> Content {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let entry = |(key, value): (&Spanned<toml::de::DeString>, _)| {
            (key.get_ref().to_string(), Node { line: self.line_at(key.span().start), ..self.toml(value) })
        };
        Content::Table(entries.into_iter().map(entry).collect())
    }

    fn toml(&self, value: &Spanned<DeValue>) -> Node {
        let content = match value.get_ref() {
            DeValue::Boolean(flag) => Content::Flag(*flag),
            DeValue::Integer(number) => Content::Number(
                i128::from_str_radix(number.as_str(), number.radix()).map_or(f64::INFINITY, |n| n as f64),
            ),
            DeValue::Float(number) => Content::Number(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::String(text) => {
                Content::Text { text: text.to_string(), first_line: self.first_line(value.span()) }
            }
            DeValue::Datetime(time) => Content::Text { text: time.to_string(), first_line: None },
            DeValue::Array(items) => Content::List(items.iter().map(|item| self.toml(item)).collect()),
            DeValue::Table(table) => self.toml_table(table),
        };
        Node { line: self.line_at(value.span().start), content }
    }

    /// TOML drops a line end that directly follows the opening quotes.
    fn first_line(&self, string: Range<usize>) -> Option<usize> {
        let written = self.text.get(string.clone())?;
        let dropped = written.find('\n')? == "'''".len();
        Some(self.line_at(string.start) + usize::from(dropped))
    }

    fn toml_fault(&self, error: &toml::de::Error) -> ModeFault {
        let line = self.line_at(error.span().map_or(0, |span| span.start));
        self.syntax_fault(line, '=', format!("not valid TOML: {}", error.message()))
    }

    fn json(&self, raw: &RawValue, depth: usize) -> serde_json::Result<Node> {
        let written = raw.get();
        let content = match written.as_bytes().first() {
            Some(b'{' | b'[') if depth == DEEPEST => Content::List(Vec::new()),
            Some(b'{') => {
                let entries = serde_json::Deserializer::from_str(written).deserialize_map(Entries)?;
                let nodes = entries.into_iter().map(|(key, raw)| Ok((key, self.json(raw, depth + 1)?)));
                Content::Table(nodes.collect::<serde_json::Result<_>>()?)
            }
            Some(b'[') => {
                let items = serde_json::from_str::<Vec<&RawValue>>(written)?.into_iter();
                Content::List(items.map(|raw| self.json(raw, depth + 1)).collect::<Result<_, _>>()?)
            }
            Some(b'-' | b'0'..=b'9') => Content::Number(written.parse().unwrap_or(f64::NAN)),
            _ => match serde_json::from_str(written)? {
                Value::Bool(flag) => Content::Flag(flag),
                Value::String(text) => Content::Text { text, first_line: None },
                _ => Content::Null,
            },
        };
        // A raw value is a slice of the whole text.
        Ok(Node { line: self.line_at(written.as_ptr().addr() - self.text.as_ptr().addr()), content })
    }

    fn json_fault(&self, error: &serde_json::Error) -> ModeFault {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let line = error.line().max(1);
        let mut fault = self.syntax_fault(line, ':', format!("not valid JSON: {cause}"));
        let before = self.text.lines().take(line - 1).filter(|line| !line.trim().is_empty()).last();
        if self.line_text(line).trim().starts_with(['}', ']'])
            && before.is_some_and(|it| it.trim().ends_with(','))
        {
            fault.suggest("remove the comma after the last item");
        }
        fault
    }

    fn syntax_fault(&self, line: usize, separator: char, cause: String) -> ModeFault {
        let written = self.line_text(line);
        let key = written.split_once(separator).map_or("", |(key, _)| key.trim().trim_matches('"'));
        let is_key = key.len() <= 40 && key.chars().all(|symbol| symbol.is_alphanumeric() || symbol == '_');
        let mut fault = ModeFault::new(line, if is_key { key } else { "" }, cause);
        if written.contains(['“', '”', '„', '‘', '’']) {
            fault.suggest("use straight quotes (\") in place of curly ones");
        } else if written.contains("//") {
            fault.suggest("JSON has no comments, and TOML's start with `#`");
        }
        fault
    }
}

/// An object's entries in order, a repeated key included.
struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
