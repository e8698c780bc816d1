//! One visitor: it loads the page, polls what the front page polls, and now and then opens a table or a replay.

use super::requests::{count_error, no_answer, succeeded};
use super::run_state::RunState;
use crate::measurements::{Elapsed, Wait};
use crate::schedule::ClientPlan;
use brickpong_client::{KeptConnection, Response};
use brickpong_protocol::api::MatchPage;
use rand::RngExt;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// The front page asks for the rooms this often, and for the news on every fifth time.
const POLL_PERIOD: Duration = Duration::from_secs(3);
const POLLS_TO_NEWS: u32 = 5;
const NEWS: [&str; 2] = ["/api/modes", "/api/notices"];
/// So a visitor follows a link about every 20 s.
const CHANCE_OF_A_CLICK: f64 = 0.15;
const TABLES: [&str; 3] = ["/api/scores", "/api/leaderboard", "/api/daily"];
const HISTORY: &str = "/api/matches";
const BETWEEN_RELOADS: Duration = Duration::from_secs(1);

struct Visitor {
    run: Arc<RunState>,
    plan: ClientPlan,
    connection: KeptConnection,
}

pub(super) async fn run(run: Arc<RunState>, plan: ClientPlan, leave: CancellationToken) {
    if !run.wait_until(plan.due, &leave).await {
        return run.group(&plan).settled.raise();
    }
    let connection = KeptConnection::to(run.next_node().clone());
    let mut visitor = Visitor { run: Arc::clone(&run), plan, connection };
    let has_page = visitor.load_page().await;
    run.group(&plan).settled.raise();
    if !has_page {
        return run.record(&plan, |measured| measured.shut_out += 1);
    }
    run.group(&plan).online.raise();
    visitor.browse(&leave).await;
    run.group(&plan).online.lower();
}

impl Visitor {
    async fn load_page(&mut self) -> bool {
        let due = self.plan.due;
        while self.fetch(Wait::Page, "/", due).await.is_none() {
            if self.run.now() >= due + self.run.timeout() {
                return false;
            }
            tokio::time::sleep(BETWEEN_RELOADS).await;
        }
        true
    }

    /// A request under way is seen through, so that one which is never answered counts.
    async fn browse(&mut self, leave: &CancellationToken) {
        let (mut rng, mut due) = (self.run.rng_for(&self.plan), self.run.now());
        for poll in 0_u32.. {
            if !self.run.wait_until(due, leave).await {
                return;
            }
            let mut is_up = self.fetch(Wait::Api, "/api/rooms", due).await.is_some();
            for path in NEWS.into_iter().filter(|_| poll.is_multiple_of(POLLS_TO_NEWS)) {
                is_up = is_up && self.fetch(Wait::Api, path, self.run.now()).await.is_some();
            }
            if is_up && rng.random_bool(CHANCE_OF_A_CLICK) {
                match TABLES.get(rng.random_range(0..=TABLES.len())) {
                    Some(path) => self.fetch(Wait::Api, path, self.run.now()).await,
                    None => self.watch_replay().await,
                };
            }
            due = (due + POLL_PERIOD).max(self.run.now());
        }
    }

    /// The newest in the history, or while that is empty one of this run's.
    async fn watch_replay(&mut self) -> Option<Response> {
        let history = self.fetch(Wait::Api, HISTORY, self.run.now()).await?.json::<MatchPage>();
        let history = history.inspect_err(|error| count_error(&self.run, &self.plan, error)).ok()?;
        let newest = history.matches.into_iter().find(|record| record.result.outcome.ticks > 0);
        let id = newest.map(|record| record.result.id).or_else(|| self.run.newest_replay.lock().clone())?;
        self.fetch(Wait::Replay, &format!("{HISTORY}/{id}/replay"), self.run.now()).await
    }

    /// A request that gets no answer in the run's timeout is a stall.
    async fn fetch(&mut self, wait: Wait, path: &str, due: Elapsed) -> Option<Response> {
        // Only the history is read.
        let answer = timeout(self.run.timeout(), self.connection.get(path, path != HISTORY)).await;
        let (is_late, waited) = (answer.is_err(), self.run.now().saturating_sub(due));
        let answer = answer.unwrap_or_else(|_| Err(no_answer())).and_then(succeeded);
        self.run.record(&self.plan, |measured| {
            if answer.is_ok() || is_late {
                measured.times_mut(wait).record(waited);
            }
            if is_late {
                measured.stall(waited);
            }
            measured.sums.bytes += answer.as_ref().map_or(0, |response| response.body.len() as u64);
        });
        answer.inspect_err(|error| count_error(&self.run, &self.plan, error)).ok()
    }
}
