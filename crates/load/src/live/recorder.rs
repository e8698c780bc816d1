//! Collects the clients' tallies each second, and watches the tester's own health.

use super::stage::Stage;
use crate::Moment;
use crate::cast::{Cohort, Role};
use crate::report::{Findings, Sample};
use crate::tally::{Flow, Times};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::time::interval;
use tokio_util::task::AbortOnDropHandle;

const SAMPLE_PERIOD: Duration = Duration::from_secs(1);
const PULSE_PERIOD: Duration = Duration::from_millis(10);

pub(super) struct Recorder {
    stage: Arc<Stage>,
    leading: Cohort,
    findings: Findings,
    sampled_at: Moment,
    busy_by_then: Duration,
    measuring_since: Option<Moment>,
    lag: Arc<Mutex<Times>>,
    _pulse: AbortOnDropHandle<()>,
}

impl Recorder {
    pub(super) fn new(stage: &Arc<Stage>, roles: &[Role], leading: Cohort) -> Recorder {
        let mut findings = Findings::default();
        for role in roles {
            findings.cohorts.entry(role.cohort).or_default().0 += 1;
        }
        let lag = Arc::default();
        Recorder {
            stage: Arc::clone(stage),
            leading,
            findings,
            sampled_at: Moment::ZERO,
            busy_by_then: busy_time(),
            measuring_since: None,
            _pulse: AbortOnDropHandle::new(tokio::spawn(take_pulse(Arc::clone(&lag)))),
            lag,
        }
    }

    pub(super) fn measuring_since(&self) -> Option<Moment> {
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
        self.findings.measured = self.measuring_since.map(|since| since..self.sampled_at);
    }

    pub(super) fn sample_if_due(&mut self) -> Option<&Sample> {
        if self.stage.now() < self.sampled_at + SAMPLE_PERIOD {
            return None;
        }
        self.sample();
        self.findings.timeline.last()
    }

    /// Takes in what the clients found overdue or lost as they stopped.
    pub(super) fn finish(mut self, interrupted: bool) -> Findings {
        for (cohort, (_, total)) in &mut self.findings.cohorts {
            total.add(&self.stage.take_tally(*cohort));
        }
        let ledger = self.stage.ledger.lock();
        Findings {
            interrupted,
            matches: ledger.matches(),
            violations: ledger.violations.clone(),
            ..self.findings
        }
    }

    fn sample(&mut self) {
        let (now, busy_by_now) = (self.stage.now(), busy_time());
        let span = now - std::mem::replace(&mut self.sampled_at, now);
        let busy = busy_by_now - std::mem::replace(&mut self.busy_by_then, busy_by_now);
        let lag = std::mem::take(&mut *self.lag.lock());
        let measuring = self.measuring_since.is_some();
        if measuring {
            self.findings.tester_busy += busy;
            self.findings.tester_lag.add(&lag);
        }
        let online = Cohort::ALL.into_iter().map(|cohort| self.stage.online(cohort)).sum();
        for (cohort, (_, total)) in &mut self.findings.cohorts {
            let mut tally = self.stage.take_tally(*cohort);
            tally.flow.online = span * self.stage.online(*cohort) as u32;
            if measuring {
                total.add(&tally)
            } else {
                total.add_events(&tally)
            }
            if *cohort == self.leading && !span.is_zero() {
                // The sliver of a second before the measured time, or at its end, is too short for a rate.
                if span < SAMPLE_PERIOD / 2 {
                    tally.flow = Flow::default();
                }
                self.findings.timeline.push(Sample::new(
                    now,
                    online,
                    &tally,
                    busy.div_duration_f64(span),
                    &lag,
                ));
            }
        }
    }
}

/// This task waits its turn among the clients, so they are as late as it is.
async fn take_pulse(lag: Arc<Mutex<Times>>) {
    let mut pulse = interval(PULSE_PERIOD);
    loop {
        let due = pulse.tick().await;
        lag.lock().record(due.elapsed());
    }
}

/// How long the runtime's threads have worked, on average.
fn busy_time() -> Duration {
    let metrics = Handle::current().metrics();
    let workers = metrics.num_workers();
    (0..workers).map(|worker| metrics.worker_total_busy_duration(worker)).sum::<Duration>() / workers as u32
}
