//! Plays one tournament through, and audits it.

use super::run::{POLL_PERIOD, Progress, Sampler, wind_down};
use super::run_state::RunState;
use super::{entrant, flood};
use crate::plan::{ClientPlan, client_plans};
use crate::tournament::{Evidence, audit};
use crate::{Plan, Report};
use brickpong_client::{Endpoint, Error, Response};
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::{CreatedTournament, NewTournament, Tournament, TournamentPhase};
use brickpong_protocol::{ErrorCode, GameOver, Join, PlayerId, PlayerKey, RoomCode};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

/// The error says why no tournament could be created.
pub(super) async fn run_tournament(
    nodes: &[Endpoint],
    plan: &Plan,
    settings: &NewTournament,
    stop: &CancellationToken,
    progress: &mut impl FnMut(Progress),
) -> Result<Report, Error> {
    let clients = client_plans(plan);
    let run = Arc::new(RunState::new(nodes, plan, &clients));
    let organiser = Organiser::create(&run, settings).await?;
    let code = organiser.created.code;
    let mut sampler = Sampler::new(&run, &clients);
    let (started, mut tasks, mut reliable) = (CancellationToken::new(), JoinSet::new(), BTreeSet::new());
    let floods = flood::spawn_all(&run, &clients);
    for client in clients {
        let (entry, player) = entry(code, &client);
        reliable.extend(client.cohort.behaves().then_some(player));
        tasks.spawn(entrant::run(Arc::clone(&run), client, entry, started.clone()));
    }

    let newest = Mutex::new(None);
    let showing = async {
        loop {
            if started.is_cancelled() {
                sampler.begin_measuring();
            }
            if let Some(sample) = sampler.sample_if_due() {
                let (part, fraction) = stage(code, newest.lock().as_ref());
                progress(Progress { fraction, line: sample.line(&part) });
            }
            sleep(POLL_PERIOD).await;
        }
    };
    let outcome = tokio::select! {
        outcome = timeout(plan.duration, play_through(&run, &organiser, &started, &newest)) => Some(outcome),
        () = stop.cancelled() => None,
        () = showing => None,
    };
    sampler.end_measuring();
    drop(floods);
    wind_down(&run, tasks, stop).await;

    let (mut figures, mut failure) = (None, None);
    match outcome {
        Some(Ok(Ok((tournament, stored)))) => {
            let mut cross_checker = run.cross_checker.lock();
            let evidence = Evidence {
                stored,
                announced: cross_checker.results.clone(),
                reliable,
                rounds: settings.rounds,
            };
            let (found, faults) = audit(&tournament, &evidence);
            for (check, detail) in faults {
                cross_checker.violations.add(check, run.now(), None, detail);
            }
            figures = Some(found);
        }
        Some(Ok(Err(error))) => failure = Some(format!("Tournament {code} could not go on: {error}.")),
        Some(Err(_)) => failure = Some(format!("Tournament {code} did not finish in {:?}.", plan.duration)),
        None => {}
    }
    let mut report = sampler.into_report(stop.is_cancelled());
    report.tournament = figures;
    failure.into_iter().for_each(|sentence| report.fail(sentence));
    Ok(report)
}

/// The key is not seeded, or each run would add to the records of the same players.
fn entry(code: RoomCode, client: &ClientPlan) -> (Join, PlayerId) {
    let key = format!("{:032x}", rand::random::<u128>());
    let player = key.parse::<PlayerKey>().expect("it has 32 digits").player_id();
    let mut entry = Join::new(client.name());
    (entry.tournament, entry.key) = (Some(code.to_string()), Some(key));
    (entry, player)
}

/// Starts the tournament once all are in, and gives its end, with its stored matches by id.
async fn play_through(
    run: &RunState,
    organiser: &Organiser<'_>,
    started: &CancellationToken,
    newest: &Mutex<Option<Tournament>>,
) -> Result<(Tournament, BTreeMap<String, GameOver>), Error> {
    while run.settled() < run.plan.players {
        sleep(POLL_PERIOD).await;
    }
    let mut tournament = organiser.start().await?;
    started.cancel();
    while tournament.summary.phase != TournamentPhase::Finished {
        *newest.lock() = Some(tournament);
        sleep(BETWEEN_LOOKS).await;
        tournament = organiser.look().await?;
    }
    let mut stored = BTreeMap::new();
    for id in tournament.rounds.iter().flat_map(|round| &round.matches).filter_map(|table| table.id.as_ref())
    {
        stored.extend(organiser.stored_match(id).await?.map(|played| (id.clone(), played)));
    }
    Ok((tournament, stored))
}

/// In words, and as a share of the whole.
fn stage(code: RoomCode, tournament: Option<&Tournament>) -> (String, f64) {
    let Some(Tournament { summary, rounds, .. }) = tournament else {
        return (format!("entering {code}"), 0.0);
    };
    let tables = rounds.last().map_or(&[][..], |round| &round.matches);
    let (round, planned) = (summary.round, summary.planned_rounds.unwrap_or(summary.round));
    let left = tables.iter().filter(|table| !table.finished).count();
    let done = f64::from(round) - left as f64 / tables.len().max(1) as f64;
    (format!("{code} round {round} of {planned}, {left} tables left"), done / f64::from(planned.max(1)))
}

const BETWEEN_TRIES: Duration = Duration::from_millis(200);
/// The node may be frozen, and another may answer.
const LONGEST_TRY: Duration = Duration::from_secs(5);

/// Makes the organiser's HTTP calls. Each tries the nodes in turn, until the plan's timeout.
pub(super) struct Organiser<'a> {
    run: &'a RunState,
    pub(super) created: CreatedTournament,
}

impl<'a> Organiser<'a> {
    async fn create(run: &'a RunState, new: &NewTournament) -> Result<Organiser<'a>, Error> {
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

    async fn look(&self) -> Result<Tournament, Error> {
        let path = format!("/api/tournaments/{}", self.created.code);
        ask(self.run, async |node| node.get(&path).await).await
    }

    /// `None` if the history has no such match.
    async fn stored_match(&self, id: &str) -> Result<Option<GameOver>, Error> {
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
