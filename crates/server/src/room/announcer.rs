//! What a room's clients have been told, and how soon they may be told more, so that no one client can flood the others.
//!
//! A change always takes effect. What waits is its announcement, and its effect on a running match; all that
//! happen meanwhile go out as one.

use super::action::Action;
use super::request::ConnectionId;
use super::seating::{Person, Seating};
use crate::rate_limiter::{Rate, TokenBucket};
use brickpong_protocol::{PersonId, Phase, Reaction, RoomState, SEATS, ServerMessage, Spectator, TallyRow};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// For each person, and once more for all comings and goings. A `room` message is under a kilobyte.
const CHANGES: Rate = Rate::per_second(1, 6);
const REACTIONS: Rate = Rate::per_second(1, 3);
/// Rows of the queue and the tally, about 100 bytes each.
const LIST_ROWS: Rate = Rate::per_second(4, 8);
/// Others' changes may wait behind one that is held, so none is held for longer.
const LONGEST_HOLD: Duration = Duration::from_secs(2);

/// All that an announcement brings up to date. A room has changed when this has.
#[derive(PartialEq)]
pub(super) struct Picture {
    /// With no `ends_in_ms`, which changes by itself.
    pub(super) room: RoomState,
    /// When the phase ends, in real time. So a stall, which puts that off, is a change.
    pub(super) ends_at: Option<Instant>,
    pub(super) queue: Vec<Spectator>,
    /// The seats in which a bot should steer for a person.
    pub(super) minded: [bool; SEATS],
    pub(super) has_next_mode: bool,
}

/// What has happened to a room. It decides who pays for the announcement.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    Time,
    /// Its person usually connects at once, so the others hear of both together.
    Reservation,
    /// Someone has come or gone.
    Arrival,
    Message(PersonId),
    /// Nothing may wait.
    Urgent,
}

pub(super) struct Announcer {
    /// As of the last change, announced or held.
    picture: Option<Box<Picture>>,
    /// Set while a change waits to be announced.
    held_until: Option<Instant>,
    arrivals: TokenBucket,
    /// `None` while some have had a newer one than the others.
    told_queue: Option<Vec<Spectator>>,
    told_tally: Vec<TallyRow>,
    list_rows: TokenBucket,
    lists_held_until: Option<Instant>,
    actions: VecDeque<Action>,
}

impl Announcer {
    pub(super) fn new(now: Instant) -> Announcer {
        Announcer {
            picture: None,
            held_until: None,
            arrivals: TokenBucket::full(now),
            told_queue: Some(Vec::new()),
            told_tally: Vec::new(),
            list_rows: TokenBucket::full(now),
            lists_held_until: None,
            actions: VecDeque::new(),
        }
    }

    /// The phase that the clients know. A new one never waits.
    pub(super) fn phase(&self) -> Option<Phase> {
        self.picture.as_ref().map(|picture| picture.room.phase)
    }

    /// When something that is held goes out.
    pub(super) fn deadline(&self) -> Option<Instant> {
        [self.held_until, self.lists_held_until].into_iter().flatten().min()
    }

    /// Takes in how the room looks now. Returns whether everyone is to be told now, of this or of a change that was held.
    pub(super) fn observe(
        &mut self,
        picture: Picture,
        cause: Cause,
        seating: &mut Seating,
        now: Instant,
    ) -> bool {
        let is_new = self.picture.as_deref() != Some(&picture);
        let is_allowed = match cause {
            Cause::Urgent => is_new || self.held_until.is_some(),
            Cause::Time => self.held_until.map_or(is_new, |until| until <= now),
            Cause::Reservation | Cause::Arrival | Cause::Message(_) if !is_new => false,
            Cause::Reservation => {
                self.held_until.get_or_insert(now + LONGEST_HOLD);
                false
            }
            Cause::Arrival => self.pay(None, now),
            Cause::Message(by) => self.pay(seating.get_mut(by), now),
        };
        let goes_out = is_allowed || self.phase().unwrap_or(Phase::Lobby) != picture.room.phase;
        if goes_out {
            self.held_until = None;
        }
        if is_new {
            self.picture = Some(Box::new(picture));
        }
        goes_out
    }

    /// The queue and the tally grow with the room, so they have a rate of their own, in rows. Nobody waits to
    /// learn their own place, though: those who have just been `welcomed` get the queue as it is, and so does the
    /// `asker`, who has no seat and has just changed something.
    pub(super) fn send_lists(
        &mut self,
        tally: Vec<TallyRow>,
        welcomed: &[ConnectionId],
        asker: Option<ConnectionId>,
        is_urgent: bool,
        now: Instant,
    ) {
        let queue = self.picture.as_ref().map_or(&[][..], |picture| &picture.queue);
        let (is_new_queue, is_new_tally) =
            (self.told_queue.as_deref() != Some(queue), tally != self.told_tally);
        let allowed_at = if is_urgent { now } else { self.list_rows.next_token(LIST_ROWS, now) };
        let goes_out = allowed_at <= now;
        self.lists_held_until = (!goes_out && (is_new_queue || is_new_tally)).then_some(allowed_at);
        let concerned: Vec<_> = welcomed.iter().copied().chain(asker.filter(|_| is_new_queue)).collect();
        if goes_out && is_new_queue {
            self.list_rows.borrow(LIST_ROWS, queue.len() as u32 + 1, now);
            self.told_queue = Some(queue.to_vec());
        } else if is_new_queue && !concerned.is_empty() {
            self.told_queue = None;
        }
        if goes_out && is_new_tally {
            self.list_rows.borrow(LIST_ROWS, tally.len() as u32 + 1, now);
            self.told_tally = tally;
        }
        let queue = || ServerMessage::Queue { people: queue.to_vec() };
        self.actions.extend(to_all_or(goes_out && is_new_queue, &concerned, queue));
        let tally = || ServerMessage::Tally { rows: self.told_tally.clone() };
        self.actions.extend(to_all_or(goes_out && is_new_tally, welcomed, tally));
    }

    /// One that is over the person's rate is dropped.
    pub(super) fn react(&mut self, person: &mut Person, reaction: Reaction, now: Instant) {
        if person.reactions.take(REACTIONS, now) {
            self.push(Action::Announce(ServerMessage::Reaction { id: person.id(), reaction }));
        }
    }

    pub(super) fn push(&mut self, action: Action) {
        self.actions.push_back(action);
    }

    pub(super) fn next_action(&mut self) -> Option<Action> {
        let action = self.actions.pop_front();
        if action.is_none() {
            // Most rooms have none to hold for minutes on end.
            self.actions.shrink_to_fit();
        }
        action
    }

    /// Pays for a change, and returns whether it may be announced now. If not, it is held.
    fn pay(&mut self, person: Option<&mut Person>, now: Instant) -> bool {
        let bucket = person.map_or(&mut self.arrivals, |person| &mut person.changes);
        let is_paid = bucket.take(CHANGES, now);
        if !is_paid && self.held_until.is_none() {
            self.held_until = Some(bucket.next_token(CHANGES, now).min(now + LONGEST_HOLD));
            owe(bucket, now);
        }
        is_paid
    }
}

/// Whether this person's next change would be announced at once.
pub(super) fn can_afford_a_change(person: &Person, now: Instant) -> bool {
    person.changes.next_token(CHANGES, now) <= now
}

/// For what costs more than the one announcement that it will be charged for.
pub(super) fn charge_extra(person: &mut Person, now: Instant) {
    owe(&mut person.changes, now);
}

/// Charges one change to a bucket that may be empty. Its debt stays within the longest hold.
fn owe(bucket: &mut TokenBucket, now: Instant) {
    if bucket.next_token(CHANGES, now) < now + LONGEST_HOLD {
        bucket.borrow(CHANGES, 1, now);
    }
}

fn to_all_or(
    everyone: bool,
    some: &[ConnectionId],
    message: impl FnOnce() -> ServerMessage,
) -> Option<Action> {
    if everyone {
        Some(Action::Announce(message()))
    } else {
        (!some.is_empty()).then(|| Action::Multicast(some.to_vec(), message()))
    }
}
