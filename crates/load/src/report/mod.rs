//! What a run found, and the verdict on it.

mod chart;
mod figures;
mod html;
mod table;
#[cfg(test)]
mod tests;
mod text;

use crate::capacity::Capacity;
use crate::cast::Cohort;
use crate::ledger::{Matches, Violations};
use crate::tally::{Tally, Times, Wait};
use crate::threshold::Judgement;
use crate::{Moment, Plan};
use figures::{Figures, Tester};
pub(crate) use figures::{Sample, TESTER_LIMIT};
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

/// Rises when a field of the JSON form goes or changes its meaning.
const VERSION: u32 = 1;

/// A run's raw material.
#[derive(Default)]
pub(crate) struct Findings {
    /// How many clients each has, and what they measured.
    pub(crate) cohorts: BTreeMap<Cohort, (usize, Tally)>,
    /// `None` if the run ended before measuring began.
    pub(crate) measured: Option<Range<Moment>>,
    pub(crate) interrupted: bool,
    pub(crate) matches: Matches,
    pub(crate) violations: Violations,
    pub(crate) tester_busy: Duration,
    pub(crate) tester_lag: Times,
    pub(crate) timeline: Vec<Sample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    Passed,
    /// Nothing broke, but a threshold was missed.
    Missed,
    /// A check was violated, or a client that behaved could not get in, or back in.
    Failed,
    /// The run was stopped early, and nothing had broken by then.
    Interrupted,
}

/// The outcome of a run. Its figures are read from [`to_json`](Report::to_json), whose shape is versioned.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    version: u32,
    server: String,
    pub(crate) verdict: Verdict,
    /// A sentence for each reason that the run did not pass.
    pub(crate) failures: Vec<String>,
    plan: Plan,
    ramp_s: f64,
    measured_from_s: Option<f64>,
    measured_s: f64,
    thresholds: Vec<Judgement>,
    #[serde(flatten)]
    cohorts: BTreeMap<Cohort, Figures>,
    matches: Matches,
    pub(crate) violations: Violations,
    pub(crate) tester: Tester,
    pub(crate) capacity: Option<Capacity>,
    timeline: Vec<Sample>,
}

impl Report {
    pub(crate) fn new(server: String, plan: &Plan, findings: Findings) -> Report {
        let nobody = (0, Tally::default());
        let judge = |threshold: &crate::Threshold| {
            let cohort = threshold.cohort.unwrap_or(Cohort::leading(plan));
            threshold.judge(&findings.cohorts.get(&cohort).unwrap_or(&nobody).1, &findings.matches)
        };
        let thresholds: Vec<_> = plan.thresholds.iter().map(judge).collect();
        let missed = thresholds.iter().filter(|judgement| !judgement.met);
        let missed: Vec<_> =
            missed.map(|miss| format!("{} was missed: {}.", miss.threshold, table::value(miss))).collect();
        let breakages = breakages(&findings);
        let verdict = match () {
            () if !breakages.is_empty() => Verdict::Failed,
            () if findings.interrupted => Verdict::Interrupted,
            () if !missed.is_empty() => Verdict::Missed,
            () => Verdict::Passed,
        };
        let measured = findings.measured.as_ref().map_or(Duration::ZERO, |span| span.end - span.start);
        Report {
            version: VERSION,
            server,
            verdict,
            failures: [breakages, missed].concat(),
            plan: plan.clone(),
            ramp_s: figures::seconds(plan.ramp_time()),
            measured_from_s: findings.measured.as_ref().map(|span| figures::seconds(span.start)),
            measured_s: figures::seconds(measured),
            thresholds,
            tester: Tester::new(&findings, measured),
            cohorts: findings
                .cohorts
                .iter()
                .map(|(cohort, (n, tally))| (*cohort, Figures::new(*n, tally)))
                .collect(),
            matches: findings.matches,
            violations: findings.violations,
            capacity: None,
            timeline: findings.timeline,
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report is plain data") + "\n"
    }

    /// One page with charts, which asks for no other file.
    pub fn to_html(&self) -> String {
        html::page(self)
    }

    /// The summary for a terminal.
    pub fn to_text(&self) -> String {
        text::summary(self)
    }
}

/// What fails a run whatever its thresholds.
fn breakages(findings: &Findings) -> Vec<String> {
    let mut sentences = Vec::new();
    for (check, count) in &findings.violations.by_check {
        sentences.push(format!("Violations of the {} check: {count}.", check.name()));
    }
    for (cohort, (clients, tally)) in findings.cohorts.iter().filter(|(cohort, _)| cohort.behaves()) {
        let name = cohort.name();
        let commonest = tally.errors.iter().max_by_key(|(_, count)| **count);
        let why = commonest.map_or(String::new(), |(cause, _)| format!(" The commonest error was {cause}."));
        if tally.shut_out > 0 {
            sentences
                .push(format!("{} of {clients} clients ({name}) could not get in.{why}", tally.shut_out));
        } else if *cohort == Cohort::Players && tally.times(Wait::Gap).count() == 0 && !findings.interrupted {
            sentences.push("No match was played in the measured time.".into());
        }
        if tally.seats_lost > 0 {
            sentences.push(format!("Seats lost ({name}): {}.{why}", tally.seats_lost));
        }
    }
    if findings.matches.lost > 0 {
        sentences.push(format!("Matches lost: {}.", findings.matches.lost));
    }
    sentences
}
