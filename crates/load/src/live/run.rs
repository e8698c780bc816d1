//! One run: it goes through the stages, and sends each client in and out at its time.

use super::read_back::ReadBack;
use super::run_state::RunState;
use super::sampler::Sampler;
use super::scraper::Scraper;
use super::tournament_run::Organiser;
use super::virtual_client::{self, Place};
use super::{contender, flood, spectator, visitor};
use crate::measurements::{Cohort, Elapsed};
use crate::report::{Recording, TesterRecord};
use crate::scenario::{Kind, Scenario};
use crate::schedule::{ClientPlan, Shard};
use brickpong_client::Endpoint;
use serde_json::Value;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

/// How often the run looks whether it is time for anything.
const POLL_PERIOD: Duration = Duration::from_millis(50);
/// A client's task starts this long before it is due, so that it comes on time.
const NOTICE: Duration = Duration::from_millis(200);
/// The countdown, and the longest that a quick-play room waits for it.
const LONGEST_START: Duration = Duration::from_secs(13);
/// The game ends any match after 30 minutes.
const LONGEST_MATCH: Duration = Duration::from_secs(31 * 60);

/// A scenario, and where and when this tester runs it.
#[derive(Clone, Debug)]
pub struct LoadTest {
    /// One server, or the nodes of one cluster.
    pub nodes: Vec<Endpoint>,
    pub scenario: Scenario,
    /// The flags that the scenario is the long form of, as the report has them. Null for a file.
    pub plan: Value,
    pub shard: Option<Shard>,
    pub start_at: Option<SystemTime>,
    /// Where nodes serve their metrics.
    pub metrics: Vec<Endpoint>,
    /// The console's, for a node that hides its metrics.
    pub metrics_token: Option<String>,
}

/// How a run is going. One comes each second.
#[derive(Clone, Debug)]
pub struct Progress {
    /// How much of the run is done, from 0 to 1.
    pub fraction: f64,
    /// The part of the run and the last second's figures, on one line.
    pub line: String,
}

/// The error says why the run could not begin.
pub(super) async fn run_once(
    test: &LoadTest,
    clients: Vec<ClientPlan>,
    scrapers: &[Arc<Scraper>],
    stop: &CancellationToken,
    progress: &mut impl FnMut(Progress),
) -> Result<Recording, String> {
    let (tester, began) = tester_and_start(test);
    let run = Arc::new(RunState::new(&test.nodes, &test.scenario, &clients, began));
    let mut conductor = Conductor::new(&run, clients).await?;
    while let Some(left) = began.checked_duration_since(Instant::now()).filter(|_| !stop.is_cancelled()) {
        progress(Progress { fraction: 0.0, line: format!("starting in {:.0} s", left.as_secs_f64().ceil()) });
        stop.run_until_cancelled(sleep(left.min(Duration::from_secs(1)))).await;
    }
    let scraping: JoinSet<_> =
        scrapers.iter().map(|scraper| Arc::clone(scraper).run(Arc::clone(&run))).collect();
    let (mut sampler, mut read_back) = (Sampler::new(&run, tester), ReadBack::new(&run));
    while !stop.is_cancelled() {
        let now = run.now();
        conductor.advance(now);
        read_back.catch_up();
        if conductor.is_measuring() {
            sampler.begin_measuring();
        }
        if conductor.is_over() {
            break;
        }
        if let Some(sample) = sampler.sample_if_due() {
            let (part, fraction) = conductor.standing();
            progress(Progress { fraction, line: sample.line(&part) });
        }
        sleep_until(run.instant(now + POLL_PERIOD)).await;
    }

    sampler.end_measuring();
    run.finished.cancel();
    // A client that is on its way back gets its full time, so that a lost seat is not missed.
    tokio::select! {
        _ = conductor.tasks.join_all() => {}
        () = run.grace(stop) => {}
    }
    read_back.finish(stop).await;
    contender::forget_all(&run).await;
    Ok(Recording {
        server: test.nodes.iter().map(Endpoint::to_string).collect::<Vec<_>>().join(" "),
        plan: test.plan.clone(),
        interrupted: stop.is_cancelled(),
        server_metrics: scraping.join_all().await.into_iter().collect(),
        ..sampler.finish()
    })
}

/// A time that has passed means now.
fn tester_and_start(test: &LoadTest) -> (TesterRecord, Instant) {
    let now = SystemTime::now();
    let wait = test.start_at.and_then(|time| time.duration_since(now).ok()).unwrap_or_default();
    let millis = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
    let tester = TesterRecord {
        id: rand::random(),
        shard: test.shard,
        start_at_ms: test.start_at.map(millis),
        started_at_ms: millis(now + wait),
        ..TesterRecord::default()
    };
    (tester, Instant::now() + wait)
}

/// Keeps the stages' clock, which is the run's less the time for which the first stage was held.
struct Conductor {
    run: Arc<RunState>,
    /// On the stages' clock, as are the times below.
    at: Elapsed,
    /// A first stage that is not measured is held at its end until its clients are playing.
    hold: Option<Hold>,
    held: Duration,
    waiting: VecDeque<ClientPlan>,
    /// By when they leave, and their id.
    staying: BTreeMap<(Elapsed, usize), CancellationToken>,
    tasks: JoinSet<()>,
}

#[derive(Clone, Copy)]
struct Hold {
    at: Elapsed,
    clients: usize,
}

impl Conductor {
    /// Creates the tournaments, which send their own entrants in.
    async fn new(run: &Arc<RunState>, mut clients: Vec<ClientPlan>) -> Result<Conductor, String> {
        let opening =
            run.scenario.stages.first().filter(|stage| !stage.measured).map(|stage| stage.duration.0);
        let hold = opening.map(|at| Hold { at, clients: clients.partition_point(|client| client.due <= at) });
        let mut tasks = JoinSet::new();
        for (index, group) in run.scenario.groups.iter().enumerate() {
            let is_entrant =
                |client: &mut ClientPlan| client.group == index && group.kind == Kind::Tournament;
            let entrants: Vec<_> = clients.extract_if(.., is_entrant).collect();
            if !entrants.is_empty() {
                tasks.spawn(Organiser::create(run, index).await?.run(entrants));
            }
        }
        let (at, held, staying) = Default::default();
        Ok(Conductor { run: Arc::clone(run), at, hold, held, waiting: clients.into(), staying, tasks })
    }

    fn advance(&mut self, now: Elapsed) {
        if let Some(hold) = self.hold.filter(|hold| now >= hold.at) {
            self.held = now - hold.at;
            let settled: usize = self.run.groups.iter().map(|group| group.settled.get()).sum();
            self.hold.take_if(|_| settled >= hold.clients || self.held >= self.run.timeout() + LONGEST_START);
        }
        self.at = now - self.held;
        let horizon = self.hold.map_or(Elapsed::MAX, |hold| hold.at).min(self.at + NOTICE);
        while let Some(client) = self.waiting.pop_front_if(|client| client.due <= horizon) {
            self.send_in(client);
        }
        while let Some(leaver) = self.staying.first_entry().filter(|next| next.key().0 <= self.at) {
            leaver.remove().cancel();
        }
        while let Some(ended) = self.tasks.try_join_next() {
            ended.expect("a client does not panic");
        }
    }

    fn send_in(&mut self, mut client: ClientPlan) {
        let (run, leave) = (Arc::clone(&self.run), self.run.finished.child_token());
        self.staying.extend(client.until.map(|until| ((until, client.id), leave.clone())));
        client.due += self.held;
        run.reported(&client).arrived.raise();
        run.group(&client)
            .without_result
            .lock()
            .extend((client.cohort == Cohort::Players).then_some(client.id));
        self.tasks.spawn(async move {
            let own = Arc::clone(&run);
            let playing = async {
                match run.settings(&client).kind {
                    Kind::Spectators => Box::pin(spectator::run(own, client, leave.clone())).await,
                    Kind::Ranked | Kind::Daily => Box::pin(contender::run(own, client, leave.clone())).await,
                    Kind::Visitors => Box::pin(visitor::run(own, client, leave.clone())).await,
                    Kind::Players | Kind::Idle | Kind::Tournament => {
                        Box::pin(virtual_client::run(own, client, Place::Own, leave.clone())).await;
                    }
                }
                run.group(&client).without_result.lock().remove(&client.id);
            };
            tokio::join!(playing, flood::run(&run, client, &leave));
        });
    }

    fn is_measuring(&self) -> bool {
        let unmeasured = self.run.scenario.stages.iter().filter(|stage| !stage.measured);
        self.hold.is_none() && self.at >= unmeasured.map(|stage| stage.duration.0).sum()
    }

    /// After the last stage the run waits for its tournaments, and if the scenario says so for results.
    fn is_over(&self) -> bool {
        let (scenario, groups) = (&self.run.scenario, &self.run.groups);
        if self.waiting.is_empty() && self.tasks.is_empty() {
            return true;
        }
        if self.hold.is_some() || self.at < scenario.length() || self.tournament().is_some() {
            return false;
        }
        let awaiting = scenario
            .groups
            .iter()
            .zip(groups)
            .filter(|(_, state)| scenario.await_results && !state.without_result.lock().is_empty());
        let names: Vec<_> = awaiting.map(|(group, _)| group.name.as_str()).collect();
        let gives_up = !names.is_empty() && self.at > scenario.length() + LONGEST_MATCH;
        if gives_up {
            self.run.mishaps.lock().push(format!("Matches did not end ({}).", names.join(", ")));
        }
        names.is_empty() || gives_up
    }

    /// How the first tournament that is still running stands.
    fn tournament(&self) -> Option<(String, f64)> {
        self.run.groups.iter().find_map(|group| group.standing.lock().clone())
    }

    /// In words, and as a share of the whole.
    fn standing(&self) -> (String, f64) {
        let (scenario, mut end) = (&self.run.scenario, Elapsed::ZERO);
        let stage = scenario.stages.iter().find(|stage| {
            end += stage.duration.0;
            self.hold.is_some() || self.at < end
        });
        let fraction = self.at.div_duration_f64(scenario.length()).min(1.0);
        match (stage, self.tournament()) {
            (Some(stage), Some((tournament, _))) => (format!("{}, {tournament}", stage.name), fraction),
            (Some(stage), None) => (stage.name.clone(), fraction),
            (None, Some(tournament)) => tournament,
            (None, None) => ("waiting for matches to end".into(), 1.0),
        }
    }
}
