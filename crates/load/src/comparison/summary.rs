//! Reads what a comparison needs from a JSON report.

use super::figure::figures;
use super::noise::Reading;
use crate::cohort::Cohort;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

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
    pub(super) outline: Outline,
    /// By each figure's pointer. What was not measured is absent.
    pub(super) readings: BTreeMap<String, Reading>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Outline {
    pub(super) verdict: String,
    pub(super) plan: Map<String, Value>,
    pub(super) tester: Health,
    measured_from_s: Option<f64>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Health {
    pub(super) bottleneck: bool,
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
