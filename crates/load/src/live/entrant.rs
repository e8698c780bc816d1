//! One entrant of a tournament: it holds the socket for news, and goes to each match that it is called to.

use super::join::{SHORTEST_RECONNECT, join_with_retries};
use super::requests::count_error;
use super::run_state::RunState;
use super::virtual_client::{self, Place};
use crate::Misbehaviour;
use crate::misbehaviour::rest;
use crate::schedule::ClientPlan;
use brickpong_client::{Client, Error};
use brickpong_protocol::contest::{EntrantStatus, Reserved};
use brickpong_protocol::{ClientMessage, Join, RoomCode, ServerMessage};
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio::time::{sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

struct Entrant {
    run: Arc<RunState>,
    plan: ClientPlan,
    rng: Xoshiro256PlusPlus,
    over: CancellationToken,
    /// The newest room that it was called to, and what makes it leave that room.
    called_to: Option<(RoomCode, CancellationToken)>,
    matches: JoinSet<bool>,
}

/// Enters with `entry`, and returns when the tournament is `over` or it has given up. A latecomer waits for `started`.
pub(super) async fn run(
    run: Arc<RunState>,
    plan: ClientPlan,
    entry: Join,
    started: CancellationToken,
    over: CancellationToken,
) {
    let mut entrant = Entrant {
        rng: run.rng_for(&plan),
        run,
        plan,
        over: over.clone(),
        called_to: None,
        matches: JoinSet::new(),
    };
    over.run_until_cancelled(entrant.enter_and_return(&entry, started)).await;
    entrant.matches.join_all().await;
}

impl Entrant {
    async fn enter_and_return(&mut self, entry: &Join, started: CancellationToken) {
        let is_late = self.plan.misbehaviour == Some(Misbehaviour::Late);
        if is_late {
            self.run.group(&self.plan).settled.raise();
            started.cancelled().await;
            sleep(rest(&mut self.rng)).await;
            self.count_misdeed();
        }
        sleep_until(self.run.instant(self.plan.due)).await;
        for attempt in 0.. {
            let joined = Box::pin(join_with_retries(&self.run, &self.plan, Some(entry))).await;
            if attempt == 0 && !is_late {
                self.run.group(&self.plan).settled.raise();
            }
            let Ok((mut client, first)) = joined else {
                return self.run.record(&self.plan, |measured| measured.shut_out += 1);
            };
            // One that reconnects drops this socket too, and so is called to the same room again.
            let drops = self.plan.misbehaviour == Some(Misbehaviour::Reconnect);
            let patience = if drops { rest(&mut self.rng) } else { Duration::MAX };
            match timeout(patience, self.listen(&mut client, first)).await {
                Ok(error) => count_error(&self.run, &self.plan, &error),
                Err(_) => self.count_misdeed(),
            }
            drop(client);
            sleep(SHORTEST_RECONNECT).await;
        }
    }

    /// Gives what ended the connection.
    async fn listen(&mut self, client: &mut Client, mut first: Option<ServerMessage>) -> Error {
        loop {
            let received = match first.take() {
                Some(message) => Ok(message),
                None => client.next().await,
            };
            match received {
                Ok(ServerMessage::Reserved(reserved)) => self.answer(reserved),
                Ok(ServerMessage::Tournament(news)) => {
                    if news.you.is_some_and(|you| you.standing.status == EntrantStatus::Withdrawn) {
                        client.send(&ClientMessage::Ready).await.ok();
                    }
                }
                Ok(_) => {}
                Err(error) => return error,
            }
        }
    }

    fn answer(&mut self, reserved: Reserved) {
        while let Some(ended) = self.matches.try_join_next() {
            ended.expect("a client does not panic");
        }
        if self.called_to.as_ref().is_some_and(|(room, _)| *room == reserved.room) {
            return;
        }
        let leave = self.over.child_token();
        let earlier = self.called_to.replace((reserved.room, leave.clone()));
        let is_first = earlier.inspect(|(_, leave)| leave.cancel()).is_none();
        if self.plan.misbehaviour == Some(Misbehaviour::NoShow) && (is_first || self.rng.random()) {
            return self.count_misdeed();
        }
        let place = Place::Booked { reserved, seed: self.rng.random(), settles: false, stays: true };
        let plan = ClientPlan { due: self.run.now(), ..self.plan };
        self.matches.spawn(virtual_client::run(Arc::clone(&self.run), plan, place, leave));
    }

    fn count_misdeed(&self) {
        self.run.record(&self.plan, |measured| measured.misdeeds += 1);
    }
}
