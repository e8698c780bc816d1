//! All that a run measured and checked, before any figure is made of it. A JSON report holds it whole, so the reports of
//! several shards add up exactly.

use super::figures::{Sample, TesterHealth, seconds};
use crate::capacity::Capacity;
use crate::checks::{Matches, Violations};
use crate::comparison::{BadReport, version_of};
use crate::measurements::{Cohort, Elapsed, Measurements, TimeHistogram};
use crate::scenario::Scenario;
use crate::schedule::Shard;
use crate::server_side::ServerMetrics;
use crate::threshold::Threshold;
use crate::tournament::TournamentFigures;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recording {
    /// The nodes' addresses, with spaces between.
    pub(crate) server: String,
    /// The flags, or null if the scenario came from a file.
    pub(crate) plan: Value,
    pub(crate) scenario: Scenario,
    /// How often clients that behaved were refused, by the server's flag that would let them in.
    pub(crate) refusals: BTreeMap<String, u64>,
    pub(crate) capacity: Option<Capacity>,
    pub(crate) timeline: Vec<Sample>,
    pub(crate) server_metrics: ServerMetrics,
    /// `None` if the run ended before measuring began.
    pub(crate) measured: Option<Range<Elapsed>>,
    pub(crate) interrupted: bool,
    /// A sentence for each failure that no count shows.
    pub(crate) mishaps: Vec<String>,
    /// One for each process that took part.
    pub(crate) testers: Vec<TesterRecord>,
    /// In the scenario's order, with those who misbehave last. A shard lacks the groups of which it had no clients.
    pub(crate) records: Vec<GroupRecord>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GroupRecord {
    pub(crate) name: String,
    pub(crate) cohort: Cohort,
    /// How many arrived.
    pub(crate) clients: usize,
    pub(crate) measured: Measurements,
    pub(crate) matches: Matches,
    pub(crate) violations: Violations,
    pub(crate) tournament: Option<TournamentFigures>,
}

impl GroupRecord {
    pub(crate) fn new(name: &str, cohort: Cohort) -> GroupRecord {
        let (measured, matches, violations) = Default::default();
        GroupRecord { name: name.into(), cohort, clients: 0, measured, matches, violations, tournament: None }
    }

    pub(super) fn sum<'a>(cohort: Cohort, records: impl IntoIterator<Item = &'a GroupRecord>) -> GroupRecord {
        let mut sum = GroupRecord::new(cohort.name(), cohort);
        records.into_iter().for_each(|record| sum.add(record));
        sum
    }

    fn add(&mut self, other: &GroupRecord) {
        self.clients += other.clients;
        self.measured.add(&other.measured);
        self.matches.merge(&other.matches);
        self.violations.merge(&other.violations);
        self.tournament = self.tournament.take().or_else(|| other.tournament.clone());
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TesterRecord {
    /// Drawn at random, so that a report which is given twice is known.
    pub(crate) id: u32,
    pub(crate) shard: Option<Shard>,
    /// When it was told to start. Like the next, in milliseconds since 1970.
    pub(crate) start_at_ms: Option<u64>,
    pub(crate) started_at_ms: u64,
    pub(crate) measured: Duration,
    /// How much of that time its threads were at work, on average.
    pub(crate) busy: Duration,
    /// How late its timers rang.
    pub(crate) lag: TimeHistogram,
    pub(crate) out_of_sockets: bool,
}

impl TesterRecord {
    pub(super) fn health(&self) -> TesterHealth {
        TesterHealth::new(self.busy, self.measured, &self.lag, self.out_of_sockets)
    }

    pub(super) fn name(&self) -> String {
        self.shard.map_or("The tester".into(), |Shard { number, of }| format!("Shard {number}/{of}"))
    }
}

impl Recording {
    pub fn from_json(json: &[u8]) -> Result<Recording, BadReport> {
        let report = serde_json::from_slice(json).map_err(|error| BadReport::NotJson(error.to_string()))?;
        if version_of(&report)? == 1 {
            return Err(BadReport::NoHistograms);
        }
        let recording =
            Recording::deserialize(&report).map_err(|error| BadReport::NotAReport(error.to_string()))?;
        if recording.testers.is_empty()
            || recording.measured.as_ref().is_some_and(|span| span.start > span.end)
        {
            return Err(BadReport::NotAReport("it records no run".into()));
        }
        Ok(recording)
    }

    /// Refuses one that names a group which there is not.
    pub fn add_thresholds(&mut self, thresholds: &[Threshold]) -> Result<(), String> {
        self.scenario.add_thresholds(thresholds)
    }

    /// Adds another tester's share of the same run. The error says why it is none.
    pub fn merge(&mut self, mut other: Recording) -> Result<(), String> {
        self.check_belongs(&other)?;
        self.add_thresholds(&other.scenario.thresholds)?;
        let origin = self.started_at_ms().min(other.started_at_ms());
        self.count_time_from(origin);
        other.count_time_from(origin);

        let nodes: BTreeSet<_> = self.server.split(' ').chain(other.server.split(' ')).collect();
        self.server = Vec::from_iter(nodes).join(" ");
        for (flag, count) in other.refusals {
            *self.refusals.entry(flag).or_default() += count;
        }
        self.timeline = Sample::merge(&self.timeline, &other.timeline);
        // Shards that read the same metrics saw the same, and the one that read for longest is kept.
        for (node, samples) in other.server_metrics {
            let kept = self.server_metrics.entry(node).or_default();
            if samples.len() > kept.len() {
                *kept = samples;
            }
        }
        let spans = self.measured.take().into_iter().chain(other.measured);
        self.measured = spans.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end));
        self.interrupted |= other.interrupted;
        self.mishaps.extend(other.mishaps);
        self.testers.extend(other.testers);
        self.testers.sort_by_key(|tester| tester.shard.map(|shard| shard.number));
        for record in other.records {
            match self.records.iter_mut().find(|own| own.name == record.name) {
                Some(own) => own.add(&record),
                None => self.records.push(record),
            }
        }
        let groups = &self.scenario.groups;
        self.records.sort_by_key(|record| {
            groups.iter().position(|group| group.name == record.name).unwrap_or(usize::MAX)
        });
        Ok(())
    }

    fn check_belongs(&self, other: &Recording) -> Result<(), String> {
        // Testers that are not shards each run the whole scenario, and may well have seeds of their own.
        let essence = |recording: &Recording| {
            let seed = if recording.shards().is_some() { recording.scenario.seed } else { 0 };
            Scenario { thresholds: Vec::new(), seed, ..recording.scenario.clone() }
        };
        if self.shards() != other.shards() {
            let shown =
                |recording: &Recording| recording.shards().map_or("no".into(), |count| count.to_string());
            return Err(format!(
                "its run has {} shards, but the first report's has {} shards",
                shown(other),
                shown(self)
            ));
        }
        if essence(self) != essence(other) {
            return Err("it is of another scenario than the first report, or was run with other flags".into());
        }
        for (own, new) in self.testers.iter().flat_map(|own| other.testers.iter().map(move |new| (own, new)))
        {
            if own.id == new.id || (own.shard.is_some() && own.shard == new.shard) {
                return Err(format!("{} is in an earlier report too", new.name().to_lowercase()));
            }
            if own.start_at_ms.zip(new.start_at_ms).is_some_and(|(own, new)| own != new) {
                return Err("it had another --start-at than the first report, so it is of another run".into());
            }
        }
        Ok(())
    }

    fn count_time_from(&mut self, origin_ms: u64) {
        let delay = Duration::from_millis(self.started_at_ms() - origin_ms);
        self.timeline.iter_mut().for_each(|sample| sample.at_s += seconds(delay));
        self.server_metrics.values_mut().flatten().for_each(|sample| sample.at_s += seconds(delay));
        self.measured = self.measured.take().map(|span| span.start + delay..span.end + delay);
        let examples = self.records.iter_mut().flat_map(|record| &mut record.violations.examples);
        examples.for_each(|example| example.at_s += seconds(delay));
    }

    fn started_at_ms(&self) -> u64 {
        self.testers.iter().map(|tester| tester.started_at_ms).min().unwrap_or(0)
    }

    /// How many the run was split into.
    pub(super) fn shards(&self) -> Option<usize> {
        Some(self.testers.first()?.shard?.of)
    }

    pub(super) fn absent_shards(&self) -> Vec<Shard> {
        let of = self.shards().unwrap_or(0);
        let is_absent = |shard: &Shard| self.testers.iter().all(|tester| tester.shard != Some(*shard));
        (1..=of).map(|number| Shard { number, of }).filter(is_absent).collect()
    }

    /// How long after its time this tester began. With no time given, that is when the first began.
    pub(super) fn delay_of(&self, tester: &TesterRecord) -> Duration {
        let due = tester.start_at_ms.unwrap_or_else(|| self.started_at_ms());
        Duration::from_millis(tester.started_at_ms.saturating_sub(due))
    }
}
