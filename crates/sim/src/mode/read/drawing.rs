//! A map's lines, read as they are drawn.

/// Far more rows or columns than an arena has. A larger map is refused, so it is not worth padding.
const LARGEST: usize = 100;

/// A map as one character for each cell.
pub(in crate::mode) struct Drawing {
    pub rows: Vec<Row>,
    pub doubt: Option<Doubt>,
}

pub(in crate::mode) struct Row {
    /// Its place among the map's lines, from 0.
    pub line: usize,
    /// With `.` for a space.
    pub cells: String,
}

/// Why a map may not be what its author meant. Each number is an index into the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::mode) enum Doubt {
    /// Every other column is blank, so the spaces may only part the symbols. This row shows it.
    Spaced(usize),
    /// This row has a tab, whose width nobody knows.
    Tab(usize),
    /// The rows are alike but for indentation of tabs and spaces, which is ignored.
    MixedIndentation,
    /// The map has `.` for empty cells and rows of one length, yet this row is indented further.
    Shifted(usize),
    /// A blank line before this row is ignored.
    BlankLine(usize),
}

impl Drawing {
    /// Only the indentation that all rows share is ignored. `starts_at_quotes` says that the first line follows the
    /// opening quotes, where it cannot have that indentation.
    pub(in crate::mode) fn read(lines: &[&str], starts_at_quotes: bool) -> Drawing {
        let drawn: Vec<_> =
            lines.iter().copied().enumerate().filter(|(_, row)| !row.trim().is_empty()).collect();
        let mut rows = unindented(&drawn, starts_at_quotes && drawn.first().is_some_and(|row| row.0 == 0));
        let trimmed = || rows.iter().map(|(_, row)| row.trim());
        let is_block = !trimmed().any(has_space) && all_alike(trimmed().map(width));

        let mut doubt = None;
        if let Some(row) = rows.iter().position(|(_, row)| row.trim_end().contains('\t')) {
            if !is_block {
                return Drawing::of(rows, Some(Doubt::Tab(row)));
            }
            doubt = Some(Doubt::MixedIndentation);
            rows.iter_mut().for_each(|(_, row)| *row = row.trim());
        } else if is_block && trimmed().any(|row| row.contains('.')) {
            doubt = rows.iter().position(|(_, row)| row.starts_with(char::is_whitespace)).map(Doubt::Shifted);
        }

        let widest = rows.iter().map(|(_, row)| width(row.trim_end())).max().unwrap_or(0);
        let inner = drawn.first().zip(drawn.last()).map_or(0..0, |(first, last)| first.0..last.0);
        let blank: Vec<usize> = inner.filter(|&line| lines[line].trim().is_empty()).collect();
        let longest_line = drawn.iter().map(|(_, row)| width(row.trim_end())).max();
        let has_spaces = rows.iter().any(|(_, row)| has_space(row.trim_end()))
            || (!is_block && all_alike(rows.iter().map(|(_, row)| width(row))))
            || blank.iter().any(|&line| Some(width(lines[line])) == longest_line);
        if has_spaces {
            rows.extend(blank.iter().map(|&line| (line, "")));
            rows.sort_unstable();
        } else if let Some(&blank) = blank.first() {
            doubt = doubt.or(rows.iter().position(|&(line, _)| line > blank).map(Doubt::BlankLine));
        }

        let doubt = spaced_row(&rows).map(Doubt::Spaced).or(doubt);
        let mut drawing = Drawing::of(rows, doubt);
        // Editors drop the spaces at the end of a line. Without spaces, a short row is more likely a slip.
        if has_spaces {
            drawing.pad_to(widest);
        }
        drawing
    }

    fn of(rows: Vec<(usize, &str)>, doubt: Option<Doubt>) -> Drawing {
        let row = |(line, row): (usize, &str)| Row {
            line,
            cells: row.trim_end().replace(char::is_whitespace, "."),
        };
        Drawing { rows: rows.into_iter().map(row).collect(), doubt }
    }

    /// The rows, all as long as the longest.
    pub(in crate::mode) fn into_rectangle(mut self) -> Vec<String> {
        self.pad_to(self.rows.iter().map(|row| width(&row.cells)).max().unwrap_or(0));
        self.rows.into_iter().map(|row| row.cells).collect()
    }

    fn pad_to(&mut self, widest: usize) {
        if widest.max(self.rows.len()) <= LARGEST {
            for row in &mut self.rows {
                row.cells += &".".repeat(widest.saturating_sub(width(&row.cells)));
            }
        }
    }
}

fn unindented<'a>(rows: &[(usize, &'a str)], starts_at_quotes: bool) -> Vec<(usize, &'a str)> {
    let indentation = |row: &'a str| &row[..row.len() - row.trim_start().len()];
    let indentations = || rows.iter().map(|(_, row)| indentation(row));
    if starts_at_quotes && indentations().next() == Some("") && all_alike(indentations().skip(1)) {
        return rows.iter().map(|&(line, row)| (line, row.trim_start())).collect();
    }
    let shared = indentations().reduce(|shared, other| {
        let alike = shared.chars().zip(other.chars()).take_while(|(one, other)| one == other);
        &shared[..alike.map(|(symbol, _)| symbol.len_utf8()).sum()]
    });
    rows.iter().map(|&(line, row)| (line, &row[shared.map_or(0, str::len)..])).collect()
}

/// If every other column is blank, the first row that has two symbols with one space between them.
fn spaced_row(rows: &[(usize, &str)]) -> Option<usize> {
    let odd_are_blank = rows.iter().all(|(_, row)| row.chars().skip(1).step_by(2).all(char::is_whitespace));
    let is_spaced = |row: &str| width(row) > 1 && !row.chars().step_by(2).any(char::is_whitespace);
    let drawn = || rows.iter().map(|(_, row)| row.trim());
    let all_spaced = drawn().all(|row| width(row) <= 1 || is_spaced(row));
    drawn().position(is_spaced).filter(|_| odd_are_blank && all_spaced)
}

fn has_space(row: &str) -> bool {
    row.contains(char::is_whitespace)
}

fn width(row: &str) -> usize {
    row.chars().count()
}

fn all_alike<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items.next().is_none_or(|first| items.all(|item| item == first))
}
