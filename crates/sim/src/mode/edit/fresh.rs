//! How a value that the file does not have yet is written.

use serde_json::{Map, Value};
use toml_edit::{InlineTable, Item, Table};

/// These come first in a table, in this order.
const FIRST_KEYS: [&str; 6] = ["version", "id", "type", "name", "description", "map"];
/// And these last.
const LAST_KEYS: [&str; 3] = ["targets", "legend", "levels"];

/// The kind of table that a key is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Root,
    /// One with a header.
    Section,
    Inline,
    /// Its keys are symbols, so their letter case matters.
    Legend,
}

pub(super) fn in_order(table: &Map<String, Value>) -> Vec<(&String, &Value)> {
    let mut entries: Vec<_> = table.iter().filter(|(_, value)| !value.is_null()).collect();
    let rank = |keys: &[&str], key: &str| keys.iter().position(|known| *known == key);
    entries.sort_by_key(|(key, _)| (rank(&FIRST_KEYS, key).unwrap_or(usize::MAX), rank(&LAST_KEYS, key)));
    entries
}

pub(super) fn item(key: &str, new: &Value, place: Place) -> Item {
    match new {
        Value::Object(entries) if key == "legend" && matches!(place, Place::Root | Place::Section) => {
            Item::Table(table(entries, Place::Legend))
        }
        Value::Object(entries) if place == Place::Root => Item::Table(table(entries, Place::Section)),
        Value::Array(items)
            if place == Place::Root && !items.is_empty() && items.iter().all(Value::is_object) =>
        {
            let tables =
                items.iter().filter_map(Value::as_object).map(|entries| table(entries, Place::Section));
            Item::ArrayOfTables(tables.collect())
        }
        _ => Item::Value(value(key, new)),
    }
}

pub(super) fn table(entries: &Map<String, Value>, place: Place) -> Table {
    in_order(entries).into_iter().map(|(key, new)| (key, item(key, new, place))).collect()
}

pub(super) fn value(key: &str, new: &Value) -> toml_edit::Value {
    match new {
        Value::Array(rows) if key == "map" && rows.iter().all(Value::is_string) => {
            map(&rows.iter().filter_map(Value::as_str).flat_map(|row| [row, "\n"]).collect::<String>())
        }
        Value::Array(items) => {
            items.iter().filter(|item| !item.is_null()).map(|item| value("", item)).collect()
        }
        Value::Object(entries) => {
            let entries = in_order(entries).into_iter().map(|(key, new)| (key, value(key, new)));
            entries.collect::<InlineTable>().into()
        }
        Value::Number(number) => match number.as_i64() {
            Some(whole) => whole.into(),
            None => number.as_f64().unwrap_or_default().into(),
        },
        Value::Bool(flag) => (*flag).into(),
        Value::String(text) => text.into(),
        Value::Null => InlineTable::new().into(),
    }
}

/// One row to a line, with no escapes if some kind of quotes allows that.
fn map(rows: &str) -> toml_edit::Value {
    let quoted =
        ["\"", "'"].map(|quote| format!("{0}\n{rows}{0}", quote.repeat(3)).parse::<toml_edit::Value>());
    quoted.into_iter().flatten().find(|value| value.as_str() == Some(rows)).unwrap_or_else(|| rows.into())
}
