//! The clients that a worker has: their arrival, their pings and their end.

use super::client::{Client, Codec, Endpoint, Place};
use super::lanes::{Lanes, Role};
use super::path::Paths;
use crate::game::Encoder;
use crate::link::{LaneNumber, LinkId, LinkSender, Packet, StreamId, ToEdge};
use crate::refusals::owner_is_silent;
use crate::room::ConnectionId;
use crate::socket::Borrowed;
use crate::worker::command::{Arrival, RemoteClient, Route};
use brickpong_protocol::Refusal;
use slab::Slab;
use std::collections::BTreeSet;
use std::net::TcpStream;
use std::time::Instant;

/// A client's key is its [`ConnectionId`], and its socket's key in the driver.
pub(in crate::worker) struct Clients {
    /// This worker's number, which names its lane on every link.
    pub(super) lane: LaneNumber,
    pub(super) clients: Slab<Client>,
    pub(super) lanes: Lanes,
    pub(super) paths: Paths,
    pub(super) encoder: Encoder,
    /// The message that is being read. The buffer is used again for the next.
    pub(super) message: Vec<u8>,
    /// The same for what TLS has decrypted.
    pub(super) plaintext: Vec<u8>,
    /// The clients that have something to write, or have ended.
    pub(super) pending: Vec<usize>,
    /// Sockets that the driver is yet to get.
    pub(super) new_sockets: Vec<(usize, TcpStream)>,
    /// When each socket is next due for a ping, with its key.
    pub(super) beats: BTreeSet<(Instant, usize)>,
}

impl Clients {
    pub(in crate::worker) fn new(lane: LaneNumber) -> Clients {
        let (clients, lanes, paths, encoder, message, plaintext, pending, new_sockets, beats) =
            Default::default();
        Clients { lane, clients, lanes, paths, encoder, message, plaintext, pending, new_sockets, beats }
    }

    /// Takes the client in, if it is still there and `connect` accepts it under the id that it is given.
    pub(in crate::worker) fn admit(
        &mut self,
        arrival: Arrival,
        task: usize,
        connect: impl FnOnce(ConnectionId) -> bool,
    ) {
        let key = self.clients.vacant_key();
        let place = Place::Here { task: Some(task), codec: Codec::new(arrival.dialect), last_input: None };
        let connect = || connect(ConnectionId(key as u64));
        match arrival.route {
            Route::Socket(offer) => {
                if let Some(socket) = offer.take_if(connect) {
                    self.add_socket(socket, place);
                }
            }
            Route::Remote(RemoteClient { link, stream: id, expires, permit: _permit }) => {
                if !link.has_ended() && expires.is_none_or(|at| Instant::now() <= at) && connect() {
                    link.send(&Packet::Accepted { stream: id, lane: self.lane });
                    let stream = self.lanes.open(link, Role::Owner, self.lane, id, key);
                    let endpoint = Endpoint::Stream {
                        stream,
                        is_behind: false,
                        closed: None,
                        round_trip_ms: None,
                        _permit,
                    };
                    self.clients.insert(Client { endpoint, place, is_pending: false });
                }
            }
        }
    }

    pub(in crate::worker) fn relay(
        &mut self,
        socket: Borrowed,
        link: LinkSender,
        lane: LaneNumber,
        id: StreamId,
    ) {
        let stream = self.lanes.open(link, Role::Edge, lane, id, self.clients.vacant_key());
        self.add_socket(socket, Place::Elsewhere(stream));
    }

    fn add_socket(&mut self, Borrowed { stream, connection, lender }: Borrowed, place: Place) {
        let beat_at = connection.next_beat();
        let path = connection.wants_datagrams.then(Box::default);
        let endpoint = Endpoint::Socket { connection, lender, beat_at, path };
        let key = self.clients.insert(Client { endpoint, place, is_pending: false });
        self.beats.insert((beat_at, key));
        self.new_sockets.push((key, stream));
        self.offer(key);
    }

    pub(in crate::worker) fn lose_link(&mut self, link: LinkId) {
        for key in self.lanes.clients_on(link) {
            self.end(key, Some(owner_is_silent()));
        }
    }

    pub(in crate::worker) fn end_all(&mut self, refusal: &Refusal) {
        for key in self.clients.iter().map(|(key, _)| key).collect::<Vec<_>>() {
            self.end(key, Some(refusal.clone()));
        }
    }

    pub(super) fn end(&mut self, key: usize, refusal: Option<Refusal>) {
        self.clients[key].endpoint.close(refusal, &mut self.lanes);
        self.mark(key);
    }

    pub(in crate::worker) fn next_beat(&self) -> Option<Instant> {
        self.beats.first().map(|&(at, _)| at)
    }

    /// Pings the sockets that are due, and gives up those that have not answered.
    pub(in crate::worker) fn beat(&mut self, now: Instant) {
        while self.next_beat().is_some_and(|at| at <= now)
            && let Some((_, key)) = self.beats.pop_first()
        {
            if let Endpoint::Socket { connection, beat_at, .. } = &mut self.clients[key].endpoint {
                connection.beat(now);
                *beat_at = connection.next_beat();
                if connection.outbox.closed().is_none() {
                    self.beats.insert((*beat_at, key));
                }
            }
            self.mark(key);
        }
    }

    /// Gives the newest round trip in milliseconds, and has the client pinged for the next.
    pub(in crate::worker) fn ping(&mut self, client: ConnectionId, now: Instant) -> Option<u16> {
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

    pub(super) fn mark(&mut self, key: usize) {
        self.clients[key].mark(key, &mut self.pending);
    }
}
