//! A tick's frames. They gather as rooms send them, and leave together.

use super::client::{Client, Codec, Endpoint, Place};
use super::reading::{Input, InputKind};
use super::table::Clients;
use crate::game::Transport;
use crate::link::ToOwner;
use crate::room::ConnectionId;
use crate::socket::Payload;
use brickpong_io::{Driver, Write};
use brickpong_protocol::{Refusal, ServerMessage};
use std::io;
use std::time::Instant;

impl Transport for Clients {
    fn is_behind(&self, to: ConnectionId) -> bool {
        self.clients.get(to.0 as usize).is_some_and(|client| client.endpoint.is_behind(&self.lanes))
    }

    fn send(&mut self, message: &ServerMessage, to: impl Iterator<Item = ConnectionId>) -> usize {
        let (mut outgoing, mut bytes) = (self.encoder.begin(message), 0);
        for key in to.map(|to| to.0 as usize) {
            // A client that has just ended is removed before its room is told.
            let Some(client) = self.clients.get_mut(key) else { continue };
            let Client { endpoint, place: Place::Here { codec, .. }, .. } = client else { continue };
            match codec {
                Codec::Native(encoding) => {
                    bytes += endpoint.send(outgoing.payload(encoding), &mut self.lanes)
                }
                Codec::Foreign(translator) => {
                    for text in translator.encode(message) {
                        bytes += endpoint.send(Payload::text(&text), &mut self.lanes);
                    }
                    if translator.is_last(message) {
                        endpoint.close(None, &mut self.lanes);
                    }
                }
            }
            client.mark(key, &mut self.pending);
        }
        bytes
    }

    fn probe(&mut self, to: ConnectionId, now: Instant) {
        self.ping(to, now);
    }

    fn close(&mut self, to: ConnectionId, reason: Option<Refusal>) {
        if let Some(Client { place: Place::Here { task, .. }, .. }) = self.clients.get_mut(to.0 as usize) {
            *task = None;
            self.end(to.0 as usize, reason);
        }
    }
}

impl Clients {
    /// Sends to every client whose room is on this worker. Relayed clients get it from their rooms' nodes.
    pub(in crate::worker) fn send_to_all(&mut self, message: &ServerMessage) {
        let here = self
            .clients
            .iter()
            .filter(|(_, client)| matches!(client.place, Place::Here { task: Some(_), .. }));
        let everyone: Vec<_> = here.map(|(key, _)| ConnectionId(key as u64)).collect();
        self.send(message, everyone.into_iter());
    }

    /// Whether some socket had no room for all that it was sent.
    pub(in crate::worker) fn has_backlog(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Writes what waits, and lets go of the clients that have ended.
    pub(in crate::worker) fn flush(
        &mut self,
        driver: &mut dyn Driver,
        now: Instant,
        inputs: &mut Vec<Input>,
    ) {
        self.flush_paths(now);
        for &key in &self.pending {
            if let Endpoint::Socket { connection, .. } = &mut self.clients[key].endpoint {
                connection.seal();
            }
        }
        let unsent = |&key: &usize| match &self.clients[key].endpoint {
            Endpoint::Socket { connection, .. } => Some(Write::new(key, connection.outbox.unsent())),
            Endpoint::Stream { .. } => None,
        };
        let mut writes = Vec::with_capacity(self.pending.len());
        writes.extend(self.pending.iter().filter_map(unsent).filter(|write| !write.bytes.is_empty()));
        driver.send(&mut writes);
        for (key, written) in writes.into_iter().map(|write| (write.key, write.written)).collect::<Vec<_>>() {
            self.wrote(key, written, now);
        }
        let mut pending = std::mem::take(&mut self.pending);
        pending.retain(|&key| {
            let client = &mut self.clients[key];
            if let Some(deliberate) = client.endpoint.ending() {
                inputs.extend(self.remove(key, deliberate, driver));
                return false;
            }
            client.is_pending = client.endpoint.needs_flush();
            client.is_pending
        });
        self.pending = pending;
        self.lanes.flush();
    }

    fn wrote(&mut self, key: usize, written: io::Result<usize>, now: Instant) {
        let Client { endpoint: Endpoint::Socket { connection, .. }, place, .. } = &mut self.clients[key]
        else {
            return;
        };
        let was_behind = connection.outbox.is_behind();
        connection.wrote(written, now);
        let is_behind = connection.outbox.is_behind();
        if is_behind != was_behind
            && let Place::Elsewhere(stream) = *place
        {
            self.lanes.tell_owner(stream, &ToOwner::Behind { stream: stream.id, is_behind });
        }
    }

    fn remove(&mut self, key: usize, deliberate: bool, driver: &mut dyn Driver) -> Option<Input> {
        let Client { endpoint, place, .. } = self.clients.remove(key);
        match endpoint {
            Endpoint::Socket { connection, lender, beat_at, .. } => {
                self.beats.remove(&(beat_at, key));
                lender.give_back(driver.remove(key), connection);
            }
            Endpoint::Stream { stream, .. } => self.lanes.close(stream),
        }
        match place {
            Place::Here { task, .. } => Some(Input {
                task: task?,
                from: ConnectionId(key as u64),
                kind: InputKind::Disconnect { deliberate },
            }),
            Place::Elsewhere(stream) => {
                self.lanes.tell_owner(stream, &ToOwner::Closed { stream: stream.id, deliberate });
                self.lanes.close(stream);
                None
            }
        }
    }
}
