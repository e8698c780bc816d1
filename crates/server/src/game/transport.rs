//! How a room reaches its connections.

use crate::room::ConnectionId;
use brickpong_protocol::{Refusal, ServerMessage};
use std::time::Instant;

/// No method waits.
pub(crate) trait Transport {
    /// Whether it still has earlier messages to deliver to this connection.
    fn is_behind(&self, to: ConnectionId) -> bool;

    /// Gives the number of bytes that this made.
    fn send(&mut self, message: &ServerMessage, to: impl Iterator<Item = ConnectionId>) -> usize;

    /// Pings the connection, unless a ping is under way. Its answer is for `GameLoop::hear`.
    fn probe(&mut self, to: ConnectionId, now: Instant);

    /// The room will not name this connection again.
    fn close(&mut self, to: ConnectionId, reason: Option<Refusal>);
}
