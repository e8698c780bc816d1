//! The report's contents, which are also its JSON form, and the verdict.

use super::figures::{CohortFigures, RunData, Sample, TesterHealth, seconds};
use crate::Plan;
use crate::capacity::Capacity;
use crate::checks::{Matches, Violations};
use crate::comparison::{Comparison, REPORT_VERSION, Summary};
use crate::measurements::{Cohort, Measurements, Wait};
use crate::threshold::{Threshold, ThresholdResult};
use crate::tournament::TournamentFigures;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    /// Nothing broke, but a threshold was missed.
    Missed,
    /// A check was violated, the server stalled, or a client that behaved could not get in, or back in.
    Failed,
    /// The run was stopped early, and nothing had broken by then.
    Interrupted,
}

/// The outcome of a run. Its figures are read from [`to_json`](Report::to_json), whose shape is versioned.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    version: u64,
    pub(super) server: String,
    pub verdict: Verdict,
    /// A sentence for each reason that the run did not pass.
    pub(crate) failures: Vec<String>,
    #[serde(serialize_with = "with_input_rate")]
    pub(super) plan: Plan,
    ramp_s: f64,
    pub(super) measured_from_s: Option<f64>,
    pub(super) measured_s: f64,
    pub(super) thresholds: Vec<ThresholdResult>,
    #[serde(flatten)]
    pub(super) cohorts: BTreeMap<Cohort, CohortFigures>,
    pub(super) matches: Matches,
    pub(crate) violations: Violations,
    pub(crate) tester: TesterHealth,
    pub(crate) capacity: Option<Capacity>,
    pub(crate) tournament: Option<TournamentFigures>,
    pub(super) comparison: Option<Comparison>,
    pub(super) timeline: Vec<Sample>,
}

impl Report {
    pub(crate) fn new(server: String, plan: &Plan, data: RunData) -> Report {
        let nobody = (0, Measurements::default());
        let judge = |threshold: &Threshold| {
            let cohort = threshold.cohort.unwrap_or(plan.leading_cohort());
            threshold.judge(&data.cohorts.get(&cohort).unwrap_or(&nobody).1, &data.matches)
        };
        let thresholds: Vec<_> = plan.thresholds.iter().map(judge).collect();
        let missed = thresholds.iter().filter(|result| !result.met);
        let missed: Vec<_> =
            missed.map(|miss| format!("{} was missed: {}.", miss.threshold, miss.value_text())).collect();
        let failures = failures(&data);
        let verdict = match () {
            () if !failures.is_empty() => Verdict::Failed,
            () if data.interrupted => Verdict::Interrupted,
            () if !missed.is_empty() => Verdict::Missed,
            () => Verdict::Passed,
        };
        let measured = data.measured.as_ref().map_or(Duration::ZERO, |span| span.end - span.start);
        Report {
            version: REPORT_VERSION,
            server,
            verdict,
            failures: [failures, missed].concat(),
            plan: plan.clone(),
            ramp_s: seconds(plan.ramp_time()),
            measured_from_s: data.measured.as_ref().map(|span| seconds(span.start)),
            measured_s: seconds(measured),
            thresholds,
            tester: TesterHealth::new(&data, measured),
            cohorts: data
                .cohorts
                .iter()
                .map(|(cohort, (n, measured))| (*cohort, CohortFigures::new(*n, measured)))
                .collect(),
            matches: data.matches,
            violations: data.violations,
            capacity: None,
            tournament: None,
            comparison: None,
            timeline: data.timeline,
        }
    }

    /// From now on every form of the report shows each figure beside the earlier run's. The verdict stays.
    pub fn compare_with(&mut self, earlier: &Summary) {
        let json = serde_json::to_value(&*self).expect("a report is plain data");
        self.comparison = Some(Comparison::new(earlier, &Summary::of(&json).expect("it is a report")));
    }

    /// Whether the server stalled for a client that behaved.
    pub(crate) fn stalled(&self) -> bool {
        self.cohorts.iter().any(|(cohort, figures)| cohort.behaves() && figures.stalls > 0)
    }

    pub(crate) fn fail(&mut self, sentence: String) {
        self.verdict = Verdict::Failed;
        self.failures.push(sentence);
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report is plain data") + "\n"
    }
}

/// The JSON form always has the rate, asked for or not.
fn with_input_rate<S: Serializer>(plan: &Plan, out: S) -> Result<S::Ok, S::Error> {
    Plan { input_rate: Some(plan.mean_input_rate()), ..plan.clone() }.serialize(out)
}

/// What fails a run whatever its thresholds.
fn failures(data: &RunData) -> Vec<String> {
    let mut sentences = Vec::new();
    for (check, count) in &data.violations.by_check {
        sentences.push(format!("Violations of the {} check: {count}.", check.name()));
    }
    for (cohort, (clients, measured)) in data.cohorts.iter().filter(|(cohort, _)| cohort.behaves()) {
        let name = cohort.name();
        let commonest = measured.errors.iter().max_by_key(|(_, count)| **count);
        let why = commonest.map_or(String::new(), |(cause, _)| format!(" The commonest error was {cause}."));
        if measured.shut_out > 0 {
            sentences
                .push(format!("{} of {clients} clients ({name}) could not get in.{why}", measured.shut_out));
        } else if *cohort == Cohort::Players && measured.times(Wait::Gap).count() == 0 && !data.interrupted {
            sentences.push("No match was played in the measured time.".into());
        }
        if measured.stalls > 0 {
            let (stalls, longest) = (measured.stalls, measured.longest_stall.as_secs_f64());
            sentences.push(format!(
                "The server stopped sending batches or answers ({name}). Stalls: {stalls}, the longest {longest:.1} s."
            ));
        }
        if measured.seats_lost > 0 {
            sentences.push(format!("Seats lost ({name}): {}.{why}", measured.seats_lost));
        }
    }
    if data.matches.lost > 0 {
        sentences.push(format!("Matches lost: {}.", data.matches.lost));
    }
    sentences
}
