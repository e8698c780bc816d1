//! Taking in what has come from sockets and from other nodes.

use super::client::{Endpoint, Place};
use super::lanes::Role;
use super::table::Clients;
use crate::link::{LaneNumber, LinkId, ToEdge, ToOwner, read_all};
use crate::room::ConnectionId;
use crate::socket::Payload;
use brickpong_io::Driver;
use brickpong_protocol::ClientMessage;
use brickpong_protocol::datagram::Carrier;
use std::time::Instant;

/// What a client has said or done, for its game task.
///
/// It is valid only until the worker next takes in a client or a game task, as their keys are used again.
pub(in crate::worker) struct Input {
    pub(in crate::worker) task: usize,
    pub(in crate::worker) from: ConnectionId,
    pub(in crate::worker) kind: InputKind,
}

pub(in crate::worker) enum InputKind {
    /// Nearly every message is this one, so the larger kinds are boxed.
    Steer(brickpong_protocol::Input),
    Message(Box<ClientMessage>),
    /// The answer to a WebSocket ping.
    Pong,
    Disconnect {
        deliberate: bool,
    },
}

impl Input {
    pub(super) fn message(key: usize, (task, message): (usize, ClientMessage)) -> Input {
        let kind = match message {
            ClientMessage::Input(input) => InputKind::Steer(input),
            other => InputKind::Message(Box::new(other)),
        };
        Input { task, from: ConnectionId(key as u64), kind }
    }

    fn pong(key: usize, place: &Place) -> Option<Input> {
        let &Place::Here { task: Some(task), .. } = place else { return None };
        Some(Input { task, from: ConnectionId(key as u64), kind: InputKind::Pong })
    }
}

impl Clients {
    /// Hands the driver the sockets that have come, and reads what was sent along with their joins.
    pub(in crate::worker) fn start_new_sockets(
        &mut self,
        driver: &mut dyn Driver,
        now: Instant,
        inputs: &mut Vec<Input>,
    ) {
        for (key, stream) in std::mem::take(&mut self.new_sockets) {
            driver.add(key, stream);
            self.read(key, &[], now, inputs);
        }
    }

    /// Returns whether anything came.
    pub(in crate::worker) fn read_sockets(
        &mut self,
        driver: &mut dyn Driver,
        now: Instant,
        inputs: &mut Vec<Input>,
    ) -> bool {
        let mut any = false;
        driver.receive(&mut |key, bytes| {
            any = true;
            if let ([], Endpoint::Socket { connection, .. }) = (bytes, &mut self.clients[key].endpoint) {
                connection.lose();
            }
            self.read(key, bytes, now, inputs);
        });
        any
    }

    fn read(&mut self, key: usize, received: &[u8], now: Instant, inputs: &mut Vec<Input>) {
        let client = &mut self.clients[key];
        let Endpoint::Socket { connection, .. } = &mut client.endpoint else { return };
        let mut received = connection.open(received, &mut self.plaintext, now);
        while let Endpoint::Socket { connection, .. } = &mut client.endpoint
            && connection.next(&mut received, &mut self.message, now)
        {
            let input = |routed| Input::message(key, routed);
            if client.is_packet(&self.message) {
                let routed =
                    client.unpack(&self.message, Carrier::Socket, &mut self.paths, &mut self.lanes, now);
                inputs.extend(routed.map(input));
            } else {
                inputs.extend(client.route(&self.message, &mut self.lanes).map(input));
            }
        }
        if let Endpoint::Socket { connection, .. } = &mut client.endpoint
            && let Some(ms) = connection.take_pong()
        {
            match client.place {
                Place::Here { .. } => inputs.extend(Input::pong(key, &client.place)),
                Place::Elsewhere(stream) => {
                    self.lanes.tell_owner(stream, &ToOwner::RoundTrip { stream: stream.id, ms })
                }
            }
        }
        self.mark(key);
    }

    pub(in crate::worker) fn read_from_edge(
        &mut self,
        link: LinkId,
        records: &[u8],
        inputs: &mut Vec<Input>,
    ) {
        let Some(lane) = self.lanes.find((link, Role::Owner, self.lane)) else { return };
        for record in read_all(records) {
            let (ToOwner::Message { stream, .. }
            | ToOwner::Behind { stream, .. }
            | ToOwner::RoundTrip { stream, .. }
            | ToOwner::Closed { stream, .. }) = record;
            let Some(key) = self.lanes.client(lane, stream) else { continue };
            let client = &mut self.clients[key];
            let Endpoint::Stream { is_behind, round_trip_ms, closed: closed @ None, .. } =
                &mut client.endpoint
            else {
                continue;
            };
            match record {
                ToOwner::Message { bytes, .. } => inputs
                    .extend(client.route(bytes, &mut self.lanes).map(|routed| Input::message(key, routed))),
                ToOwner::Behind { is_behind: now, .. } => *is_behind = now,
                ToOwner::RoundTrip { ms, .. } => {
                    *round_trip_ms = Some(ms);
                    inputs.extend(Input::pong(key, &client.place));
                }
                ToOwner::Closed { deliberate, .. } => *closed = Some(deliberate),
            }
            self.mark(key);
        }
    }

    pub(in crate::worker) fn read_from_owner(
        &mut self,
        link: LinkId,
        lane: LaneNumber,
        records: &[u8],
        now: Instant,
    ) {
        let Some(lane) = self.lanes.find((link, Role::Edge, lane)) else { return };
        let mut payload = Payload::text(&[]);
        for record in read_all(records) {
            match record {
                ToEdge::Body { is_binary, bytes } => (payload.is_binary, payload.body) = (is_binary, bytes),
                ToEdge::Send { stream, tail } if let Some(key) = self.lanes.client(lane, stream) => {
                    self.clients[key].endpoint.send(Payload { tail, ..payload }, &mut self.lanes);
                    self.mark(key);
                }
                ToEdge::Close { stream, refusal } if let Some(key) = self.lanes.client(lane, stream) => {
                    self.end(key, refusal.and_then(|refusal| serde_json::from_slice(refusal).ok()));
                }
                ToEdge::Probe { stream } if let Some(key) = self.lanes.client(lane, stream) => {
                    self.ping(ConnectionId(key as u64), now);
                }
                ToEdge::Send { .. } | ToEdge::Close { .. } | ToEdge::Probe { .. } => {}
            }
        }
    }
}
