//! A comparison with an earlier run, as a table and in words.

use super::layout::{Table, number};
use crate::comparison::{Comparison, Mark};

pub(super) fn table(comparison: Option<&Comparison>) -> Table {
    let heading = ["clients", "figure", "before", "now", "change", "noise", ""];
    let mut table = Table::new("Against the earlier run", 2, &heading);
    for change in comparison.iter().flat_map(|comparison| &comparison.figures) {
        let shown = |value: Option<f64>| match value {
            Some(count) if change.is_count => format!("{count:.0}"),
            _ => number(value),
        };
        let difference = match change.before.zip(change.now) {
            None => "-".into(),
            Some((before, now)) if before == now => "0".into(),
            Some((before, now)) if change.is_count || before == 0.0 => format!("{:+}", now - before),
            Some((before, now)) => format!("{:+.1}%", (now / before - 1.0) * 100.0),
        };
        let (word, tone) = match change.mark {
            Some(Mark::Better) => ("better", Some("good")),
            Some(Mark::Worse) => ("WORSE", Some("bad")),
            None => ("", None),
        };
        table.tones.extend(tone.map(|tone| (table.rows.len(), tone)));
        table.rows.push(vec![
            change.cohort.map_or("all", |cohort| cohort.name()).into(),
            change.label.clone(),
            shown(change.before),
            shown(change.now),
            difference,
            change.noise.map_or("-".into(), |_| format!("±{}", shown(change.noise))),
            word.into(),
        ]);
    }
    table
}

pub(super) fn remarks(comparison: &Comparison) -> impl Iterator<Item = String> {
    let outcome = match [Mark::Worse, Mark::Better].map(|mark| comparison.count(mark)) {
        [0, 0] => "Against the earlier run, no figure changed by more than the noise.".into(),
        [worse, better] => {
            format!("Against the earlier run, beyond the noise: {worse} worse, {better} better.")
        }
    };
    [outcome].into_iter().chain(comparison.cautions.iter().cloned())
}
