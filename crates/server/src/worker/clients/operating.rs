//! What an operator asks of a worker's clients.

use super::client::{Endpoint, Place};
use super::table::Clients;
use crate::game::Transport;
use crate::link::{ToEdge, ToOwner};
use crate::room::ConnectionId;
use brickpong_protocol::ServerMessage;
use std::time::Instant;

impl Clients {
    /// To each client of a room on this worker. The others get it from their rooms' nodes.
    pub(in crate::worker) fn send_to_all(&mut self, message: &ServerMessage) {
        let here = self
            .clients
            .iter()
            .filter(|(_, client)| matches!(client.place, Place::Here { task: Some(_), .. }));
        let everyone: Vec<_> = here.map(|(key, _)| ConnectionId(key as u64)).collect();
        self.send(message, everyone.into_iter());
    }

    /// Gives the newest round trip in milliseconds, and has the client pinged for the next.
    pub(in crate::worker) fn probe(&mut self, client: ConnectionId, now: Instant) -> Option<u16> {
        let key = client.0 as usize;
        let newest = match &mut self.clients.get_mut(key)?.endpoint {
            Endpoint::Socket { connection, .. } => {
                connection.probe(now);
                connection.round_trip_ms()
            }
            Endpoint::Stream { stream, round_trip_ms, .. } => {
                self.lanes.tell_edge(*stream, &ToEdge::Probe { stream: stream.id });
                *round_trip_ms
            }
        };
        self.mark(key);
        newest
    }

    /// For a client whose room is on another node.
    pub(super) fn answer_probe(&mut self, key: usize, now: Instant) {
        if let Some(ms) = self.probe(ConnectionId(key as u64), now)
            && let Place::Elsewhere(stream) = self.clients[key].place
        {
            self.lanes.tell_owner(stream, &ToOwner::RoundTrip { stream: stream.id, ms });
        }
    }
}
