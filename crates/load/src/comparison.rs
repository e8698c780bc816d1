//! A run's figures beside those of an earlier one. Both are read from their JSON reports.

use crate::measurements::{Cohort, Wait};
use crate::threshold::EVERY_GROUP;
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
    /// Where its report has it.
    pointer: String,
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
    label: String,
    /// A JSON pointer: into a group's figures, or for a figure of the whole run into the report.
    path: String,
    /// Its name in a sample of the timeline, if it is there.
    sampled_as: String,
    better: Better,
    noise: Noise,
}

fn of_the_run() -> Vec<Figure> {
    let of_the_run = [
        ("capacity, players", "/capacity/players", Better::Higher, CAPACITY),
        ("matches finished", "/matches/finished", Better::Higher, Noise::Counted),
        ("matches lost", "/matches/lost", Better::Lower, Noise::Counted),
        ("violations", "/violations/count", Better::Lower, Noise::Counted),
    ];
    let figure = |(label, path, better, noise): (&str, &str, _, _)| Figure {
        label: label.into(),
        path: path.into(),
        sampled_as: String::new(),
        better,
        noise,
    };
    of_the_run.map(figure).into()
}

/// In the order in which they are shown.
fn of_a_group() -> Vec<Figure> {
    let figure = |label: String, path: &str, better, noise| Figure {
        label,
        path: format!("/{path}"),
        sampled_as: path.replace('/', "_"),
        better,
        noise,
    };
    let mut figures = Vec::new();
    for wait in Wait::ALL {
        for point in ["mean", "p50", "p90", "p99", "p99.9", "max"] {
            let is_rare = !matches!(wait, Wait::Ack | Wait::Gap) || matches!(point, "p99.9" | "max");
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
pub(crate) const REPORT_VERSION: u64 = 2;

/// Why a file cannot be compared with, or merged.
#[derive(Debug, thiserror::Error)]
pub enum BadReport {
    #[error("it is not JSON, as `brickpong load --json` writes: {0}")]
    NotJson(String),
    #[error("it is not a report of `brickpong load`: {0}")]
    NotAReport(String),
    #[error("it is a report of version {0}, and this brickpong reads none after {REPORT_VERSION}")]
    Version(u64),
    #[error("it is a report of version 1, which has no histograms, so it serves only for --compare")]
    NoHistograms,
}

/// Refuses what is no report, or one of a later version.
pub(crate) fn version_of(report: &Value) -> Result<u64, BadReport> {
    match report["version"].as_u64() {
        Some(version @ 1..=REPORT_VERSION) => Ok(version),
        Some(other) if report.get("verdict").is_some() => Err(BadReport::Version(other)),
        _ => Err(BadReport::NotAReport("it lacks a version or a verdict".into())),
    }
}

/// The plan and the figures of one report.
#[derive(Debug)]
pub struct Summary {
    outline: Outline,
    /// A report of version 1 has none, and its cohorts stand for them.
    groups: Vec<String>,
    /// Of each group, of each cohort whose name no group has, and of the whole run, by name and path. What was not measured
    /// is absent.
    readings: BTreeMap<(String, String), Reading>,
}

#[derive(Debug, Deserialize)]
struct Outline {
    verdict: String,
    /// Null if the scenario came from a file.
    plan: Option<Map<String, Value>>,
    scenario: Option<Value>,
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
        let version = version_of(report)?;
        let outline =
            Outline::deserialize(report).map_err(|error| BadReport::NotAReport(error.to_string()))?;
        let cohorts: Vec<_> =
            Cohort::ALL.map(Cohort::name).into_iter().filter(|name| report[name].is_object()).collect();
        let records = report["records"].as_array().into_iter().flatten();
        let groups: Vec<_> = if version == 1 {
            cohorts.clone()
        } else {
            records.filter_map(|record| record["name"].as_str()).collect()
        };
        if version == 1 && groups.is_empty() {
            return Err(BadReport::NotAReport("it has no clients".into()));
        }
        let is_measured =
            |sample: &&Value| sample["at_s"].as_f64() > outline.measured_from_s.or(Some(f64::MAX));
        let seconds: Vec<_> =
            report["timeline"].as_array().into_iter().flatten().filter(is_measured).collect();

        let mut readings = BTreeMap::new();
        for name in groups.iter().chain(&cohorts).chain([&EVERY_GROUP]) {
            let (base, figures) = match *name {
                EVERY_GROUP => (String::new(), of_the_run()),
                _ if report["groups"].get(name).is_some_and(|group| *group != report[name]) => {
                    (format!("/groups/{name}"), of_a_group())
                }
                _ => (format!("/{name}"), of_a_group()),
            };
            // The timeline is of the first cohort.
            let is_sampled =
                cohorts.first().is_some_and(|leading| report.pointer(&base) == report.get(leading));
            for figure in figures {
                let pointer = format!("{base}{}", figure.path);
                let Some(found) = report.pointer(&pointer).filter(|found| !found.is_null()) else { continue };
                let value = found.as_f64().filter(|value| *value >= 0.0);
                let value =
                    value.ok_or_else(|| BadReport::NotAReport(format!("{pointer} is not a figure")))?;
                let samples = seconds.iter().filter(|_| is_sampled);
                let each_second = samples.filter_map(|sample| sample[&figure.sampled_as].as_f64()).collect();
                readings.insert(((*name).to_owned(), figure.path), Reading { pointer, value, each_second });
            }
        }
        Ok(Summary { outline, groups: groups.into_iter().map(str::to_owned).collect(), readings })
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
    pub(crate) group: String,
    #[serde(skip)]
    pub(crate) label: String,
    #[serde(skip)]
    pub(crate) is_count: bool,
    /// A JSON pointer into the newer report, or into the older if only that has the figure.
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
        let gone = before.groups.iter().filter(|name| !now.groups.contains(name));
        let groups = now.groups.iter().chain(gone).map(|name| (name.as_str(), of_a_group()));
        let mut changes = Vec::new();
        for (name, figures) in groups.chain([(EVERY_GROUP, of_the_run())]) {
            for figure in figures {
                let key = (name.to_owned(), figure.path.clone());
                changes.extend(change(name, figure, before.readings.get(&key), now.readings.get(&key)));
            }
        }
        Comparison { cautions: cautions(before, now), figures: changes }
    }

    pub(crate) fn count(&self, mark: Mark) -> usize {
        self.figures.iter().filter(|change| change.mark == Some(mark)).count()
    }
}

/// `None` if neither run has the figure.
fn change(group: &str, figure: Figure, before: Option<&Reading>, now: Option<&Reading>) -> Option<Change> {
    let judged =
        before.zip(now).map(|(before, now)| (now.value - before.value, figure.noise.between(before, now)));
    let beyond_noise = judged.filter(|(rise, noise)| rise.abs() > *noise);
    let is_better = |rise: f64| (rise > 0.0) == (figure.better == Better::Higher);
    Some(Change {
        group: group.into(),
        is_count: matches!(figure.noise, Noise::Counted),
        before: before.map(|reading| reading.value),
        now: now.map(|reading| reading.value),
        noise: judged.map(|(_, noise)| (noise * 1e3).round() / 1e3),
        mark: beyond_noise.map(|(rise, _)| if is_better(rise) { Mark::Better } else { Mark::Worse }),
        label: figure.label,
        figure: now.or(before)?.pointer.clone(),
    })
}

fn cautions(before: &Summary, now: &Summary) -> Vec<String> {
    let (before, now) = (&before.outline, &now.outline);
    let shown = |value: &Value| match value.to_string().replace('"', "") {
        text if text.is_empty() => "not given".to_owned(),
        text => format!("{text:.60}"),
    };
    let (settings_before, settings_now) = match (&before.plan, &now.plan) {
        (Some(before), Some(now)) => (before.clone(), now.clone()),
        _ => (settings_of(before.scenario.as_ref()), settings_of(now.scenario.as_ref())),
    };
    // A setting that the earlier tester did not have is not a difference.
    let differences: Vec<_> = (settings_now.iter())
        .filter_map(|(name, now)| {
            Some((name, settings_before.get(name).filter(|before| *before != now)?, now))
        })
        .map(|(name, before, now)| format!("{name} was {} and is {}", shown(before), shown(now)))
        .collect();
    let cautions = [
        (!differences.is_empty()).then(|| format!("The plans differ: {}.", differences.join("; "))),
        (before.scenario.is_none() && now.plan.is_none()).then(|| "The earlier run had no scenario.".into()),
        before.plan.as_ref().is_some_and(|plan| !plan.contains_key("controls")).then(|| {
            "The earlier tester had no --controls: it sent only targets, and took no compact batches.".into()
        }),
        (before.verdict != "passed")
            .then(|| format!("The earlier run's verdict was {:.20}.", before.verdict)),
        before.tester.bottleneck.then(|| "In the earlier run the tester was the bottleneck.".into()),
    ];
    cautions.into_iter().flatten().collect()
}

/// A scenario's keys that shape the load, with those of its groups and stages under their names.
fn settings_of(scenario: Option<&Value>) -> Map<String, Value> {
    let mut settings = scenario.and_then(Value::as_object).cloned().unwrap_or_default();
    settings.remove("thresholds");
    for part in ["groups", "stages"] {
        let Some(Value::Array(tables)) = settings.remove(part) else { continue };
        settings.insert(part.into(), tables.iter().map(|table| table["name"].clone()).collect());
        for table in &tables {
            let name = table["name"].as_str().unwrap_or_default();
            let keys = table.as_object().into_iter().flatten();
            settings.extend(keys.map(|(key, value)| (format!("{name}.{key}"), value.clone())));
        }
    }
    settings
}

#[cfg(test)]
mod tests;
