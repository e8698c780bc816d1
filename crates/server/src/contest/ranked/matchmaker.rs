//! Keeps this node's waiters in the cluster's queue, forms matches from all of that queue, and tells its own.

use super::queue::{Progress, Waiter};
use crate::contest::booker::{Booker, MatchTerms};
use brickpong_contest::ranked::{Candidate, Rating, form_matches, search_range};
use brickpong_protocol::PlayerId;
use brickpong_protocol::contest::{ContestKind, Searching};
use brickpong_store::{BookedSeat, Booking, Ladder, StoreError, Ticket, now_ms};
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{sleep, timeout};
use tracing::debug;

const BETWEEN_PASSES: Duration = Duration::from_millis(400);
/// Arrivals in this time share a pass.
const SHORTEST_REST: Duration = Duration::from_millis(100);
const NO_SHOW: Duration = Duration::from_secs(20);
/// Someone who asks again as their match ends must not be sent back to it. In this time its result is stored.
const WAIT_FOR_A_RESULT_MS: i64 = 1500;
/// After this many failed passes in a row, the waiters are sent away to try again.
const PATIENCE: u32 = 3;

pub(crate) struct Matchmaker {
    pub(crate) ladder: Ladder,
    pub(crate) booker: Booker,
}

impl Matchmaker {
    pub(crate) async fn run(self, mut arrivals: UnboundedReceiver<Waiter>) {
        let (mut waiters, mut failures) = (Vec::new(), 0);
        loop {
            let rest = if waiters.is_empty() { Duration::MAX } else { BETWEEN_PASSES };
            if timeout(rest, arrivals.recv_many(&mut waiters, usize::MAX)).await == Ok(0) {
                return;
            }
            match self.pass(&mut waiters).await {
                Ok(()) => failures = 0,
                Err(cause) => {
                    debug!(%cause, "no ranked matches were formed");
                    failures += 1;
                    waiters.retain(|_| failures < PATIENCE);
                }
            }
            sleep(SHORTEST_REST).await;
        }
    }

    async fn pass(&self, waiters: &mut Vec<Waiter>) -> Result<(), StoreError> {
        let player = |waiter: &Waiter| waiter.ticket.holder.player;
        let gone: Vec<_> = waiters
            .extract_if(.., |waiter| waiter.progress.is_closed())
            .map(|waiter| player(&waiter))
            .collect();
        let own: Vec<_> = waiters.iter().map(|waiter| waiter.ticket.clone()).collect();
        let (lock, waiting) = self.ladder.lock_queue(&own, &gone).await?;
        let mut by_mode = BTreeMap::<_, Vec<_>>::new();
        waiting.iter().for_each(|each| by_mode.entry(&*each.0.mode).or_default().push(each));
        let (mut booked, mut searches) = (Vec::new(), HashMap::new());
        for (mode, queue) in by_mode {
            booked.extend(self.book(mode, &queue).into_iter().map(|booking| (mode, booking)));
            searches.extend(queue.iter().map(|each| (each.0.holder.player, searching(each, queue.len()))));
        }
        lock.commit(booked).await?;

        let players: Vec<_> = waiters.iter().map(player).collect();
        let seats = self.ladder.seats(&players).await?.into_iter().map(|seat| (seat.player, seat)).collect();
        waiters.retain(|waiter| tell(waiter, &searches, &seats));
        Ok(())
    }

    fn book(&self, mode: &str, queue: &[&(Ticket, Rating)]) -> Vec<Booking> {
        let Ok(mode) = self.booker.modes.ranked(Some(mode)) else { return Vec::new() };
        let candidates: Vec<_> = queue.iter().map(|each| candidate(each)).collect();
        let matches = form_matches(&candidates, mode.seats().len());
        let terms = MatchTerms { contest: ContestKind::Ranked, mode, no_show: NO_SHOW, seed: None };
        let book = |players: Vec<usize>| {
            self.booker.book(&terms, players.into_iter().map(|index| &queue[index].0.holder))
        };
        matches.into_iter().map(book).collect()
    }
}

/// Returns whether they still wait.
fn tell(
    waiter: &Waiter,
    searches: &HashMap<PlayerId, Searching>,
    seats: &HashMap<PlayerId, BookedSeat>,
) -> bool {
    let Waiter { ticket, progress } = waiter;
    if let Some(searching) = searches.get(&ticket.holder.player) {
        progress.send_replace(Progress::Searching(Box::new(searching.clone())));
    }
    let may_be_over =
        matches!(*progress.borrow(), Progress::Arrived) && now_ms() < ticket.since_ms + WAIT_FOR_A_RESULT_MS;
    let Some(seat) = seats.get(&ticket.holder.player).filter(|_| !may_be_over) else { return true };
    progress.send_replace(Progress::Reserved(seat.reserved.clone()));
    false
}

fn candidate((ticket, rating): &(Ticket, Rating)) -> Candidate {
    Candidate {
        rating: rating.value.round() as i32,
        waited_ms: (now_ms() - ticket.since_ms).clamp(0, u32::MAX.into()) as u32,
    }
}

fn searching(waiter: &(Ticket, Rating), waiting: usize) -> Searching {
    let Candidate { rating, waited_ms } = candidate(waiter);
    Searching {
        mode: waiter.0.mode.clone(),
        rating,
        provisional: waiter.1.is_provisional(),
        range: search_range(waited_ms),
        waiting: waiting as u32,
        waited_ms,
    }
}
