//! A level's text map, centred on the arena's grid.

use super::legend::Legends;
use super::measures;
use crate::Grid;
use crate::mode::fault::{Diagnostics, MapCell};
use crate::mode::file::{MapText, ModeFile};
use crate::mode::read::{Doubt, Drawing};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// For each map.
const MOST_UNKNOWN_SYMBOLS: usize = 10;

pub(super) fn read(map: &MapText, level: usize, report: &Diagnostics) -> Drawing {
    let (key, first_row) = (format!("levels[{level}].map"), format!("levels[{level}].map[0]"));
    let starts_at_quotes = matches!(map, MapText::Text(_))
        && report.is_written(&first_row)
        && report.line(&first_row) == report.line(&key);
    Drawing::read(&map.lines(), starts_at_quotes)
}

/// The arena's grid, and the column and row in it of the map's first cell. `None` for a map that cannot be laid out.
pub(super) fn draw(
    file: &ModeFile,
    level: usize,
    drawing: &Drawing,
    legends: &mut Legends,
    report: &mut Diagnostics,
) -> Option<(Grid, (usize, usize))> {
    let (key, rows) = (format!("levels[{level}].map"), &drawing.rows);
    let Some(width) = usual_width(drawing) else {
        report.fault(&key, "the map has no rows").suggest("leave `map` out for a generated board");
        return None;
    };
    if !is_clear(drawing, &key, report) {
        return None;
    }
    let (cells, widest) = (usize::from(file.arena.cells), measures::widest_map(file));
    if width.max(rows.len()) > widest {
        let size = format!("{width} wide and {} high", rows.len());
        let cause =
            format!("the map is {size}, and at most {widest} by {widest} leaves room for the paddles");
        report.fault(&key, cause).suggest("make it smaller, or raise `arena.cells`");
        return None;
    }

    let mut grid = Grid { life: vec![0; cells * cells], kind: vec![0; cells * cells] };
    let (left, top) = ((cells - width) / 2, (cells - rows.len()) / 2);
    let row_key = |row: usize| format!("{key}[{}]", rows[row - 1].line);
    let mut unknown = BTreeMap::<char, Vec<MapCell>>::new();
    for (row, drawn) in (1..).zip(rows) {
        let length = drawn.cells.chars().count();
        if length != width {
            let cause = format!("the map is ragged: row {row} is {length} wide, not {width}");
            let odd = length.min(width) + 1..=length.max(width).min(cells);
            let fault = report.fault(&row_key(row), cause);
            fault.at(odd.map(|column| MapCell { level, row, column })).suggest("an empty cell is `.`");
        }
        for (column, symbol) in (1..=width).zip(drawn.cells.chars()) {
            let cell = (top + row - 1) * cells + left + column - 1;
            match legends.tile(level, symbol) {
                Some(tile) => (grid.life[cell], grid.kind[cell]) = tile,
                None => unknown.entry(symbol).or_default().push(MapCell { level, row, column }),
            }
        }
    }
    for (symbol, places) in unknown.into_iter().take(MOST_UNKNOWN_SYMBOLS) {
        if !Legends::was_refused(level, symbol, report) {
            let MapCell { row, column, .. } = places[0];
            let cause = format!("`{symbol}` in row {row}, column {column} is not in the legend");
            report.fault(&row_key(row), cause).at(places).suggest(match legends.other_case(level, symbol) {
                Some(known) => format!("did you mean `{known}`?"),
                None => format!("add `\"{symbol}\" = {{ life = 1 }}` to `[levels.legend]`"),
            });
        }
    }
    Some((grid, (left, top)))
}

/// Reports the drawing's doubt, and returns whether it has one likely reading all the same.
fn is_clear(drawing: &Drawing, key: &str, report: &mut Diagnostics) -> bool {
    let row_key = |row: usize| format!("{key}[{}]", drawing.rows[row].line);
    match drawing.doubt {
        Some(Doubt::Spaced(row)) => {
            let as_cells: String = drawing.rows[row].cells.chars().take(63).collect();
            let closed_up: String = as_cells.chars().step_by(2).collect();
            let cause =
                "the map is ambiguous: its spaces may only separate the symbols, or may be empty cells";
            report.fault(&row_key(row), cause).suggest(format!(
                "write row {} as `{closed_up}` if they separate, or as `{as_cells}` if they are empty cells",
                row + 1
            ));
        }
        Some(Doubt::Tab(row)) => report
            .fault(&row_key(row), format!("row {} has a tab in it, which has no one width", row + 1))
            .suggest("an empty cell is `.` or a space"),
        Some(Doubt::MixedIndentation) => report
            .warn(key, "the rows are indented with different tabs and spaces, which are all ignored")
            .suggest("indent them alike"),
        Some(Doubt::Shifted(row)) => report
            .warn(&row_key(row), format!("row {} is indented further, which moves it to the right", row + 1))
            .suggest("indent the rows alike, and write an empty cell as `.`"),
        Some(Doubt::BlankLine(row)) => report
            .warn(&row_key(row), format!("the blank line before row {} is ignored", row + 1))
            .suggest("an empty row is a row of `.`"),
        None => {}
    }
    !matches!(drawing.doubt, Some(Doubt::Spaced(_) | Doubt::Tab(_)))
}

/// The width that most rows have, so that the odd row out is the one reported.
fn usual_width(drawing: &Drawing) -> Option<usize> {
    let mut votes = BTreeMap::new();
    for row in &drawing.rows {
        votes.entry(row.cells.chars().count()).or_insert((0, Reverse(row.line))).0 += 1;
    }
    votes.into_iter().max_by_key(|&(_, vote)| vote).map(|(width, _)| width)
}
