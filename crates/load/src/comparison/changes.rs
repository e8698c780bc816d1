//! What changed from one report to another.

use super::figure::{Better, Figure, figures};
use super::noise::{Noise, Reading};
use super::summary::Summary;
use crate::cohort::Cohort;
use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Comparison {
    /// A sentence for each reason that the runs may not be comparable.
    pub(crate) cautions: Vec<String>,
    pub(crate) figures: Vec<Change>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Change {
    #[serde(skip)]
    pub(crate) cohort: Option<Cohort>,
    #[serde(skip)]
    pub(crate) label: String,
    #[serde(skip)]
    pub(crate) is_count: bool,
    /// A JSON pointer into both reports.
    pub(crate) figure: String,
    pub(crate) before: Option<f64>,
    pub(crate) now: Option<f64>,
    /// In the figure's own unit. `None` unless both runs have the figure.
    pub(crate) noise: Option<f64>,
    /// `None` within the noise.
    pub(crate) mark: Option<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mark {
    Better,
    Worse,
}

impl Comparison {
    pub(crate) fn new(before: &Summary, now: &Summary) -> Comparison {
        let changes = figures().into_iter().filter_map(|figure| {
            let [before, now] = [before, now].map(|run| run.readings.get(&figure.pointer));
            before.or(now).map(|_| change(figure, before, now))
        });
        Comparison { cautions: cautions(before, now), figures: changes.collect() }
    }

    pub(crate) fn count(&self, mark: Mark) -> usize {
        self.figures.iter().filter(|change| change.mark == Some(mark)).count()
    }
}

fn change(figure: Figure, before: Option<&Reading>, now: Option<&Reading>) -> Change {
    let judged =
        before.zip(now).map(|(before, now)| (now.value - before.value, figure.noise.between(before, now)));
    let beyond_noise = judged.filter(|(rise, noise)| rise.abs() > *noise);
    let is_better = |rise: f64| (rise > 0.0) == (figure.better == Better::Higher);
    Change {
        cohort: figure.cohort,
        is_count: matches!(figure.noise, Noise::Counted),
        before: before.map(|reading| reading.value),
        now: now.map(|reading| reading.value),
        noise: judged.map(|(_, noise)| (noise * 1e3).round() / 1e3),
        mark: beyond_noise.map(|(rise, _)| if is_better(rise) { Mark::Better } else { Mark::Worse }),
        label: figure.label,
        figure: figure.pointer,
    }
}

fn cautions(before: &Summary, now: &Summary) -> Vec<String> {
    let (before, now) = (&before.outline, &now.outline);
    let shown = |value: &Value| format!("{:.60}", value.to_string().replace('"', ""));
    // A setting that the earlier tester did not have is not a difference.
    let differences: Vec<_> = (now.plan.iter())
        .filter_map(|(name, now)| Some((name, before.plan.get(name).filter(|before| *before != now)?, now)))
        .map(|(name, before, now)| format!("{name} was {} and is {}", shown(before), shown(now)))
        .collect();
    let cautions = [
        (!differences.is_empty()).then(|| format!("The plans differ: {}.", differences.join("; "))),
        (!before.plan.contains_key("controls")).then(|| {
            "The earlier tester had no --controls: it sent only targets, and took no compact batches.".into()
        }),
        (before.verdict != "passed")
            .then(|| format!("The earlier run's verdict was {:.20}.", before.verdict)),
        before.tester.bottleneck.then(|| "In the earlier run the tester was the bottleneck.".into()),
    ];
    cautions.into_iter().flatten().collect()
}
