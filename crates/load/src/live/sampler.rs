//! Collects the clients' measurements each second, and measures the tester's own load.

use super::run_state::RunState;
use crate::client_plan::ClientPlan;
use crate::cohort::Cohort;
use crate::elapsed::Elapsed;
use crate::measurements::{RateSums, TimeHistogram};
use crate::report::{RunData, Sample};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::time::interval;
use tokio_util::task::AbortOnDropHandle;

const SAMPLE_PERIOD: Duration = Duration::from_secs(1);
const LAG_PROBE_PERIOD: Duration = Duration::from_millis(10);

/// Builds a run's timeline and totals. Call [`sample_if_due`](Sampler::sample_if_due) several times a second.
pub(super) struct Sampler {
    run: Arc<RunState>,
    leading: Cohort,
    data: RunData,
    sampled_at: Elapsed,
    busy_by_then: Duration,
    measuring_since: Option<Elapsed>,
    lag: Arc<Mutex<TimeHistogram>>,
    _lag_probe: AbortOnDropHandle<()>,
}

impl Sampler {
    pub(super) fn new(run: &Arc<RunState>, clients: &[ClientPlan], leading: Cohort) -> Sampler {
        let mut data = RunData::default();
        for client in clients {
            data.cohorts.entry(client.cohort).or_default().0 += 1;
        }
        let lag = Arc::default();
        Sampler {
            run: Arc::clone(run),
            leading,
            data,
            sampled_at: Elapsed::ZERO,
            busy_by_then: busy_time(),
            measuring_since: None,
            _lag_probe: AbortOnDropHandle::new(tokio::spawn(measure_timer_lag(Arc::clone(&lag)))),
            lag,
        }
    }

    pub(super) fn measuring_since(&self) -> Option<Elapsed> {
        self.measuring_since
    }

    pub(super) fn begin_measuring(&mut self) {
        if self.measuring_since.is_none() {
            self.sample();
            self.measuring_since = Some(self.sampled_at);
        }
    }

    pub(super) fn end_measuring(&mut self) {
        self.sample();
        self.data.measured = self.measuring_since.map(|since| since..self.sampled_at);
    }

    pub(super) fn sample_if_due(&mut self) -> Option<&Sample> {
        if self.run.now() < self.sampled_at + SAMPLE_PERIOD {
            return None;
        }
        self.sample();
        self.data.timeline.last()
    }

    /// Takes in what the clients found overdue or lost as they stopped.
    pub(super) fn finish(mut self, interrupted: bool) -> RunData {
        for (cohort, (_, total)) in &mut self.data.cohorts {
            total.add(&self.run.take_measurements(*cohort));
        }
        let cross_checker = self.run.cross_checker.lock();
        RunData {
            interrupted,
            matches: cross_checker.matches(),
            violations: cross_checker.violations.clone(),
            ..self.data
        }
    }

    fn sample(&mut self) {
        let (now, busy_by_now) = (self.run.now(), busy_time());
        let span = now - std::mem::replace(&mut self.sampled_at, now);
        let busy = busy_by_now - std::mem::replace(&mut self.busy_by_then, busy_by_now);
        let lag = std::mem::take(&mut *self.lag.lock());
        let measuring = self.measuring_since.is_some();
        if measuring {
            self.data.tester_busy += busy;
            self.data.tester_lag.add(&lag);
        }
        let online = Cohort::ALL.into_iter().map(|cohort| self.run.online(cohort)).sum();
        for (cohort, (_, total)) in &mut self.data.cohorts {
            let mut measured = self.run.take_measurements(*cohort);
            measured.sums.online = span * self.run.online(*cohort) as u32;
            if measuring {
                total.add(&measured)
            } else {
                total.add_events(&measured)
            }
            if *cohort == self.leading && !span.is_zero() {
                // The sliver of a second before the measured time, or at its end, is too short for a rate.
                if span < SAMPLE_PERIOD / 2 {
                    measured.sums = RateSums::default();
                }
                self.data.timeline.push(Sample::new(
                    now,
                    online,
                    &measured,
                    busy.div_duration_f64(span),
                    &lag,
                ));
            }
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
