//! Whether another room may be opened.

use super::address::Address;
use super::lateness::TickLateness;
use super::quota::{Permit, Quota};
use crate::limits::Limits;
use crate::rate_limiter::{Rate, RateLimiter};
use brickpong_protocol::{ErrorCode, Refusal};
use std::time::{Duration, Instant};

/// Refuses a new room when the server is full or late, or when one address opens or holds too many.
pub(crate) struct NewRoomLimiter {
    max_rooms: u32,
    max_per_minute: u32,
    max_lateness: Duration,
    rate: RateLimiter,
    held: Quota,
    lateness: TickLateness,
}

impl NewRoomLimiter {
    pub(crate) fn new(limits: &Limits, lateness: TickLateness) -> NewRoomLimiter {
        NewRoomLimiter {
            max_rooms: limits.max_rooms,
            max_per_minute: limits.max_new_rooms,
            max_lateness: limits.max_tick_lateness,
            rate: RateLimiter::new(Rate::per_minute(limits.max_new_rooms)),
            held: Quota::rooms(limits.max_rooms_per_address),
            lateness,
        }
    }

    /// Keep the permit for as long as the room is open.
    pub(crate) fn allow(
        &mut self,
        address: Address,
        open_rooms: usize,
        now: Instant,
    ) -> Result<Permit, Refusal> {
        if open_rooms >= self.max_rooms as usize {
            let cause = format!("The server has its limit of {} rooms.", self.max_rooms);
            Err(Refusal::new(ErrorCode::TooManyRooms, cause))
        } else if self.lateness.mean(now) > self.max_lateness {
            Err(Refusal::new(ErrorCode::Overloaded, "The server is too busy to open another room."))
        } else if address.counted().is_some_and(|ip| !self.rate.take(ip, now)) {
            let cause = format!("One address may open {} rooms a minute at most.", self.max_per_minute);
            Err(Refusal::new(ErrorCode::RateLimited, cause))
        } else {
            self.held.acquire(address)
        }
    }
}
