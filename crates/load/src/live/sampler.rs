//! Gathers what the clients measure into a run's timeline and totals, and measures the tester's own load.

use super::run_state::RunState;
use crate::checks::Matches;
use crate::measurements::{Cohort, Elapsed, Measurements, RateSums, TESTER_LIMIT, TimeHistogram};
use crate::report::{GroupRecord, Recording, Sample, TesterRecord};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::time::interval;
use tokio_util::task::AbortOnDropHandle;

/// The sliver of a second on either side of the measured time's start, or at its end, is too short for a rate.
const SHORTEST_FOR_A_RATE: Duration = Duration::from_millis(500);
const LAG_PROBE_PERIOD: Duration = Duration::from_millis(10);

/// Call [`sample_if_due`](Sampler::sample_if_due) several times a second.
pub(super) struct Sampler {
    run: Arc<RunState>,
    /// It has a record for each of the run's groups.
    recording: Recording,
    tester: TesterRecord,
    sampled_at: Elapsed,
    busy_by_then: Duration,
    measuring_since: Option<Elapsed>,
    lag: Arc<Mutex<TimeHistogram>>,
    _lag_probe: AbortOnDropHandle<()>,
}

impl Sampler {
    pub(super) fn new(run: &Arc<RunState>, tester: TesterRecord) -> Sampler {
        let groups =
            run.scenario.groups.iter().map(|group| GroupRecord::new(&group.name, group.kind.cohort()));
        let records =
            groups.chain([GroupRecord::new(Cohort::Misbehaving.name(), Cohort::Misbehaving)]).collect();
        let lag = Arc::default();
        Sampler {
            run: Arc::clone(run),
            recording: Recording { scenario: run.scenario.clone(), records, ..Recording::default() },
            tester,
            sampled_at: Elapsed::ZERO,
            busy_by_then: busy_time(),
            measuring_since: None,
            _lag_probe: AbortOnDropHandle::new(tokio::spawn(measure_timer_lag(Arc::clone(&lag)))),
            lag,
        }
    }

    pub(super) fn begin_measuring(&mut self) {
        if self.measuring_since.is_none() {
            self.sample();
            self.measuring_since = Some(self.sampled_at);
        }
    }

    pub(super) fn end_measuring(&mut self) {
        self.sample();
        self.recording.measured = self.measuring_since.map(|since| since..self.sampled_at);
    }

    /// Samples fall on whole seconds, so that those of several shards line up.
    pub(super) fn sample_if_due(&mut self) -> Option<&Sample> {
        if self.run.now().as_secs() <= (self.sampled_at + SHORTEST_FOR_A_RATE).as_secs() {
            return None;
        }
        self.sample();
        self.recording.timeline.last()
    }

    /// Takes in the checks, and what the clients found overdue or lost as they stopped.
    pub(super) fn finish(self) -> Recording {
        let Sampler { run, mut recording, mut tester, .. } = self;
        for (record, group) in recording.records.iter_mut().zip(&run.groups) {
            let checker = group.cross_checker.lock();
            let matches = checker.matches();
            record.clients = group.arrived.get();
            record.measured.add(&group.take_measurements());
            // A match is its players'.
            record.matches = match record.cohort.plays() {
                true => matches,
                false => Matches { lost: matches.lost, lost_in: matches.lost_in, ..Matches::default() },
            };
            record.violations = checker.violations.clone();
            record.tournament = group.tournament.lock().take();
            tester.out_of_sockets |= record.measured.errors.contains_key(TESTER_LIMIT);
        }
        recording.records.retain(|record| record.clients > 0);
        recording.testers.push(tester);
        recording.refusals = run.refusals.lock().clone();
        recording.mishaps = run.mishaps.lock().clone();
        recording
    }

    fn sample(&mut self) {
        let (now, busy_by_now) = (self.run.now(), busy_time());
        let span = now - std::mem::replace(&mut self.sampled_at, now);
        let busy = busy_by_now - std::mem::replace(&mut self.busy_by_then, busy_by_now);
        let lag = std::mem::take(&mut *self.lag.lock());
        let measuring = self.measuring_since.is_some();
        if measuring {
            self.tester.measured += span;
            self.tester.busy += busy;
            self.tester.lag.add(&lag);
        }
        let (mut leading, mut behaving, mut online) = (Measurements::default(), Measurements::default(), 0);
        for (record, group) in self.recording.records.iter_mut().zip(&self.run.groups) {
            let mut measured = group.take_measurements();
            measured.sums.online = span * group.online.get() as u32;
            online += group.online.get();
            if measuring {
                record.measured.add(&measured)
            } else {
                record.measured.add_events(&measured)
            }
            if record.cohort == self.run.scenario.leading_cohort() {
                leading.add(&measured);
            }
            if record.cohort.behaves() {
                behaving.add(&measured);
            }
        }
        if span < SHORTEST_FOR_A_RATE {
            leading.sums = RateSums::default();
        }
        if !span.is_zero() {
            let sample = Sample::new(now, online, &leading, &behaving, busy.div_duration_f64(span), &lag);
            self.recording.timeline.push(sample);
        }
    }
}

/// This task waits its turn among the clients, so they are as late as it is.
async fn measure_timer_lag(lag: Arc<Mutex<TimeHistogram>>) {
    let mut probe = interval(LAG_PROBE_PERIOD);
    loop {
        let due = probe.tick().await;
        lag.lock().record(due.elapsed());
    }
}

/// How long the runtime's threads have worked, on average.
fn busy_time() -> Duration {
    let metrics = Handle::current().metrics();
    let workers = metrics.num_workers();
    (0..workers).map(|worker| metrics.worker_total_busy_duration(worker)).sum::<Duration>() / workers as u32
}
