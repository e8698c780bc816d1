//! One run: joining, warming up, measuring and leaving.

use super::run_state::RunState;
use super::{flood, virtual_client};
use crate::measurements::{Cohort, Elapsed, RateSums, TimeHistogram};
use crate::plan::{ClientPlan, client_plans};
use crate::report::{RunData, Sample};
use crate::{Plan, Report};
use brickpong_client::Endpoint;
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::task::JoinSet;
use tokio::time::{interval, sleep, sleep_until};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

/// How often the run looks whether it is time for its next part.
pub(super) const POLL_PERIOD: Duration = Duration::from_millis(50);
/// The countdown, and the longest that a quick-play room waits for it.
const LONGEST_START: Duration = Duration::from_secs(13);
/// How long clients get to send `leave`.
const TIME_TO_LEAVE: Duration = Duration::from_secs(2);

/// How a run is going. One comes each second.
#[derive(Clone, Debug)]
pub struct Progress {
    /// How much of this part of the run is done, from 0 to 1.
    pub fraction: f64,
    /// The part of the run and the last second's figures, on one line.
    pub line: String,
}

pub(super) async fn run_once(
    nodes: &[Endpoint],
    plan: &Plan,
    stop: &CancellationToken,
    progress: &mut impl FnMut(Progress),
) -> Report {
    let clients = client_plans(plan);
    let run = Arc::new(RunState::new(nodes, plan, &clients));
    let mut sampler = Sampler::new(&run, &clients);
    let (mut tasks, floods) = (JoinSet::new(), flood::spawn_all(&run, &clients));
    for client in clients {
        tasks.spawn(virtual_client::run(Arc::clone(&run), client));
    }

    let give_up_waiting = plan.ramp_time() + plan.timeout + LONGEST_START;
    let mut measure_from: Option<Elapsed> = None;
    while !stop.is_cancelled() && !tasks.is_empty() {
        let now = run.now();
        if measure_from.is_none() && (run.settled() == plan.clients() || now >= give_up_waiting) {
            measure_from = Some(now + plan.warmup);
        }
        if measure_from.is_some_and(|from| now >= from) {
            sampler.begin_measuring();
        }
        let (part, fraction) = match (sampler.measuring_since, measure_from) {
            (Some(since), _) if now >= since + plan.duration => break,
            (Some(since), _) => ("measuring", now.saturating_sub(since).div_duration_f64(plan.duration)),
            (None, Some(from)) => ("warming up", 1.0 - (from - now).div_duration_f64(plan.warmup)),
            (None, None) => ("joining", run.settled() as f64 / plan.clients() as f64),
        };
        if let Some(sample) = sampler.sample_if_due() {
            progress(Progress { fraction, line: sample.line(part) });
        }
        sleep_until(run.instant(now + POLL_PERIOD)).await;
        while let Some(ended) = tasks.try_join_next() {
            ended.expect("a client does not panic");
        }
    }

    sampler.end_measuring();
    drop(floods);
    wind_down(&run, tasks, stop).await;
    sampler.into_report(stop.is_cancelled())
}

/// Tells the clients to leave, and waits for them.
pub(super) async fn wind_down(run: &RunState, clients: JoinSet<()>, stop: &CancellationToken) {
    run.finished.cancel();
    // A client that is on its way back gets its full time, so that a lost seat is not missed.
    let deadline = async {
        stop.run_until_cancelled(sleep(run.plan.timeout)).await;
        sleep(TIME_TO_LEAVE).await;
    };
    tokio::select! {
        _ = clients.join_all() => {}
        () = deadline => {}
    }
}

const SAMPLE_PERIOD: Duration = Duration::from_secs(1);
const LAG_PROBE_PERIOD: Duration = Duration::from_millis(10);

/// Builds a run's timeline and totals from the clients' measurements, and measures the tester's own load. Call
/// [`sample_if_due`](Sampler::sample_if_due) several times a second.
pub(super) struct Sampler {
    run: Arc<RunState>,
    data: RunData,
    sampled_at: Elapsed,
    busy_by_then: Duration,
    measuring_since: Option<Elapsed>,
    lag: Arc<Mutex<TimeHistogram>>,
    _lag_probe: AbortOnDropHandle<()>,
}

impl Sampler {
    pub(super) fn new(run: &Arc<RunState>, clients: &[ClientPlan]) -> Sampler {
        let mut data = RunData::default();
        for client in clients {
            data.cohorts.entry(client.cohort).or_default().0 += 1;
        }
        let lag = Arc::default();
        Sampler {
            run: Arc::clone(run),
            data,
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
    pub(super) fn into_report(mut self, interrupted: bool) -> Report {
        for (cohort, (_, total)) in &mut self.data.cohorts {
            total.add(&self.run.take_measurements(*cohort));
        }
        let cross_checker = self.run.cross_checker.lock();
        let (matches, violations) = (cross_checker.matches(), cross_checker.violations.clone());
        let data = RunData { interrupted, matches, violations, ..self.data };
        Report::new(self.run.server_names(), &self.run.plan, data)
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
            if *cohort == self.run.plan.leading_cohort() && !span.is_zero() {
                // The sliver of a second before the measured time, or at its end, is too short for a rate.
                if span < SAMPLE_PERIOD / 2 {
                    measured.sums = RateSums::default();
                }
                let busy_share = busy.div_duration_f64(span);
                self.data.timeline.push(Sample::new(now, online, &measured, busy_share, &lag));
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
