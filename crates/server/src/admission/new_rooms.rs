//! Whether another room may be opened, and how late the rooms' ticks have been running.

use super::address::Address;
use super::budget::Budget;
use super::quota::{Permit, Quota};
use crate::limits::Limits;
use brickpong_protocol::{ErrorCode, Refusal};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Refuses a new room when the server is full or late, or when one address opens or holds too many.
pub(crate) struct NewRoomLimiter {
    max_rooms: u32,
    max_lateness: Duration,
    rate: Budget,
    held: Quota,
    lateness: TickLateness,
}

impl NewRoomLimiter {
    pub(crate) fn new(limits: &Limits, lateness: TickLateness) -> NewRoomLimiter {
        NewRoomLimiter {
            max_rooms: limits.max_rooms,
            max_lateness: limits.max_tick_lateness,
            rate: Budget::per_minute(limits.max_new_rooms, "open", "rooms"),
            held: Quota::rooms(limits.max_rooms_per_address),
            lateness,
        }
    }

    /// Keep the permit for as long as the room is open. `cost` is how many rooms it counts as, and `open_cost` the sum
    /// of that for the open ones.
    pub(crate) fn allow(
        &self,
        address: Address,
        cost: u32,
        open_cost: u32,
        now: Instant,
    ) -> Result<Permit, Refusal> {
        self.check_server(cost, open_cost, now).map_err(|refusal| with_cost(refusal, cost))?;
        self.rate.allow(address, now)?;
        let mut permit = self.held.acquire(address)?;
        self.held.raise(&mut permit, cost).map_err(|refusal| with_cost(refusal, cost))?;
        Ok(permit)
    }

    /// Lets an open room take a mode of a higher cost. `others_cost` is that of all the other rooms.
    pub(crate) fn allow_costlier(
        &self,
        permit: Option<&mut Permit>,
        cost: u32,
        others_cost: u32,
        now: Instant,
    ) -> Result<(), Refusal> {
        let by_address = || permit.map_or(Ok(()), |permit| self.held.raise(permit, cost));
        self.check_server(cost, others_cost, now)
            .and_then(|()| by_address())
            .map_err(|it| with_cost(it, cost))
    }

    fn check_server(&self, cost: u32, others_cost: u32, now: Instant) -> Result<(), Refusal> {
        if others_cost + cost > self.max_rooms {
            let cause = format!("The server has its limit of {} rooms.", self.max_rooms);
            Err(Refusal::new(ErrorCode::TooManyRooms, cause))
        } else if self.lateness.mean(now) > self.max_lateness {
            Err(Refusal::new(ErrorCode::Overloaded, "The server is too busy to open another room."))
        } else {
            Ok(())
        }
    }
}

fn with_cost(mut refusal: Refusal, cost: u32) -> Refusal {
    if cost > 1 {
        refusal.message += &format!(" A room of this mode counts as {cost}.");
    }
    refusal
}

/// Long enough that one short stall refuses nobody.
const WINDOW: Duration = Duration::from_secs(2);

/// The mean lateness of all rooms' ticks, over the last whole window. Clones share one figure.
#[derive(Clone)]
pub(crate) struct TickLateness(Arc<Mutex<Window>>);

struct Window {
    ends: Instant,
    total: Duration,
    ticks: u32,
    previous_mean: Duration,
}

impl TickLateness {
    pub(crate) fn new(now: Instant) -> TickLateness {
        TickLateness(Arc::new(Mutex::new(Window::new(now, Duration::ZERO))))
    }

    pub(crate) fn add(&self, total: Duration, ticks: u32, now: Instant) {
        let mut window = self.0.lock();
        window.advance(now);
        window.total += total;
        window.ticks += ticks;
    }

    pub(crate) fn mean(&self, now: Instant) -> Duration {
        let mut window = self.0.lock();
        window.advance(now);
        window.previous_mean
    }
}

impl Window {
    fn new(now: Instant, previous_mean: Duration) -> Window {
        Window { ends: now + WINDOW, total: Duration::ZERO, ticks: 0, previous_mean }
    }

    fn advance(&mut self, now: Instant) {
        if now >= self.ends {
            let is_recent = now < self.ends + WINDOW;
            *self = Window::new(
                now,
                self.total.checked_div(self.ticks).filter(|_| is_recent).unwrap_or_default(),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lateness_is_the_last_windows_mean_and_passes() {
        let start = Instant::now();
        let lateness = TickLateness::new(start);
        lateness.add(Duration::from_millis(900), 10, start);
        lateness.add(Duration::from_millis(100), 10, start);
        assert_eq!(lateness.mean(start), Duration::ZERO);
        assert_eq!(lateness.mean(start + WINDOW), Duration::from_millis(50));
        lateness.add(Duration::from_secs(1), 1, start + WINDOW);
        assert_eq!(lateness.mean(start + WINDOW * 3), Duration::ZERO);
    }
}
