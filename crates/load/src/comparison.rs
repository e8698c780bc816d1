//! A run's figures beside those of an earlier one. Both are read from their JSON reports.

use crate::measurements::{Cohort, Wait};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// Three standard errors and not two, since a run's seconds are not quite independent.
const STANDARD_ERRORS: f64 = 3.0;
/// Fewer seconds than this say nothing of their spread.
const FEWEST_SECONDS: usize = 3;

/// One run's value of a figure.
#[derive(Clone, Debug, Default)]
struct Reading {
    value: f64,
    /// The same figure in each measured second, if the timeline has it.
    each_second: Vec<f64>,
}

impl Reading {
    /// The square of the standard error of the seconds' mean.
    fn variance(&self) -> f64 {
        if self.each_second.len() < FEWEST_SECONDS {
            return 0.0;
        }
        let count = self.each_second.len() as f64;
        let mean = self.each_second.iter().sum::<f64>() / count;
        self.each_second.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0) / count
    }
}

/// How far apart two runs of the same thing may be expected to lie.
#[derive(Clone, Copy, Debug)]
enum Noise {
    /// The most of: a share of the smaller value, a fixed amount, and what the runs' seconds varied by. A run cannot
    /// show how the machine differs from one run to the next, so the first two allow for that.
    Measured { share: f64, least: f64 },
    /// Events that come by chance. To have any, or none, is always a change.
    Counted,
}

impl Noise {
    fn between(self, before: &Reading, now: &Reading) -> f64 {
        let smaller = before.value.min(now.value);
        match self {
            Noise::Measured { share, least } => (STANDARD_ERRORS
                * (before.variance() + now.variance()).sqrt())
            .max(share * smaller)
            .max(least),
            Noise::Counted if smaller == 0.0 => 0.0,
            Noise::Counted => STANDARD_ERRORS * (before.value + now.value).sqrt(),
        }
    }
}

const USUAL_WAIT: Noise = Noise::Measured { share: 0.1, least: 1.0 };
/// For what one hiccup of either machine decides.
const RARE_WAIT: Noise = Noise::Measured { share: 1.0, least: 50.0 };
const RATE: Noise = Noise::Measured { share: 0.01, least: 0.0 };
const BYTES: Noise = Noise::Measured { share: 0.1, least: 0.0 };
const PEAK_BYTES: Noise = Noise::Measured { share: 0.25, least: 0.0 };
/// Twice the precision of the search.
const CAPACITY: Noise = Noise::Measured { share: 0.1, least: 0.0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Better {
    Lower,
    Higher,
}

/// A figure that is compared, and where a report has it.
struct Figure {
    /// `None` for a figure of the whole run.
    cohort: Option<Cohort>,
    label: String,
    /// A JSON pointer into the report.
    pointer: String,
    /// Its name in a sample of the timeline, if it is there.
    sampled_as: String,
    better: Better,
    noise: Noise,
}

/// In the order in which they are shown.
fn figures() -> Vec<Figure> {
    let of_the_run = [
        ("capacity, players", "/capacity/players", Better::Higher, CAPACITY),
        ("matches finished", "/matches/finished", Better::Higher, Noise::Counted),
        ("matches lost", "/matches/lost", Better::Lower, Noise::Counted),
        ("violations", "/violations/count", Better::Lower, Noise::Counted),
    ];
    let of_the_run = of_the_run.map(|(label, pointer, better, noise)| Figure {
        cohort: None,
        label: label.into(),
        pointer: pointer.into(),
        sampled_as: String::new(),
        better,
        noise,
    });
    Cohort::ALL.into_iter().flat_map(of_cohort).chain(of_the_run).collect()
}

fn of_cohort(cohort: Cohort) -> Vec<Figure> {
    let figure = |label: String, path: &str, better, noise| Figure {
        cohort: Some(cohort),
        label,
        pointer: format!("/{}/{path}", cohort.name()),
        sampled_as: path.replace('/', "_"),
        better,
        noise,
    };
    let mut figures = Vec::new();
    for wait in Wait::ALL {
        for point in ["mean", "p50", "p90", "p99", "p99.9", "max"] {
            let is_rare = matches!(wait, Wait::Join | Wait::Pause) || matches!(point, "p99.9" | "max");
            let (name, noise) = (wait.name(), if is_rare { RARE_WAIT } else { USUAL_WAIT });
            let path = format!("{name}/{}_ms", point.replace('.', ""));
            figures.push(figure(format!("{name} {point}, ms"), &path, Better::Lower, noise));
        }
    }
    let others = [
        ("ticks a second", "tick_rate", Better::Higher, RATE),
        ("batches a second", "batch_rate", Better::Higher, RATE),
        ("bytes a second, each", "bytes_per_player", Better::Lower, BYTES),
        ("bytes a second, at most", "peak_bytes_per_player", Better::Lower, PEAK_BYTES),
        ("stalls", "stalls", Better::Lower, Noise::Counted),
        ("reconnects", "reconnects", Better::Lower, Noise::Counted),
        ("seats lost", "seats_lost", Better::Lower, Noise::Counted),
        ("could not get in", "shut_out", Better::Lower, Noise::Counted),
        ("errors", "errors", Better::Lower, Noise::Counted),
    ];
    figures.extend(others.map(|(label, path, better, noise)| figure(label.into(), path, better, noise)));
    figures
}

/// Rises when a field of the JSON form goes or changes its meaning.
pub(crate) const REPORT_VERSION: u64 = 1;

/// Why a file cannot be compared with.
#[derive(Debug, thiserror::Error)]
pub enum BadReport {
    #[error("it is not JSON, as `brickpong load --json` writes: {0}")]
    NotJson(String),
    #[error("it is not a report of `brickpong load`: {0}")]
    NotAReport(String),
    #[error("it is a report of version {0}, and this brickpong reads only version {REPORT_VERSION}")]
    Version(u64),
}

/// The plan and the figures of one report.
#[derive(Debug)]
pub struct Summary {
    outline: Outline,
    /// By each figure's pointer. What was not measured is absent.
    readings: BTreeMap<String, Reading>,
}

#[derive(Debug, Deserialize)]
struct Outline {
    verdict: String,
    plan: Map<String, Value>,
    tester: Health,
    measured_from_s: Option<f64>,
}

#[derive(Debug, Deserialize)]
struct Health {
    bottleneck: bool,
}

impl Summary {
    pub fn from_json(json: &[u8]) -> Result<Summary, BadReport> {
        Summary::of(&serde_json::from_slice(json).map_err(|error| BadReport::NotJson(error.to_string()))?)
    }

    pub(crate) fn of(report: &Value) -> Result<Summary, BadReport> {
        match report["version"].as_u64() {
            Some(REPORT_VERSION) => {}
            Some(other) if report.get("verdict").is_some() => return Err(BadReport::Version(other)),
            _ => return Err(BadReport::NotAReport("it lacks a version or a verdict".into())),
        }
        let outline =
            Outline::deserialize(report).map_err(|error| BadReport::NotAReport(error.to_string()))?;
        let cohorts = Cohort::ALL.into_iter().filter(|cohort| report[cohort.name()].is_object());
        // The timeline is of the first cohort.
        let leading = cohorts.min().ok_or_else(|| BadReport::NotAReport("it has no clients".into()))?;
        let is_measured =
            |sample: &&Value| sample["at_s"].as_f64() > outline.measured_from_s.or(Some(f64::MAX));
        let seconds: Vec<_> =
            report["timeline"].as_array().into_iter().flatten().filter(is_measured).collect();

        let mut readings = BTreeMap::new();
        for figure in figures() {
            let Some(found) = report.pointer(&figure.pointer).filter(|found| !found.is_null()) else {
                continue;
            };
            let value = found.as_f64().filter(|value| *value >= 0.0);
            let value =
                value.ok_or_else(|| BadReport::NotAReport(format!("{} is not a figure", figure.pointer)))?;
            let samples = seconds.iter().filter(|_| figure.cohort == Some(leading));
            let each_second = samples.filter_map(|sample| sample[&figure.sampled_as].as_f64()).collect();
            readings.insert(figure.pointer, Reading { value, each_second });
        }
        Ok(Summary { outline, readings })
    }
}

/// What changed from one report to another.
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

#[cfg(test)]
mod tests;
