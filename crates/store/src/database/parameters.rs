//! The parameters of statements: single values, or any number of rows.

use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Bool(bool),
    Int(i64),
    MaybeInt(Option<i64>),
    Text(&'a str),
    MaybeText(Option<&'a str>),
    Bytes(&'a [u8]),
}

/// One parameter of every row of a bulk statement.
pub(super) enum Column<'a> {
    Bool(Vec<bool>),
    Int(Vec<Option<i64>>),
    Text(Vec<Option<String>>),
    Bytes(Vec<&'a [u8]>),
}

impl Column<'_> {
    pub(super) fn value(&self, row: usize) -> Value<'_> {
        match self {
            Column::Bool(flags) => Value::Bool(flags[row]),
            Column::Int(numbers) => Value::MaybeInt(numbers[row]),
            Column::Text(texts) => Value::MaybeText(texts[row].as_deref()),
            Column::Bytes(blobs) => Value::Bytes(blobs[row]),
        }
    }
}

/// PostgreSQL refuses text that holds a NUL.
pub(crate) fn without_nul(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

/// SQLite gets rows in runs whose lengths are powers of two up to this, so that few statements are prepared.
const LONGEST_RUN: usize = 64;
/// A run of several rows has no more than this in its blobs, since sqlx and SQLite each copy them all.
const RUN_BYTES: usize = 128 << 10;

/// SQL in which `{rows}` stands for a query that gives the rows.
///
/// On PostgreSQL each column is one array, so the statement's text and its one round trip do not depend on the
/// number of rows. On SQLite the rows are a `VALUES` list.
pub(crate) struct Bulk<'a> {
    sql: &'static str,
    rows: usize,
    pub(super) columns: Vec<Column<'a>>,
}

/// Takes the columns of a [`Bulk`], in order, from a list of items.
pub(crate) struct BulkBuilder<'a, T> {
    items: Vec<T>,
    columns: Vec<Column<'a>>,
}

impl<'a> Bulk<'a> {
    pub(crate) fn over<T>(items: impl IntoIterator<Item = T>) -> BulkBuilder<'a, T> {
        BulkBuilder { items: items.into_iter().collect(), columns: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows == 0
    }

    /// Its parameters are numbered after `earlier` others.
    pub(super) fn postgres_sql(&self, earlier: usize) -> String {
        let arrays: Vec<_> =
            (1..=self.columns.len()).map(|number| format!("${}", earlier + number)).collect();
        self.sql.replace("{rows}", &format!("SELECT * FROM unnest({})", arrays.join(", ")))
    }

    /// The statements that together cover every row, each with its parameters.
    pub(super) fn sqlite_runs(&self) -> Vec<(String, Vec<Value<'_>>)> {
        let (mut runs, mut start) = (Vec::new(), 0);
        while start < self.rows {
            let mut length = LONGEST_RUN.min(1 << (self.rows - start).ilog2());
            while length > 1 && self.blob_bytes(start..start + length) > RUN_BYTES {
                length /= 2;
            }
            runs.push(self.sqlite_run(start..start + length));
            start += length;
        }
        runs
    }

    fn blob_bytes(&self, rows: Range<usize>) -> usize {
        let blobs = self.columns.iter().flat_map(|column| match column {
            Column::Bytes(blobs) => &blobs[rows.clone()],
            Column::Bool(_) | Column::Int(_) | Column::Text(_) => &[],
        });
        blobs.map(|blob| blob.len()).sum()
    }

    fn sqlite_run(&self, rows: Range<usize>) -> (String, Vec<Value<'_>>) {
        // Unnumbered, because SQLite finds a named parameter by a linear search.
        let row = format!("({})", vec!["?"; self.columns.len()].join(","));
        let sql = self.sql.replace("{rows}", &format!("VALUES {}", vec![row; rows.len()].join(",")));
        (sql, rows.flat_map(|row| self.columns.iter().map(move |column| column.value(row))).collect())
    }
}

impl<'a, T> BulkBuilder<'a, T> {
    pub(crate) fn bool(mut self, of: impl Fn(&T) -> bool) -> Self {
        self.columns.push(Column::Bool(self.items.iter().map(of).collect()));
        self
    }

    pub(crate) fn int<N: Into<Option<i64>>>(mut self, of: impl Fn(&T) -> N) -> Self {
        self.columns.push(Column::Int(self.items.iter().map(|item| of(item).into()).collect()));
        self
    }

    pub(crate) fn text(self, of: impl Fn(&T) -> &str) -> Self {
        self.maybe_text(|item| Some(of(item)))
    }

    pub(crate) fn maybe_text(mut self, of: impl Fn(&T) -> Option<&str>) -> Self {
        self.columns.push(Column::Text(self.items.iter().map(|item| of(item).map(without_nul)).collect()));
        self
    }

    pub(crate) fn bytes(mut self, of: impl Fn(&T) -> &'a [u8]) -> Self {
        self.columns.push(Column::Bytes(self.items.iter().map(of).collect()));
        self
    }

    pub(crate) fn sql(self, sql: &'static str) -> Bulk<'a> {
        Bulk { sql, rows: self.items.len(), columns: self.columns }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_lengths(blob_sizes: &[usize]) -> Vec<usize> {
        let blobs: Vec<_> = blob_sizes.iter().map(|&size| vec![0; size]).collect();
        let bulk = Bulk::over(&blobs).bytes(|blob| blob.as_slice()).sql("{rows}");
        bulk.sqlite_runs().iter().map(|(_, values)| values.len()).collect()
    }

    #[test]
    fn runs_are_powers_of_two_and_shorter_where_the_blobs_are_large() {
        assert_eq!(run_lengths(&[100; 70]), [64, 4, 2]);
        assert_eq!(run_lengths(&[RUN_BYTES / 4; 9]), [4, 4, 1]);
        assert_eq!(run_lengths(&[RUN_BYTES * 2, 1, 1]), [1, 2]);
    }
}
