//! Whether quick play on this node needs the other nodes.
//!
//! If every node always filled the others' rooms first, nearly every player of a large cluster would be relayed.

use brickpong_protocol::SEATS;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// A quick-play room waits this long before it starts.
const WINDOW: Duration = Duration::from_secs(10);

/// For each mode, when the latest roomful of players arrived, oldest first.
#[derive(Default)]
pub(super) struct ArrivalRate(HashMap<String, [Option<Instant>; SEATS]>);

impl ArrivalRate {
    /// Notes an arrival. Returns whether players are coming fast enough to fill this node's own rooms.
    pub(super) fn arrive(&mut self, mode: &str, now: Instant) -> bool {
        // Players can share any number of modes.
        if !self.0.contains_key(mode) {
            self.0.retain(|_, arrivals| arrivals[SEATS - 1].is_some_and(|latest| now - latest < WINDOW));
        }
        let arrivals = self.0.entry(mode.to_owned()).or_default();
        let oldest = arrivals[0].replace(now);
        arrivals.rotate_left(1);
        oldest.is_some_and(|oldest| now - oldest < WINDOW)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_keeps_to_itself_only_while_whole_rooms_arrive() {
        let (mut rate, start) = (ArrivalRate::default(), Instant::now());
        let mut arrive = |mode, second| rate.arrive(mode, start + Duration::from_secs(second));
        assert_eq!(
            [0, 1, 2, 3, 4, 5].map(|second| arrive("arena", second)),
            [false, false, false, false, true, true]
        );
        assert!(!arrive("classic", 5));
        assert!(!arrive("arena", 12));
    }
}
