//! A worker's share of the datagrams: what the listener delivers, and each [`Path`]'s turn to send.

use super::path::{PATIENCE, Path};
use super::reading::Input;
use super::table::Clients;
use crate::datagrams::{Delivery, Holder, News, Offers};
use crate::socket::Connection;
use brickpong_protocol::datagram::Carrier;
use std::sync::Arc;
use std::time::Instant;

/// A short packet costs the server as much as this many bytes of a long one.
const LEAST_PACKET_BYTES: usize = 64;

impl Clients {
    /// The UDP port is open, so whoever has asked for datagrams is made an offer.
    pub(in crate::worker) fn begin_offering(&mut self, offers: Arc<Offers>) {
        self.paths.offers = Some(offers);
        for key in self.clients.iter().map(|(key, _)| key).collect::<Vec<_>>() {
            self.offer(key);
        }
    }

    /// Does nothing for a client that has not asked, or that has an offer or a session.
    pub(super) fn offer(&mut self, key: usize) {
        let client = &mut self.clients[key];
        if let (Some(offers), Some((path, connection))) = (&self.paths.offers, client.endpoint.path()) {
            path.offer(offers, Holder { worker: self.lane, client: key }, connection);
            client.mark(key, &mut self.pending);
        }
    }

    pub(in crate::worker) fn read_deliveries(
        &mut self,
        deliveries: Vec<Delivery>,
        now: Instant,
        inputs: &mut Vec<Input>,
    ) {
        for Delivery { client: key, news } in deliveries {
            let Some((path, connection)) = self.path(key) else { continue };
            match news {
                News::Opened(session, ticket) => path.open(session, ticket, connection, now),
                News::Packet(handle, event, bytes) => {
                    let Some(session) = path.session().filter(|session| session.handle == handle) else {
                        continue;
                    };
                    session.receive(event);
                    connection.count_bytes(bytes.max(LEAST_PACKET_BYTES), now);
                }
            }
            let client = &mut self.clients[key];
            while let Some(datagram) =
                client.endpoint.path().and_then(|(path, _)| path.session()?.next_datagram())
            {
                let unpacked =
                    client.unpack(&datagram, Carrier::Datagram, &mut self.paths, &mut self.lanes, now);
                inputs.extend(unpacked.map(|routed| Input::message(key, routed)));
            }
            client.mark(key, &mut self.pending);
            let deadline = self.paths.deadline(key);
            *deadline = Some(deadline.map_or(now + PATIENCE, |at| at.min(now + PATIENCE)));
        }
    }

    /// When [`Clients::flush_paths`] next has something to do by itself.
    pub(in crate::worker) fn next_path_deadline(&self) -> Option<Instant> {
        self.paths.deadlines.iter().flatten().min().copied()
    }

    /// Gives a turn to each path that has news or is due. What it puts on its socket is then still to be written.
    pub(super) fn flush_paths(&mut self, now: Instant) {
        if self.paths.offers.is_none() {
            return;
        }
        for index in 0..self.pending.len() {
            let key = self.pending[index];
            if self.path(key).is_some_and(|(path, _)| path.has_news) {
                self.flush_path(key, now);
            }
        }
        for key in 0..self.paths.deadlines.len() {
            if self.paths.deadlines[key].take_if(|deadline| *deadline <= now).is_some() {
                self.flush_path(key, now);
            }
        }
        while self.paths.deadlines.pop_if(|deadline| deadline.is_none()).is_some() {}
    }

    fn flush_path(&mut self, key: usize, now: Instant) {
        // The client may have gone since its deadline was set.
        let Some((path, connection)) = self.clients.get_mut(key).and_then(|client| client.endpoint.path())
        else {
            return;
        };
        *self.paths.deadline(key) = path.flush(connection, &mut self.paths.buffers, now);
        self.offer(key);
    }

    fn path(&mut self, key: usize) -> Option<(&mut Path, &mut Connection)> {
        self.clients.get_mut(key)?.endpoint.path()
    }
}
