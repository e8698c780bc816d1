//! Counts results, starts rounds, and closes the rooms of matches that were called off. Every node has a referee, and
//! it does not matter which of them comes first.

use super::tournament::TournamentUpdater;
use crate::manager::Rooms;
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_store::{Bookings, DailyBoards, Due, Ladder, StoreError};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use std::collections::{BTreeMap, BTreeSet};
use std::mem::{Discriminant, discriminant};
use std::time::Duration;
use tokio::time::{MissedTickBehavior, interval};
use tracing::{error, warn};

/// For what nothing on this node announces: breaks that end, and what other nodes have left to be done.
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
/// Each holds one of the node's four connections for requests.
const TOURNAMENTS_AT_ONCE: usize = 2;

pub(crate) struct Referee {
    pub(crate) bookings: Bookings,
    pub(crate) updater: TournamentUpdater,
    pub(crate) ladder: Ladder,
    pub(crate) daily: DailyBoards,
    pub(crate) rooms: Rooms,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Job {
    SaveClock,
    CloseRooms,
    FindDue,
    Settle(Due),
}

type Failures = Vec<(Job, StoreError)>;

impl Referee {
    /// A job that fails holds up no other, and is tried again at each look. It is logged when it begins to fail.
    pub(crate) async fn run(self) {
        let mut looks = interval(BETWEEN_LOOKS);
        looks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut logged = BTreeMap::<Job, Discriminant<StoreError>>::new();
        loop {
            let is_timed = tokio::select! {
                biased;
                _ = looks.tick() => true,
                () = self.bookings.changed() => false,
            };
            let failures = self.look(is_timed).await;
            for (job, cause) in
                failures.iter().filter(|(job, cause)| logged.get(job) != Some(&discriminant(cause)))
            {
                log(job, cause);
            }
            if is_timed {
                logged.clear();
            }
            logged.extend(failures.into_iter().map(|(job, cause)| (job, discriminant(&cause))));
        }
    }

    /// Only a timed look does every job, so that a rush of results does not have waiting tables tried over and over.
    async fn look(&self, is_timed: bool) -> Failures {
        let mut outcomes = Vec::new();
        if is_timed {
            outcomes.push((Job::SaveClock, self.bookings.save_clock().await));
        }
        outcomes.push((Job::CloseRooms, self.close_called_off().await));
        match self.due(is_timed).await {
            Ok(due) => outcomes.extend(self.settle_all(due).await),
            Err(cause) => outcomes.push((Job::FindDue, Err(cause))),
        }
        outcomes.into_iter().filter_map(|(job, outcome)| Some((job, outcome.err()?))).collect()
    }

    async fn close_called_off(&self) -> Result<(), StoreError> {
        let refusal =
            Refusal::new(ErrorCode::RoomClosed, "This match has been called off, and does not count.");
        let rooms = self.bookings.called_off().await?;
        join_all(rooms.into_iter().map(|room| self.rooms.close(room, refusal.clone()))).await;
        Ok(())
    }

    async fn due(&self, is_timed: bool) -> Result<Vec<Due>, StoreError> {
        let mut due = self.bookings.due().await?;
        if is_timed {
            due.extend(self.updater.tournaments.due().await?.into_iter().map(Due::Tournament));
        }
        Ok(due)
    }

    /// Ratings depend on the order of results, so those go one by one. One update takes all of a tournament's results.
    async fn settle_all(&self, due: Vec<Due>) -> Vec<(Job, Result<(), StoreError>)> {
        let (tournaments, matches): (Vec<_>, Vec<_>) =
            due.into_iter().partition(|due| matches!(due, Due::Tournament(_)));
        let mut outcomes: Vec<_> = stream::iter(matches).then(|due| self.settle(due)).collect().await;
        let tournaments = stream::iter(BTreeSet::from_iter(tournaments)).map(|due| self.settle(due));
        outcomes.extend(tournaments.buffer_unordered(TOURNAMENTS_AT_ONCE).collect::<Vec<_>>().await);
        outcomes
    }

    async fn settle(&self, due: Due) -> (Job, Result<(), StoreError>) {
        let outcome = match &due {
            Due::Ranked(id) => self.ladder.settle(id).await,
            Due::Daily(id) => self.daily.settle(id).await,
            Due::Tournament(code) => self.updater.update(*code, &[]).await.map(drop),
        };
        (Job::Settle(due), outcome)
    }
}

fn log(job: &Job, cause: &StoreError) {
    match (job, cause) {
        (Job::Settle(Due::Tournament(code)), StoreError::Damaged(_)) => {
            error!(tournament = %code, %cause, "a tournament is damaged and cannot go on; the console can delete it")
        }
        _ => warn!(?job, %cause, "a job of the referee failed, and will be tried again"),
    }
}
