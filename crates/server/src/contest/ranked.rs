//! Waiting for a ranked match: each socket's place in the queue, and the task that forms matches from it.
//! A bot that waits can also be challenged.

use super::booking::{BookingFactory, MatchTerms};
use super::waiting::WaitingSocket;
use crate::modes::room_cost;
use crate::refusals::no_database;
use crate::socket::CloseReason;
use brickpong_contest::ranked::{Candidate, form_matches};
use brickpong_protocol::contest::{ContestKind, Reserved, Searching};
use brickpong_protocol::modes::pool_parts;
use brickpong_protocol::{ErrorCode, PlayerId, Refusal, ServerMessage};
use brickpong_store::{
    BookedSeat, Booking, ContestClock, NamedPlayer, RoomBudget, StoreError, Ticket, Tickets, Waiting,
};
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep, timeout};
use tracing::{debug, warn};

const BETWEEN_REPORTS: Duration = Duration::from_secs(1);
const BETWEEN_PASSES: Duration = Duration::from_millis(400);
/// Arrivals in this time share a pass.
const SHORTEST_REST: Duration = Duration::from_millis(100);
const NO_SHOW: Duration = Duration::from_secs(20);
/// Someone who asks again as their match ends must not be sent back to it. In this time its result is stored.
const WAIT_FOR_A_RESULT_MS: i64 = 1500;
/// After this many failed passes in a row, the waiters are sent away to try again.
const PATIENCE: u32 = 3;

#[derive(Clone)]
enum Progress {
    /// Not in the queue yet.
    Arrived,
    Searching(Box<Searching>),
    Reserved(Reserved),
}

/// It waits until the receiver of `progress` is dropped.
pub(crate) struct Waiter {
    ticket: Ticket,
    progress: watch::Sender<Progress>,
}

/// The way to this node's matchmaker.
pub(crate) struct RankedQueue {
    arrivals: mpsc::UnboundedSender<Waiter>,
    clock: ContestClock,
}

impl RankedQueue {
    pub(crate) fn channel(clock: ContestClock) -> (RankedQueue, mpsc::UnboundedReceiver<Waiter>) {
        let (arrivals, receiver) = mpsc::unbounded_channel();
        (RankedQueue { arrivals, clock }, receiver)
    }

    pub(super) async fn serve(
        &self,
        socket: &mut WaitingSocket<'_>,
        holder: NamedPlayer,
        mode: &str,
        source: Option<u16>,
    ) -> Result<CloseReason, Refusal> {
        let (progress, mut updates) = watch::channel(Progress::Arrived);
        let ticket = Ticket { holder, mode: mode.to_owned(), source, since_ms: self.clock.now_ms() };
        _ = self.arrivals.send(Waiter { ticket, progress });
        let mut reports = interval_at(Instant::now() + BETWEEN_REPORTS, BETWEEN_REPORTS);
        reports.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let is_report = tokio::select! {
                reason = socket.closed() => return Ok(reason),
                _ = reports.tick() => true,
                changed = updates.changed() => changed.map(|()| false).map_err(|_| no_matchmaking())?,
            };
            let progress = updates.borrow_and_update().clone();
            match progress {
                Progress::Searching(searching) if is_report => {
                    socket.send(&ServerMessage::Searching(searching))
                }
                Progress::Arrived | Progress::Searching(_) => {}
                Progress::Reserved(reserved) => {
                    socket.send(&ServerMessage::Reserved(reserved));
                    return Ok(socket.closed().await);
                }
            }
        }
    }
}

/// Keeps this node's waiters in the cluster's queue, forms matches from all of that queue, and tells its own.
#[derive(Clone)]
pub(crate) struct Matchmaker {
    pub(crate) tickets: Tickets,
    pub(crate) factory: BookingFactory,
}

impl Matchmaker {
    pub(crate) async fn run(self, mut arrivals: mpsc::UnboundedReceiver<Waiter>) {
        let (mut waiters, mut failures) = (Vec::new(), 0);
        loop {
            let rest = if waiters.is_empty() { Duration::MAX } else { BETWEEN_PASSES };
            if timeout(rest, arrivals.recv_many(&mut waiters, usize::MAX)).await == Ok(0) {
                return;
            }
            match self.pass(&mut waiters).await {
                Ok(()) => failures = 0,
                Err(cause) => {
                    failures += 1;
                    match failures {
                        PATIENCE => warn!(%cause, "no ranked matches can be formed"),
                        _ => debug!(%cause, "no ranked matches were formed"),
                    }
                    waiters.retain(|_| failures < PATIENCE);
                }
            }
            sleep(SHORTEST_REST).await;
        }
    }

    /// Books an unrated match against a bot that waits on any node, whose next pass tells it. The room counts against
    /// the challenger's address.
    pub(super) async fn challenge(
        &self,
        challenger: &NamedPlayer,
        bot: PlayerId,
        source: Option<u16>,
    ) -> Result<Reserved, Refusal> {
        let conflict = |cause: &str| Refusal::new(ErrorCode::Conflict, cause);
        if challenger.program {
            return Err(conflict("Only a person can challenge. A bot meets others in ranked play."));
        }
        if challenger.player == bot {
            return Err(conflict("That bot has your own key. Give it another to play against it."));
        }
        let mut queue = self.tickets.lock(&[], &[]).await.map_err(no_database)?;
        if queue.is_playing(challenger.player).await.map_err(no_database)? {
            return Err(conflict("Your last ranked match or challenge has yet to end."));
        }
        if let seconds @ 1.. = queue.challenges_held_ms(source).await.map_err(no_database)?.div_ceil(1000) {
            let cause =
                format!("Someone on your network did not play their challenge. Try again in {seconds} s.");
            return Err(conflict(&cause));
        }
        let budget = queue.room_budget(source, self.factory.most_rooms).await.map_err(no_database)?;
        let mut tickets = queue.waiting.iter().map(|each| &each.ticket);
        let ticket = tickets.find(|ticket| ticket.holder.player == bot && ticket.holder.program);
        let ticket = ticket.ok_or_else(|| conflict("That bot is no longer waiting for a match."))?;
        let mode = self.factory.modes.ranked(Some(&ticket.mode))?;
        let terms = MatchTerms { contest: ContestKind::Challenge, mode, no_show: NO_SHOW, board_seed: None };
        let mut booking = self.factory.book(&terms, source, [challenger, &ticket.holder]);
        booking.seats[0].source = source;
        if !budget.allows(source, booking.cost) {
            return Err(self.factory.no_more_rooms());
        }
        let reserved = Reserved { room: booking.room, token: booking.seats[0].token.clone() };
        queue.commit_challenge(booking).await.map_err(no_database)?;
        Ok(reserved)
    }

    async fn pass(&self, waiters: &mut Vec<Waiter>) -> Result<(), StoreError> {
        let player = |waiter: &Waiter| waiter.ticket.holder.player;
        let gone: Vec<_> = waiters
            .extract_if(.., |waiter| waiter.progress.is_closed())
            .map(|waiter| player(&waiter))
            .collect();
        let own: Vec<_> = waiters.iter().map(|waiter| waiter.ticket.clone()).collect();
        let mut queue = self.tickets.lock(&own, &gone).await?;
        let mut budget = queue.room_budget(None, self.factory.most_rooms).await?;
        let (mut pools, now_ms) = (BTreeMap::<_, Vec<_>>::new(), self.tickets.clock().now_ms());
        for each in &queue.waiting {
            // An address that is serving a penalty has a pool of its own, and so has a key that is benched.
            let address = each.ticket.source.filter(|_| each.confined_ms > 0);
            let key = (each.benched_ms > 0).then_some(each.ticket.holder.player);
            pools.entry((each.ticket.pool(), address, key)).or_default().push(each);
        }
        let (mut booked, mut searches) = (Vec::new(), HashMap::new());
        for ((name, ..), pool) in pools {
            searches.extend(
                pool.iter().map(|each| (each.ticket.holder.player, searching(each, pool.len(), now_ms))),
            );
            let matches = self.book(pool_parts(&name).0, pool, &mut budget, now_ms);
            booked.extend(matches.into_iter().map(|booking| (name.clone(), booking)));
        }
        queue.commit(booked).await?;

        let players: Vec<_> = waiters.iter().map(player).collect();
        let seats = self.tickets.seats(&players).await?.into_iter().map(|seat| (seat.player, seat)).collect();
        waiters.retain(|waiter| tell(waiter, &searches, &seats, now_ms));
        Ok(())
    }

    /// A match counts against the address of the player who has waited longest. Someone whose address has all the
    /// rooms that it may goes on waiting.
    fn book(
        &self,
        mode: &str,
        mut waiting: Vec<&Waiting>,
        budget: &mut RoomBudget,
        now_ms: i64,
    ) -> Vec<Booking> {
        let Ok(mode) = self.factory.modes.ranked(Some(mode)) else { return Vec::new() };
        let cost = room_cost(&mode);
        waiting.retain(|each| budget.allows(each.ticket.source, cost));
        let candidates: Vec<_> = waiting.iter().map(|each| candidate(each, now_ms)).collect();
        let matches = form_matches(&candidates, mode.seats().len());
        let terms = MatchTerms { contest: ContestKind::Ranked, mode, no_show: NO_SHOW, board_seed: None };
        let book = |players: Vec<usize>| {
            let tickets = players.into_iter().map(|index| &waiting[index].ticket);
            let source = tickets.clone().min_by_key(|ticket| ticket.since_ms)?.source;
            let holders = tickets.clone().map(|ticket| &ticket.holder);
            let mut booking =
                budget.charge(source, cost).then(|| self.factory.book(&terms, source, holders))?;
            booking.seats.iter_mut().zip(tickets).for_each(|(seat, ticket)| seat.source = ticket.source);
            Some(booking)
        };
        matches.into_iter().filter_map(book).collect()
    }
}

/// Returns whether they still wait.
fn tell(
    waiter: &Waiter,
    searches: &HashMap<PlayerId, Searching>,
    seats: &HashMap<PlayerId, BookedSeat>,
    now_ms: i64,
) -> bool {
    let Waiter { ticket, progress } = waiter;
    if let Some(searching) = searches.get(&ticket.holder.player) {
        progress.send_replace(Progress::Searching(Box::new(searching.clone())));
    }
    let may_be_over =
        matches!(*progress.borrow(), Progress::Arrived) && now_ms < ticket.since_ms + WAIT_FOR_A_RESULT_MS;
    let Some(seat) = seats.get(&ticket.holder.player).filter(|_| !may_be_over) else { return true };
    progress.send_replace(Progress::Reserved(seat.reserved.clone()));
    false
}

fn candidate(waiter: &Waiting, now_ms: i64) -> Candidate {
    Candidate {
        rating: waiter.rating,
        waited_ms: (now_ms - waiter.ticket.since_ms).clamp(0, u32::MAX.into()) as u32,
        was_let_down: waiter.was_let_down,
    }
}

fn searching(waiter: &Waiting, waiting: usize, now_ms: i64) -> Searching {
    let candidate = candidate(waiter, now_ms);
    Searching {
        mode: waiter.ticket.mode.clone(),
        rating: waiter.rating,
        provisional: !waiter.has_rank,
        range: candidate.range(),
        waiting: waiting as u32,
        waited_ms: candidate.waited_ms,
        held_ms: waiter.confined_ms.max(waiter.benched_ms),
    }
}

fn no_matchmaking() -> Refusal {
    Refusal::new(
        ErrorCode::Unavailable,
        "No match can be made while the database is out of reach. Try again.",
    )
}
