//! A table, before it is drawn as text or HTML.

use std::collections::BTreeMap;

/// The first row is the heading. The first `labels` columns hold words, and the rest numbers.
pub(super) struct Table {
    pub(super) title: &'static str,
    pub(super) labels: usize,
    pub(super) rows: Vec<Vec<String>>,
    /// The page's class for each row that stands out.
    pub(super) tones: BTreeMap<usize, &'static str>,
}

impl Table {
    pub(super) fn new(title: &'static str, labels: usize, heading: &[&str]) -> Table {
        let rows = vec![heading.iter().map(|word| (*word).to_owned()).collect()];
        Table { title, labels, rows, tones: BTreeMap::new() }
    }

    pub(super) fn has_rows(&self) -> bool {
        self.rows.len() > 1
    }
}

pub(super) fn number(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.*}", usize::from(value < 1000.0)))
}
