//! The report's contents, which are also its JSON form, and the verdict.

use super::figures::{ClientFigures, TesterHealth, seconds};
use super::recording::{GroupRecord, Recording, TesterRecord};
use crate::checks::{Matches, Violations};
use crate::comparison::{Comparison, Mark, REPORT_VERSION, Summary};
use crate::measurements::{Cohort, Wait};
use crate::schedule::Shard;
use crate::server_side::{GaveOut, gave_out};
use crate::threshold::{EVERY_GROUP, Threshold, ThresholdResult};
use crate::tournament::TournamentFigures;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::time::Duration;

/// A tester that begins later than this is named.
const PUNCTUAL: Duration = Duration::from_secs(1);
/// If it is late by more than this part of the stages too, the server did not meet the load that was planned.
const TOO_LATE: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    /// Nothing broke, but a threshold was missed, or a figure had to be no worse and was.
    Missed,
    /// A check was violated, the server stalled, a client that behaved could not get in, or a shard is missing.
    Failed,
    /// The run was stopped early, and nothing had broken by then.
    Interrupted,
}

/// The outcome of a run. Its figures are read from [`to_json`](Report::to_json), whose shape is versioned.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    version: u64,
    pub verdict: Verdict,
    /// A sentence for each reason that the run did not pass.
    pub(crate) failures: Vec<String>,
    ramp_s: f64,
    pub(super) measured_from_s: Option<f64>,
    pub(super) measured_s: f64,
    pub(super) thresholds: Vec<ThresholdResult>,
    #[serde(flatten)]
    pub(super) cohorts: BTreeMap<Cohort, ClientFigures>,
    #[serde(serialize_with = "by_name")]
    pub(super) groups: Vec<(String, ClientFigures)>,
    pub(super) matches: Matches,
    pub(crate) violations: Violations,
    /// Of several, the one that was worst off.
    pub(crate) tester: TesterHealth,
    pub(super) missing_shards: Vec<Shard>,
    pub(super) late_shards: Vec<LateShard>,
    pub(super) gave_out: Vec<GaveOut>,
    /// The first, if there are several.
    tournament: Option<TournamentFigures>,
    pub(super) comparison: Option<Comparison>,
    #[serde(flatten)]
    pub(crate) recording: Recording,
}

fn by_name<S: Serializer>(groups: &[(String, ClientFigures)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(groups.iter().map(|(name, figures)| (name, figures)))
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct LateShard {
    shard: Option<Shard>,
    late_s: f64,
    #[serde(skip)]
    pub(super) sentence: String,
    #[serde(skip)]
    pub(super) fails: bool,
}

impl Report {
    /// The report of one tester, on its own share of a run.
    pub(crate) fn new(recording: Recording) -> Report {
        Report::judge(recording, Vec::new())
    }

    /// The report of a whole run, which fails if a shard is missing.
    pub fn of_all(recording: Recording) -> Report {
        let missing = recording.absent_shards();
        Report::judge(recording, missing)
    }

    fn judge(recording: Recording, missing_shards: Vec<Shard>) -> Report {
        let (thresholds, missed) = judge_thresholds(&recording);
        let late_shards = late_shards(&recording);
        let missing = |shard: &Shard| format!("Shard {}/{} is missing.", shard.number, shard.of);
        let failures: Vec<_> = (missing_shards.iter().map(missing))
            .chain(late_shards.iter().filter(|late| late.fails).map(|late| late.sentence.clone()))
            .chain(recording.mishaps.iter().cloned())
            .chain(recording.records.iter().flat_map(|record| failures(record, &recording)))
            .collect();
        let verdict = match () {
            () if !failures.is_empty() => Verdict::Failed,
            () if recording.interrupted => Verdict::Interrupted,
            () if !missed.is_empty() => Verdict::Missed,
            () => Verdict::Passed,
        };
        let records = &recording.records;
        let figures =
            |record: &GroupRecord| ClientFigures::new(record.clients, &record.measured, &record.matches);
        let of_cohort = |cohort| {
            let own: Vec<_> = records.iter().filter(|record| record.cohort == cohort).collect();
            (!own.is_empty()).then(|| (cohort, figures(&GroupRecord::sum(cohort, own))))
        };
        let whole = GroupRecord::sum(Cohort::Players, records);
        let ramp = recording.scenario.stages.first().filter(|stage| !stage.measured);
        let healths = recording.testers.iter().map(TesterRecord::health);
        let worst = healths
            .max_by(|one, other| one.bottleneck.cmp(&other.bottleneck).then(one.busy.total_cmp(&other.busy)));
        Report {
            version: REPORT_VERSION,
            verdict,
            failures: [failures, missed].concat(),
            ramp_s: ramp.map_or(0.0, |stage| seconds(stage.duration.0)),
            measured_from_s: recording.measured.as_ref().map(|span| seconds(span.start)),
            measured_s: recording.measured.as_ref().map_or(0.0, |span| seconds(span.end - span.start)),
            thresholds,
            cohorts: Cohort::ALL.into_iter().filter_map(of_cohort).collect(),
            groups: records.iter().map(|record| (record.name.clone(), figures(record))).collect(),
            matches: whole.matches,
            violations: whole.violations,
            tester: worst.expect("a recording has a tester"),
            missing_shards,
            late_shards,
            gave_out: gave_out(&recording.server_metrics),
            tournament: whole.tournament,
            comparison: None,
            recording,
        }
    }

    /// From now on every form of the report shows each figure beside the earlier run's. With `must_hold`, a figure that is
    /// worse by more than the noise counts as a missed threshold.
    pub fn compare_with(&mut self, earlier: &Summary, must_hold: bool) {
        let json = serde_json::to_value(&*self).expect("a report is plain data");
        let comparison = Comparison::new(earlier, &Summary::of(&json).expect("it is a report"));
        if let Some(sentence) = setback(&comparison).filter(|_| must_hold) {
            self.failures.push(sentence);
            if self.verdict == Verdict::Passed {
                self.verdict = Verdict::Missed;
            }
        }
        self.comparison = Some(comparison);
    }

    /// Whether the server stalled for a client that behaved.
    pub(crate) fn stalled(&self) -> bool {
        self.cohorts.iter().any(|(cohort, figures)| cohort.behaves() && figures.stalls > 0)
    }

    pub(crate) fn fail(&mut self, sentence: String) {
        self.verdict = Verdict::Failed;
        self.recording.mishaps.push(sentence.clone());
        self.failures.push(sentence);
    }

    pub(crate) fn interrupt(&mut self) {
        self.verdict = Verdict::Interrupted;
        self.recording.interrupted = true;
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report is plain data") + "\n"
    }
}

/// Why the run cannot be called as good as the earlier one. Those who misbehave bring their figures on themselves.
fn setback(comparison: &Comparison) -> Option<String> {
    let judged = || {
        comparison
            .figures
            .iter()
            .filter(|change| change.noise.is_some() && change.group != Cohort::Misbehaving.name())
    };
    if judged().all(|change| change.group == EVERY_GROUP) {
        return Some("The earlier run has none of these groups, so they cannot be held to it.".into());
    }
    let worse = judged().filter(|change| change.mark == Some(Mark::Worse));
    let worse: Vec<_> = worse.map(|change| format!("{} ({})", change.label, change.group)).collect();
    (!worse.is_empty()).then(|| format!("Worse than the earlier run: {}.", worse.join("; ")))
}

/// Also gives a sentence for each that was missed, which names the groups that miss it by themselves.
fn judge_thresholds(recording: &Recording) -> (Vec<ThresholdResult>, Vec<String>) {
    let (mut results, mut missed) = (Vec::new(), Vec::new());
    for threshold in &recording.scenario.thresholds {
        let records = records_meant_by(threshold, recording);
        if records.is_empty() && !recording.absent_shards().is_empty() {
            continue;
        }
        let judge = |record: &GroupRecord| threshold.judge(&record.measured, &record.matches);
        let result = judge(&GroupRecord::sum(Cohort::Players, records.iter().copied()));
        if !result.met {
            let misses = |record: &&GroupRecord| {
                matches!(judge(record), ThresholdResult { met: false, value: Some(_), .. })
            };
            let names: Vec<_> =
                records.into_iter().filter(misses).map(|record| record.name.as_str()).collect();
            let whose = if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
            missed.push(format!("{} was missed: {}{whose}.", result.threshold, result.value_text()));
        }
        results.push(result);
    }
    (results, missed)
}

/// A group's name comes before a cohort's.
fn records_meant_by<'a>(threshold: &Threshold, recording: &'a Recording) -> Vec<&'a GroupRecord> {
    let scenario = &recording.scenario;
    let is_meant = |record: &&GroupRecord| match threshold.group.as_deref() {
        None => record.cohort == threshold.usual_cohort(scenario.leading_cohort()),
        Some(EVERY_GROUP) => record.cohort.behaves(),
        Some(name) if scenario.groups.iter().any(|group| group.name == name) => record.name == name,
        Some(name) => record.cohort.name() == name,
    };
    recording.records.iter().filter(is_meant).collect()
}

fn late_shards(recording: &Recording) -> Vec<LateShard> {
    let late = |tester: &TesterRecord| {
        let delay = Some(recording.delay_of(tester)).filter(|delay| *delay > PUNCTUAL)?;
        let fails = recording.testers.len() > 1 && delay > recording.scenario.length() / TOO_LATE;
        let cost = if fails { ", so the server did not meet the whole load at once" } else { "" };
        let sentence = format!("{} started {:.1} s late{cost}.", tester.name(), delay.as_secs_f64());
        Some(LateShard { shard: tester.shard, late_s: seconds(delay), sentence, fails })
    };
    recording.testers.iter().filter_map(late).collect()
}

/// What fails a run whatever its thresholds.
fn failures(record: &GroupRecord, recording: &Recording) -> Vec<String> {
    let GroupRecord { name, clients, measured, .. } = record;
    let mut sentences = Vec::new();
    for (check, count) in &record.violations.by_check {
        sentences.push(format!("Violations of the {} check ({name}): {count}.", check.name()));
    }
    if !record.cohort.behaves() {
        return sentences;
    }
    let commonest = measured.errors.iter().max_by_key(|(_, count)| **count);
    let why = commonest.map_or(String::new(), |(cause, _)| format!(" The commonest error was {cause}."));
    if measured.shut_out > 0 {
        sentences.push(format!("{} of {clients} clients ({name}) could not get in.{why}", measured.shut_out));
    } else if let Some(lack) =
        lack(record, recording.scenario.await_results).filter(|_| !recording.interrupted)
    {
        sentences.push(format!("{lack} ({name}).{why}"));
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
    if record.matches.lost > 0 {
        sentences.push(format!("Matches lost ({name}): {}.", record.matches.lost));
    }
    sentences
}

/// What a group came for and did not get.
fn lack(record: &GroupRecord, awaits_results: bool) -> Option<&'static str> {
    let has_none = |wait| record.measured.times(wait).count() == 0;
    Some(match record.cohort {
        Cohort::Players if has_none(Wait::Gap) => "No match was played in the measured time",
        Cohort::Players if awaits_results && record.matches.finished == 0 => {
            "Every player left before a match had ended"
        }
        Cohort::Spectators if has_none(Wait::Gap) => "No match was watched in the measured time",
        Cohort::Visitors if has_none(Wait::Api) => "No list was answered in the measured time",
        Cohort::Visitors if record.measured.errors.contains_key("http_500") => {
            "The server failed to make an answer"
        }
        _ => return None,
    })
}
