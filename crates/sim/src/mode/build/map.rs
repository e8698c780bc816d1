//! A level's text map, centred on the arena's grid.

use super::legend::Legends;
use super::measures;
use crate::Grid;
use crate::mode::fault::Diagnostics;
use crate::mode::file::ModeFile;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// `None` for a level without a map, or with one that does not fit.
pub(super) fn draw(
    file: &ModeFile,
    level: usize,
    legends: &mut Legends,
    report: &mut Diagnostics,
) -> Option<Grid> {
    let key = format!("levels[{level}].map");
    let rows = file.levels[level].map.as_ref()?.rows();
    let Some(width) = usual_width(&rows) else {
        report.fault(&key, "the map has no rows").suggest("leave `map` out for a generated board");
        return None;
    };
    let cells = usize::from(file.arena.cells);
    let widest = cells.saturating_sub(2 * usize::from(measures::clearance(file)));
    if width.max(rows.len()) > widest {
        let size = format!("{width} wide and {} high", rows.len());
        let cause =
            format!("the map is {size}, and at most {widest} by {widest} leaves room for the paddles");
        report.fault(&key, cause).suggest("make it smaller, or raise `arena.cells`");
        return None;
    }

    let mut grid = Grid { life: vec![0; cells * cells], kind: vec![0; cells * cells] };
    let (left, top) = ((cells - width) / 2, (cells - rows.len()) / 2);
    let mut unknown = BTreeSet::new();
    for (y, &(line, row)) in rows.iter().enumerate() {
        let (row_key, number, length) = (format!("{key}[{line}]"), y + 1, row.chars().count());
        if row.contains(char::is_whitespace) {
            report.fault(&row_key, format!("row {number} has a space in it")).suggest("an empty cell is `.`");
            continue;
        }
        if length != width {
            let cause = format!("the map is ragged: row {number} is {length} wide, not {width}");
            report.fault(&row_key, cause).suggest("an empty cell is `.`");
        }
        for (x, symbol) in row.chars().take(width).enumerate() {
            let cell = (top + y) * cells + left + x;
            if let Some(tile) = legends.tile(level, symbol) {
                (grid.life[cell], grid.kind[cell]) = tile;
            } else if unknown.insert(symbol) && !Legends::was_refused(level, symbol, report) {
                let cause = format!("`{symbol}` in row {number}, column {} is not in the legend", x + 1);
                report.fault(&row_key, cause).suggest(match legends.other_case(level, symbol) {
                    Some(known) => format!("did you mean `{known}`?"),
                    None => format!("add `\"{symbol}\" = {{ life = 1 }}` to `[levels.legend]`"),
                });
            }
        }
    }
    Some(grid)
}

/// The width that most rows have, so that the odd row out is the one reported.
fn usual_width(rows: &[(usize, &str)]) -> Option<usize> {
    let mut votes = BTreeMap::new();
    for &(line, row) in rows {
        votes.entry(row.chars().count()).or_insert((0, Reverse(line))).0 += 1;
    }
    votes.into_iter().max_by_key(|&(_, vote)| vote).map(|(width, _)| width)
}
