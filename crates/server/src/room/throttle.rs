//! How often a room tells its clients of changes, so that no one client can flood the others.
//!
//! A change always takes effect. What waits is its announcement, and its effect on a running match; all that
//! happen meanwhile go out as one.

use crate::rate_limiter::{Rate, TokenBucket};
use brickpong_protocol::{Phase, Spectator, TallyRow};
use std::time::{Duration, Instant};

/// For each person, and once more for all comings and goings. A `room` message is under a kilobyte.
pub(super) const CHANGES: Rate = Rate::per_second(1, 6);
pub(super) const REACTIONS: Rate = Rate::per_second(1, 3);
/// Rows of the queue and the tally, about 100 bytes each.
pub(super) const LIST_ROWS: Rate = Rate::per_second(4, 8);

/// Others' changes may wait behind one that is held, so none is held for longer.
const LONGEST_HOLD: Duration = Duration::from_secs(2);

/// What a room's clients have been told, and what waits.
pub(super) struct Throttle {
    /// Something has changed since the last announcement.
    pub(super) changed: bool,
    /// When a change that was over its rate is announced.
    pub(super) held_until: Option<Instant>,
    pub(super) arrivals: TokenBucket,
    /// A new phase is announced at once.
    pub(super) phase: Phase,
    pub(super) list_rows: TokenBucket,
    pub(super) lists_held_until: Option<Instant>,
    pub(super) queue: Vec<Spectator>,
    pub(super) tally: Vec<TallyRow>,
}

impl Throttle {
    pub(super) fn new(now: Instant) -> Throttle {
        Throttle {
            changed: false,
            held_until: None,
            arrivals: TokenBucket::full(now),
            phase: Phase::Lobby,
            list_rows: TokenBucket::full(now),
            lists_held_until: None,
            queue: Vec::new(),
            tally: Vec::new(),
        }
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        [self.held_until, self.lists_held_until].into_iter().flatten().min()
    }
}

/// Pays for a change from `bucket`, and returns whether it may be announced now. If not, `held_until` says when.
pub(super) fn pay(bucket: &mut TokenBucket, held_until: &mut Option<Instant>, now: Instant) -> bool {
    let is_paid = bucket.take(CHANGES, now);
    if !is_paid && held_until.is_none() {
        *held_until = Some(bucket.next_token(CHANGES, now).min(now + LONGEST_HOLD));
        owe(bucket, now);
    }
    is_paid
}

/// Charges one change to a bucket that may be empty. Its debt stays within the longest hold.
pub(super) fn owe(bucket: &mut TokenBucket, now: Instant) {
    if bucket.next_token(CHANGES, now) < now + LONGEST_HOLD {
        bucket.borrow(CHANGES, 1, now);
    }
}
