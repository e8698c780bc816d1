//! The way from sockets and routes to tournaments. One task carries out this node's commands, and keeps a feed of each
//! tournament that its sockets listen to.

use super::command::{Command, Outcomes};
use super::view::{TournamentView, unreadable};
use crate::contest::booking::{BookingFactory, MatchTerms};
use crate::modes::room_cost;
use crate::refusals::{no_database, no_such_tournament, restarting};
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{ErrorCode, Refusal, RoomCode};
use brickpong_store::{Booking, SavedTournament, Source, StoreError, TournamentEdit, Tournaments};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep_until};
use tracing::info;

/// How soon a change by another node, or by a referee, is noticed. One query asks about all tournaments.
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

/// A tournament's newest view. It ends if the tournament is deleted, or found to be damaged.
pub(crate) type Feed = watch::Receiver<Arc<TournamentView>>;

pub(crate) struct Request {
    code: RoomCode,
    command: Option<Command>,
    reply: oneshot::Sender<Result<Feed, Refusal>>,
}

#[derive(Clone)]
pub(crate) struct TournamentFeeds(mpsc::UnboundedSender<Request>);

impl TournamentFeeds {
    pub(crate) fn channel() -> (TournamentFeeds, mpsc::UnboundedReceiver<Request>) {
        let (sender, requests) = mpsc::unbounded_channel();
        (TournamentFeeds(sender), requests)
    }

    /// Carries the command out, if there is one. The feed already shows what it did.
    pub(crate) async fn ask(&self, code: RoomCode, command: Option<Command>) -> Result<Feed, Refusal> {
        let (reply, answer) = oneshot::channel();
        _ = self.0.send(Request { code, command, reply });
        answer.await.unwrap_or_else(|_| Err(restarting()))
    }
}

/// It is read as a room's is.
pub(crate) fn parse_code(typed: &str) -> Result<RoomCode, Refusal> {
    typed.parse().map_err(|_| Refusal::new(ErrorCode::NotFound, "A tournament's code is 6 letters."))
}

/// The commands that gather while it works share one transaction, so a rush of entries costs a few writes.
pub(crate) struct FeedTask {
    tournaments: Tournaments,
    updater: TournamentUpdater,
    feeds: HashMap<RoomCode, watch::Sender<Arc<TournamentView>>>,
}

impl FeedTask {
    pub(crate) fn new(updater: TournamentUpdater) -> FeedTask {
        FeedTask { tournaments: updater.tournaments.clone(), updater, feeds: HashMap::new() }
    }

    pub(crate) async fn run(mut self, mut requests: mpsc::UnboundedReceiver<Request>) {
        let mut next_look = Instant::now();
        loop {
            let mut batch = Vec::new();
            tokio::select! {
                biased;
                () = sleep_until(next_look), if !self.feeds.is_empty() => {
                    // A look that fails is made again.
                    self.look().await.ok();
                    next_look = Instant::now() + BETWEEN_LOOKS;
                }
                count = requests.recv_many(&mut batch, usize::MAX) => match count {
                    0 => return,
                    _ => self.serve(batch).await,
                },
            }
        }
    }

    async fn look(&mut self) -> Result<(), StoreError> {
        self.feeds.retain(|_, feed| !feed.is_closed());
        let codes: Vec<_> = self.feeds.keys().copied().collect();
        let revisions = self.tournaments.revisions(&codes).await?;
        self.feeds.retain(|code, _| revisions.contains_key(code));
        for (code, revision) in revisions {
            if self
                .follow(code, Some(revision))
                .await
                .is_err_and(|refusal| refusal.code == ErrorCode::Damaged)
            {
                self.feeds.remove(&code);
            }
        }
        Ok(())
    }

    /// Codes are checked together first, so that wrong ones cost no transaction.
    async fn serve(&mut self, batch: Vec<Request>) {
        let mut by_code = HashMap::<_, Vec<_>>::new();
        batch.into_iter().for_each(|request| by_code.entry(request.code).or_default().push(request));
        let codes: Vec<_> = by_code.keys().copied().collect();
        let revisions = self.tournaments.revisions(&codes).await.map_err(no_database);
        for (code, mut requests) in by_code {
            // Those with a command come first, in the order that they were sent.
            requests.sort_by_key(|request| request.command.is_none());
            let commands: Vec<_> = requests.iter_mut().filter_map(|request| request.command.take()).collect();
            let served = match revisions.as_ref().map(|revisions| revisions.get(&code)) {
                Err(refusal) => Err(refusal.clone()),
                Ok(None) => Err(no_such_tournament(code)),
                Ok(Some(&revision)) => self.carry_out(code, revision, &commands).await,
            };
            for (index, Request { reply, .. }) in requests.into_iter().enumerate() {
                _ = reply.send(match &served {
                    Ok((outcomes, feed)) => {
                        outcomes.get(index).cloned().unwrap_or(Ok(())).map(|()| feed.clone())
                    }
                    Err(refusal) => Err(refusal.clone()),
                });
            }
        }
    }

    /// Commands that change nothing take no lock. So when a node goes, its entrants' return holds up no result.
    async fn carry_out(
        &mut self,
        code: RoomCode,
        revision: i64,
        commands: &[Command],
    ) -> Result<(Outcomes, Feed), Refusal> {
        let feed = self.follow(code, Some(revision)).await?;
        let outcomes = feed.borrow().outcomes_if_unchanged(commands);
        if let Some(outcomes) = outcomes {
            return Ok((outcomes, feed));
        }
        let outcomes = self.updater.update(code, commands).await.map_err(|cause| unreadable(code, cause))?;
        Ok((outcomes.ok_or_else(|| no_such_tournament(code))?, self.follow(code, None).await?))
    }

    /// Brings a feed up to date, unless it has the `revision` that is known to be the newest.
    async fn follow(&mut self, code: RoomCode, revision: Option<i64>) -> Result<Feed, Refusal> {
        if let Some(feed) = self.feeds.get(&code).filter(|feed| Some(feed.borrow().revision()) == revision) {
            return Ok(feed.subscribe());
        }
        let read = self.tournaments.read_for_entrants(code).await;
        let view = Arc::new(TournamentView::new(code, read, self.tournaments.clock())?);
        let feed = self.feeds.entry(code).or_insert_with(|| watch::Sender::new(view.clone()));
        feed.send_if_modified(|shown| std::mem::replace(shown, view).revision() != shown.revision());
        Ok(feed.subscribe())
    }
}

#[derive(Clone)]
pub(crate) struct TournamentUpdater {
    pub(crate) tournaments: Tournaments,
    pub(crate) factory: BookingFactory,
}

impl TournamentUpdater {
    /// Counts the results that have come in, carries the commands out, pairs a round if one is due, and books its
    /// rooms. `None` if there is no such tournament. Do not cancel it while the server runs.
    pub(in crate::contest) async fn update(
        &self,
        code: RoomCode,
        commands: &[Command],
    ) -> Result<Option<Outcomes>, StoreError> {
        loop {
            let Some(mut edit) = self.tournaments.edit(code).await? else { return Ok(None) };
            let outcomes =
                commands.iter().map(|command| command.apply(&mut edit.saved, edit.now_ms)).collect();
            edit.saved.state.advance(edit.now_ms);
            let booked = self.book(&mut edit).await?;
            let (round, tables) = (edit.saved.state.rounds().len(), booked.len());
            match edit.commit(booked).await {
                Err(StoreError::CodeTaken) => continue,
                outcome => outcome?,
            }
            if tables > 0 {
                info!(tournament = %code, round, tables, "tables booked");
            }
            return Ok(Some(outcomes));
        }
    }

    /// As many tables as the organiser's address has rooms for. The rest wait, and the referee tries them again.
    async fn book(&self, edit: &mut TournamentEdit) -> Result<Vec<Booking>, StoreError> {
        if !edit.saved.state.needs_matches() {
            return Ok(Vec::new());
        }
        let mut budget = edit.room_budget(self.factory.most_rooms).await?;
        let SavedTournament { setup, state, entrants, .. } = &mut edit.saved;
        let mode = self.factory.stored_mode(&setup.mode_contents)?;
        let (source, cost) = (setup.source.map(Source::widest), room_cost(&mode));
        let no_show = Duration::from_secs(setup.no_show_seconds.into());
        let terms = MatchTerms { contest: ContestKind::Tournament, mode, no_show, board_seed: None };
        let mut booked = Vec::new();
        state.book(|players| {
            let players = players.iter().map(|&index| &entrants[index]);
            let booking = budget.charge(source, cost).then(|| self.factory.book(&terms, source, players))?;
            let match_id = booking.match_id.clone();
            booked.push(booking);
            Some(match_id)
        });
        Ok(booked)
    }
}
