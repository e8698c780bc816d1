//! Plays one tournament through, and audits it.

use super::join::keyed_join;
use super::requests::{Call, ask};
use super::run_state::RunState;
use super::{entrant, flood};
use crate::limits::{advice, flag_to_raise};
use crate::schedule::ClientPlan;
use crate::tournament::{Evidence, audit};
use brickpong_client::Error;
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::{
    CreatedTournament, NewTournament, Tournament, TournamentFormat, TournamentPhase,
};
use brickpong_protocol::{ErrorCode, GameOver, PlayerId, PlayerKey};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout_at};
use tokio_util::sync::CancellationToken;

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
const BETWEEN_HEAD_COUNTS: Duration = Duration::from_millis(50);
const LONGEST_TOURNAMENT: Duration = Duration::from_secs(2 * 3600);

/// The group's `standing` is set from its creation until the tournament has been judged.
pub(super) struct Organiser {
    run: Arc<RunState>,
    /// An index into the run's groups.
    group: usize,
    created: CreatedTournament,
}

impl Organiser {
    pub(super) async fn create(run: &Arc<RunState>, group: usize) -> Result<Organiser, String> {
        let settings = &run.scenario.groups[group];
        let new = NewTournament {
            name: Some("Load test".into()),
            mode: settings.mode.clone(),
            format: Some(if settings.knockout {
                TournamentFormat::Knockout
            } else {
                TournamentFormat::Swiss
            }),
            rounds: settings.rounds,
            no_show_seconds: Some(settings.no_show.0.as_secs_f64().ceil() as u32),
            break_seconds: Some(1),
        };
        let body = serde_json::to_vec(&new).expect("a new tournament is plain data");
        let answer = ask(run, Call::Post(&body), "/api/tournaments", None).await;
        let created: CreatedTournament = answer.and_then(|answer| answer.json()).map_err(|error| {
            let advice = error.refusal().and_then(flag_to_raise).map(|flag| format!(" {}", advice(flag)));
            format!("no tournament could be created: {error}{}", advice.unwrap_or_default())
        })?;
        *run.groups[group].standing.lock() = Some((format!("entering {}", created.code), 0.0));
        Ok(Organiser { run: Arc::clone(run), group, created })
    }

    /// Returns when the tournament or the run is over, and the entrants have left.
    pub(super) async fn run(self, entrants: Vec<ClientPlan>) {
        let (run, code) = (&self.run, self.created.code);
        let (started, over) = (CancellationToken::new(), run.finished.child_token());
        let (mut tasks, mut reliable) = (JoinSet::new(), BTreeSet::new());
        for &client in &entrants {
            let mut entry = keyed_join(run, &client);
            entry.tournament = Some(code.to_string());
            let key = entry.key.as_deref().and_then(|key| key.parse::<PlayerKey>().ok());
            reliable.extend(key.filter(|_| client.cohort.behaves()).map(|key| key.player_id()));
            run.reported(&client).arrived.raise();
            let (run, started, over) = (Arc::clone(run), started.clone(), over.clone());
            tasks.spawn(async move {
                let playing = entrant::run(Arc::clone(&run), client, entry, started, over.clone());
                tokio::join!(playing, flood::run(&run, client, &over));
            });
        }
        let settings = &run.scenario.groups[self.group];
        let (name, longest) = (&settings.name, settings.stay.map_or(LONGEST_TOURNAMENT, |stay| stay.0));
        let deadline = run.instant(entrants[0].due + longest);
        let failure = match over
            .run_until_cancelled(timeout_at(deadline, self.play_through(entrants.len(), &started)))
            .await
        {
            Some(Ok(Ok((tournament, stored)))) => {
                self.judge(&tournament, stored, reliable);
                None
            }
            Some(Ok(Err(error))) => Some(format!("Tournament {code} ({name}) could not go on: {error}.")),
            Some(Err(_)) => Some(format!("Tournament {code} ({name}) did not finish in {longest:?}.")),
            None => None,
        };
        run.mishaps.lock().extend(failure);
        *run.groups[self.group].standing.lock() = None;
        over.cancel();
        tasks.join_all().await;
    }

    /// Starts the tournament once all are in, and gives its end, with its stored matches by id.
    async fn play_through(
        &self,
        entrants: usize,
        started: &CancellationToken,
    ) -> Result<(Tournament, BTreeMap<String, GameOver>), Error> {
        let (run, group) = (&self.run, &self.run.groups[self.group]);
        while group.settled.get() < entrants {
            sleep(BETWEEN_HEAD_COUNTS).await;
        }
        let path = format!("/api/tournaments/{}", self.created.code);
        let start =
            ask(run, Call::Post(b"{}"), &format!("{path}/start"), Some(&self.created.host_key)).await?;
        let mut tournament: Tournament = start.json()?;
        started.cancel();
        while tournament.summary.phase != TournamentPhase::Finished {
            *group.standing.lock() = Some(standing(&tournament));
            sleep(BETWEEN_LOOKS).await;
            tournament = ask(run, Call::Get, &path, None).await?.json()?;
        }
        let tables = tournament.rounds.iter().flat_map(|round| &round.matches);
        let ids: Vec<_> = tables.filter_map(|table| table.id.clone()).collect();
        let mut stored = BTreeMap::new();
        for id in ids {
            let answer = ask(run, Call::Get, &format!("/api/matches/{id}"), None).await;
            if !matches!(&answer, Err(Error::Refused(refusal)) if refusal.code == ErrorCode::NotFound) {
                stored.insert(id, answer?.json::<MatchRecord>()?.result);
            }
        }
        Ok((tournament, stored))
    }

    fn judge(
        &self,
        tournament: &Tournament,
        stored: BTreeMap<String, GameOver>,
        reliable: BTreeSet<PlayerId>,
    ) {
        let (group, rounds) = (&self.run.groups[self.group], self.run.scenario.groups[self.group].rounds);
        let mut checker = group.cross_checker.lock();
        let (figures, faults) =
            audit(tournament, &Evidence { stored, announced: checker.results.clone(), reliable, rounds });
        for (check, detail) in faults {
            checker.violations.add(check, self.run.now(), None, detail);
        }
        *group.tournament.lock() = Some(figures);
    }
}

/// In words, and as a share of the whole.
fn standing(Tournament { summary, rounds, .. }: &Tournament) -> (String, f64) {
    let tables = rounds.last().map_or(&[][..], |round| &round.matches);
    let (code, round, planned) =
        (summary.code, summary.round, summary.planned_rounds.unwrap_or(summary.round));
    let left = tables.iter().filter(|table| !table.finished).count();
    let done = f64::from(round) - left as f64 / tables.len().max(1) as f64;
    (format!("{code} round {round} of {planned}, tables left: {left}"), done / f64::from(planned.max(1)))
}
