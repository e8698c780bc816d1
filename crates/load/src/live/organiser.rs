//! The HTTP calls of a tournament's organiser. Each tries the nodes in turn, until the plan's timeout.

use super::run_state::RunState;
use brickpong_client::{Endpoint, Error, Response};
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::{CreatedTournament, NewTournament, Tournament};
use brickpong_protocol::{ErrorCode, GameOver};
use serde::de::DeserializeOwned;
use std::io::ErrorKind;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};

const BETWEEN_TRIES: Duration = Duration::from_millis(200);
/// The node may be frozen, and another may answer.
const LONGEST_TRY: Duration = Duration::from_secs(5);

pub(super) struct Organiser<'a> {
    run: &'a RunState,
    pub(super) created: CreatedTournament,
}

impl<'a> Organiser<'a> {
    pub(super) async fn create(run: &'a RunState, new: &NewTournament) -> Result<Organiser<'a>, Error> {
        let body = serde_json::to_vec(new).expect("a new tournament is plain data");
        let created = ask(run, async |node| node.post("/api/tournaments", body.clone()).await).await?;
        Ok(Organiser { run, created })
    }

    pub(super) async fn start(&self) -> Result<Tournament, Error> {
        let path = format!("/api/tournaments/{}/start", self.created.code);
        let bearer = format!("Bearer {}", self.created.host_key);
        ask(self.run, async |node| node.clone().with_header("authorization", &bearer).post(&path, "{}").await)
            .await
    }

    pub(super) async fn look(&self) -> Result<Tournament, Error> {
        let path = format!("/api/tournaments/{}", self.created.code);
        ask(self.run, async |node| node.get(&path).await).await
    }

    /// `None` if the history has no such match.
    pub(super) async fn stored_match(&self, id: &str) -> Result<Option<GameOver>, Error> {
        let path = format!("/api/matches/{id}");
        match ask::<MatchRecord>(self.run, async |node| node.get(&path).await).await {
            Err(Error::Refused(refusal)) if refusal.code == ErrorCode::NotFound => Ok(None),
            answer => answer.map(|record| Some(record.result)),
        }
    }
}

async fn ask<T: DeserializeOwned>(
    run: &RunState,
    request: impl AsyncFn(&Endpoint) -> Result<Response, Error>,
) -> Result<T, Error> {
    let deadline = Instant::now() + run.plan.timeout;
    loop {
        let answer = timeout(LONGEST_TRY, request(run.next_node())).await;
        let answer = answer.unwrap_or_else(|_| Err(Error::Unreachable(ErrorKind::TimedOut.into())));
        let is_limited =
            |error: &Error| error.refusal().is_some_and(|refusal| refusal.code == ErrorCode::RateLimited);
        match answer.and_then(|response| response.json()) {
            Err(error) if (error.is_passing() || is_limited(&error)) && Instant::now() < deadline => {
                sleep(BETWEEN_TRIES).await;
            }
            outcome => return outcome,
        }
    }
}
