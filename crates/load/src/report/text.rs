//! The report for a terminal.

use super::Report;
use super::layout::Table;
use super::table;

impl Report {
    /// The summary for a terminal.
    pub fn to_text(&self) -> String {
        let mut lines = vec![table::setting(self), String::new()];
        for table in table::measurement_tables(self).chain(table::verdict_tables(self)) {
            lines.extend(aligned(&table));
            lines.push(String::new());
        }
        lines.push(format!("{}.", table::headline(self)));
        lines.extend(table::remarks(self));
        // Text from a server must not carry escape codes to the terminal.
        lines.iter().map(|line| line.replace(char::is_control, "\u{fffd}") + "\n").collect()
    }
}

fn aligned(table: &Table) -> impl Iterator<Item = String> {
    let width = |column: usize| table.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    // The formatter refuses a width past 65,535.
    let widths: Vec<_> = (0..table.rows[0].len()).map(|column| width(column).min(200)).collect();
    table.rows.iter().map(move |row| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < table.labels { format!("  {cell:<width$}") } else { format!("  {cell:>width$}") }
        });
        cells.collect::<String>().trim_end().to_owned()
    })
}
