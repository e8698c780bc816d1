//! The report for a terminal.

use super::table::{self, Table};
use super::{Report, Sample};

pub(super) fn summary(report: &Report) -> String {
    let mut lines = vec![table::setting(report), String::new()];
    for table in table::measurements(report).chain(table::grounds(report)) {
        lines.extend(aligned(&table));
        lines.push(String::new());
    }
    lines.push(format!("{}.", table::headline(report)));
    lines.extend(table::remarks(report));
    // A server's words must not steer the terminal.
    lines.iter().map(|line| line.replace(char::is_control, "\u{fffd}") + "\n").collect()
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

impl Sample {
    /// Short enough for a narrow terminal, so it has only what there is to tell.
    pub(crate) fn line(&self, part: &str) -> String {
        let figures = [
            Some(format!("{:>3.0} s {part}: {} online", self.at_s, self.online)),
            (self.errors > 0).then(|| format!("{} errors", self.errors)),
            self.gap_p99_ms.map(|ms| format!("p99 gap {ms:.0} ms")),
            self.ack_p99_ms.map(|ms| format!("ack {ms:.0} ms")),
            self.tick_rate.map(|rate| format!("{rate:.0} Hz")),
        ];
        figures.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
