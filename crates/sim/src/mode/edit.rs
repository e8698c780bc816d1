//! Writes changed values into a mode's TOML, and leaves the rest of the text as it is.

use super::read;
use super::read::keyword;
use crate::text::with_lower_case_flags;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike};

/// From a text and the values that it should have to a new text.
pub(super) fn rewrite(text: &str, file: &Value) -> Option<String> {
    let text =
        if text.trim_start().starts_with('{') { json_as_toml(text)? } else { with_lower_case_flags(text) };
    let (old, (heading, body)) = (read::outline(&text)?, split_heading(&text));
    let mut document: DocumentMut = body.parse().ok()?;
    merge_table(document.as_table_mut(), old.as_object()?, file.as_object()?, Place::Root);
    let written = document.to_string();
    let written = if body.trim().is_empty() { written.trim_start() } else { &written };
    let gap = if heading.is_empty() || heading.ends_with('\n') { "" } else { "\n" };
    Some(format!("{heading}{gap}{written}"))
}

fn json_as_toml(json: &str) -> Option<String> {
    let mut document = DocumentMut::new();
    merge_table(document.as_table_mut(), &Map::new(), &serde_json::from_str(json).ok()?, Place::Root);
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

/// A longer list is at fault anyway, and is written afresh.
const LONGEST_MERGED: usize = 64;

type Entries = Map<String, Value>;
type Likeness<'a> = &'a dyn Fn(&Value, &Value) -> bool;

/// Applies the difference between two outlines to the TOML that the first was read from.
fn merge_table(toml: &mut dyn TableLike, old: &Entries, new: &Entries, place: Place) {
    let respelt = toml.iter().filter(|(written, _)| place != Place::Legend && !old.contains_key(*written));
    let spellings: BTreeMap<_, _> =
        respelt.map(|(written, _)| (keyword(written), written.to_owned())).collect();
    for key in old.keys().filter(|key| new.get(*key).is_none_or(Value::is_null)) {
        toml.remove(spellings.get(key).unwrap_or(key));
    }
    for (key, value) in in_order(new).into_iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        let written = spellings.get(key).unwrap_or(key);
        match toml.get_mut(written) {
            Some(found) => merge_item(found, key, old.get(key).unwrap_or(&Value::Null), value, place),
            None => _ = toml.insert(key, fresh_item(key, value, place)),
        }
    }
}

fn merge_item(toml: &mut Item, key: &str, old: &Value, new: &Value, place: Place) {
    let inner = |usual| if key == "legend" { Place::Legend } else { usual };
    match (toml, old, new) {
        (Item::Table(section), Value::Object(old), Value::Object(new)) => {
            merge_table(section, old, new, inner(Place::Section));
            // An empty `[smash]` still turns the smash on, so it needs a header.
            if section.is_empty() {
                section.set_dotted(false);
                section.set_implicit(false);
            }
        }
        (Item::Value(toml_edit::Value::InlineTable(inline)), Value::Object(old), Value::Object(new)) => {
            edit_inline(inline, old, new, inner(Place::Inline))
        }
        (Item::ArrayOfTables(sections), Value::Array(old), Value::Array(new)) if are_tables(old, new) => {
            section_list(sections, old, new)
        }
        (Item::Value(toml_edit::Value::Array(list)), Value::Array(old), Value::Array(new))
            if are_tables(old, new) =>
        {
            inline_list(list, old, new)
        }
        (Item::Value(written), ..) => {
            let decor = written.decor().clone();
            *written = fresh_value(key, new);
            *written.decor_mut() = decor;
        }
        (toml, ..) => *toml = fresh_item(key, new, place),
    }
}

fn edit_inline(inline: &mut toml_edit::InlineTable, old: &Entries, new: &Entries, place: Place) {
    let has_comments = inline.to_string().trim().contains('\n');
    merge_table(inline, old, new, place);
    if inline.is_empty() {
        inline.set_dotted(false);
    }
    // The space before the closing brace belongs to the last value, which may be another now.
    if !has_comments && !old.keys().eq(new.keys()) {
        inline.fmt();
    }
}

fn are_tables(old: &[Value], new: &[Value]) -> bool {
    [old, new]
        .iter()
        .all(|list| (1..=LONGEST_MERGED).contains(&list.len()) && list.iter().all(Value::is_object))
}

fn section_list(sections: &mut ArrayOfTables, old: &[Value], new: &[Value]) {
    let (origins, before) = (origins(old, new), std::mem::take(sections));
    let has_moved = !origins.iter().copied().eq((0..old.len()).map(Some));
    let position = before.iter().next().and_then(Table::position);
    for (origin, new) in origins.into_iter().zip(new.iter().filter_map(Value::as_object)) {
        let kept = origin.and_then(|index| Some((before.get(index)?.clone(), old[index].as_object()?)));
        let mut section = match kept {
            Some((mut section, old)) => {
                merge_table(&mut section, old, new, Place::Section);
                section
            }
            None => fresh_table(new, Place::Section),
        };
        if has_moved {
            move_to(&mut section, position);
        }
        sections.push(section);
    }
}

/// Tables are written in order of position, and those of one position in the order of their lists.
fn move_to(section: &mut Table, position: Option<isize>) {
    section.set_position(position);
    for (_, inner) in section.iter_mut() {
        match inner {
            Item::Table(inner) => move_to(inner, position),
            Item::ArrayOfTables(list) => list.iter_mut().for_each(|inner| move_to(inner, position)),
            _ => {}
        }
    }
}

fn inline_list(list: &mut Array, old: &[Value], new: &[Value]) {
    let before: Vec<_> = list.iter().cloned().collect();
    let indentation = before.last().and_then(|last| last.decor().prefix()?.as_str()?.rsplit_once('\n'));
    let prefix = indentation.map_or(" ".to_owned(), |(_, spaces)| format!("\n{spaces}"));
    list.clear();
    for (origin, new) in origins(old, new).into_iter().zip(new) {
        let Some(index) = origin else {
            list.push_formatted(fresh_value("", new).decorated(prefix.as_str(), ""));
            continue;
        };
        let mut kept = Item::Value(before[index].clone());
        merge_item(&mut kept, "", &old[index], new, Place::Inline);
        kept.into_value().into_iter().for_each(|kept| list.push_formatted(kept));
    }
}

/// For each new table, the old one that it continues: an equal one, else one with its name, id or map, else the
/// first that is left.
fn origins(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let shares = |old: &Value, new: &Value, key| !old[key].is_null() && old[key] == new[key];
    let tests: [Likeness; 4] = [
        &|old, new| old == new,
        &|old, new| shares(old, new, "name") || shares(old, new, "id"),
        &|old, new| shares(old, new, "map"),
        &|_, _| true,
    ];
    let mut origins = vec![None; new.len()];
    // Of two tables that were alike, the one that stays as it was keeps its place.
    for (index, origin) in origins.iter_mut().enumerate() {
        *origin = (old.get(index) == Some(&new[index])).then_some(index);
    }
    for is_same in tests {
        for (index, new) in new.iter().enumerate() {
            let mut unused = (0..old.len()).filter(|it| !origins.contains(&Some(*it)));
            let found = unused.find(|&it| is_same(&old[it], new));
            origins[index] = origins[index].or(found);
        }
    }
    origins
}

/// These come first in a table, in this order.
const FIRST_KEYS: [&str; 6] = ["version", "id", "type", "name", "description", "map"];
/// And these last.
const LAST_KEYS: [&str; 3] = ["targets", "legend", "levels"];

/// The kind of table that a key is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Root,
    /// One with a header.
    Section,
    Inline,
    /// Its keys are symbols, so their letter case matters.
    Legend,
}

fn in_order(table: &Map<String, Value>) -> Vec<(&String, &Value)> {
    let mut entries: Vec<_> = table.iter().filter(|(_, value)| !value.is_null()).collect();
    let rank = |keys: &[&str], key: &str| keys.iter().position(|known| *known == key);
    entries.sort_by_key(|(key, _)| (rank(&FIRST_KEYS, key).unwrap_or(usize::MAX), rank(&LAST_KEYS, key)));
    entries
}

/// How a value that the file does not have yet is written.
fn fresh_item(key: &str, new: &Value, place: Place) -> Item {
    match new {
        Value::Object(entries) if key == "legend" && matches!(place, Place::Root | Place::Section) => {
            Item::Table(fresh_table(entries, Place::Legend))
        }
        Value::Object(entries) if place == Place::Root => Item::Table(fresh_table(entries, Place::Section)),
        Value::Array(items)
            if place == Place::Root && !items.is_empty() && items.iter().all(Value::is_object) =>
        {
            let tables =
                items.iter().filter_map(Value::as_object).map(|entries| fresh_table(entries, Place::Section));
            Item::ArrayOfTables(tables.collect())
        }
        _ => Item::Value(fresh_value(key, new)),
    }
}

fn fresh_table(entries: &Map<String, Value>, place: Place) -> Table {
    in_order(entries).into_iter().map(|(key, new)| (key, fresh_item(key, new, place))).collect()
}

fn fresh_value(key: &str, new: &Value) -> toml_edit::Value {
    match new {
        Value::Array(rows) if key == "map" && rows.iter().all(Value::is_string) => {
            map(&rows.iter().filter_map(Value::as_str).flat_map(|row| [row, "\n"]).collect::<String>())
        }
        Value::Array(items) => {
            items.iter().filter(|item| !item.is_null()).map(|item| fresh_value("", item)).collect()
        }
        Value::Object(entries) => {
            let entries = in_order(entries).into_iter().map(|(key, new)| (key, fresh_value(key, new)));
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
