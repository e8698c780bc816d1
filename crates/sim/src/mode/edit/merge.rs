//! Applies the difference between two outlines to the TOML that the first was read from.

use super::fresh::{self, Place};
use crate::mode::read::keyword;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use toml_edit::{Array, ArrayOfTables, Item, Table, TableLike};

/// A longer list is at fault anyway, and is written afresh.
const LONGEST_MERGED: usize = 64;

type Entries = Map<String, Value>;
type Likeness<'a> = &'a dyn Fn(&Value, &Value) -> bool;

pub(super) fn table(toml: &mut dyn TableLike, old: &Entries, new: &Entries, place: Place) {
    let respelt = toml.iter().filter(|(written, _)| place != Place::Legend && !old.contains_key(*written));
    let spellings: BTreeMap<_, _> =
        respelt.map(|(written, _)| (keyword(written), written.to_owned())).collect();
    for key in old.keys().filter(|key| new.get(*key).is_none_or(Value::is_null)) {
        toml.remove(spellings.get(key).unwrap_or(key));
    }
    for (key, value) in fresh::in_order(new).into_iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        let written = spellings.get(key).unwrap_or(key);
        match toml.get_mut(written) {
            Some(found) => item(found, key, old.get(key).unwrap_or(&Value::Null), value, place),
            None => _ = toml.insert(key, fresh::item(key, value, place)),
        }
    }
}

fn item(toml: &mut Item, key: &str, old: &Value, new: &Value, place: Place) {
    let inner = |usual| if key == "legend" { Place::Legend } else { usual };
    match (toml, old, new) {
        (Item::Table(section), Value::Object(old), Value::Object(new)) => {
            table(section, old, new, inner(Place::Section));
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
            *written = fresh::value(key, new);
            *written.decor_mut() = decor;
        }
        (toml, ..) => *toml = fresh::item(key, new, place),
    }
}

fn edit_inline(inline: &mut toml_edit::InlineTable, old: &Entries, new: &Entries, place: Place) {
    let has_comments = inline.to_string().trim().contains('\n');
    table(inline, old, new, place);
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
                table(&mut section, old, new, Place::Section);
                section
            }
            None => fresh::table(new, Place::Section),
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
            list.push_formatted(fresh::value("", new).decorated(prefix.as_str(), ""));
            continue;
        };
        let mut kept = Item::Value(before[index].clone());
        item(&mut kept, "", &old[index], new, Place::Inline);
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
