//! One QUIC connection, with as much of HTTP/3 as one WebTransport session needs.
//!
//! The server sends its SETTINGS, and answers one CONNECT. It reads none of the client's other streams: it allows no
//! QPACK table, and nothing in the client's SETTINGS would change what it does.

use super::config::BUFFER_BYTES;
use super::port::Port;
use crate::admission::Permit;
use bytes::Bytes;
use prometheus_client::metrics::gauge::Gauge;
use quinn_proto::{
    Connection, ConnectionEvent, ConnectionHandle, Dir, EndpointEvent, Event, ReadError, Side, StreamId,
    VarInt,
};
use std::sync::{Arc, mpsc};
use std::time::Instant;
use web_transport_proto::{ConnectError, ConnectRequest, ConnectResponse, Settings};

const H3_NO_ERROR: VarInt = VarInt::from_u32(0x100);
const H3_REQUEST_REJECTED: VarInt = VarInt::from_u32(0x10b);
/// An HTTP datagram starts with a quarter of its request's stream id, and the request is on the first stream.
const PREFIX: &[u8] = &[0];

/// What all sessions share.
pub(super) struct Shared {
    pub(super) port: Port,
    /// Takes events to the listener, which owns the QUIC endpoint.
    pub(super) events: mpsc::Sender<(ConnectionHandle, EndpointEvent)>,
    pub(super) open_sessions: Gauge,
}

/// It sends only in [`Session::drive`], so its owner decides how many packets that takes. Dropping it closes it.
pub(crate) struct Session {
    quic: Connection,
    pub(crate) handle: ConnectionHandle,
    stage: Stage,
    shared: Arc<Shared>,
    _permit: Permit,
}

enum Stage {
    /// The server's SETTINGS are yet to be written.
    New,
    /// The client's request is arriving, and these are its bytes so far.
    Requesting(Vec<u8>),
    Open,
}

impl Session {
    pub(super) fn new(
        quic: Connection,
        handle: ConnectionHandle,
        shared: Arc<Shared>,
        permit: Permit,
    ) -> Session {
        Session { quic, handle, stage: Stage::New, shared, _permit: permit }
    }

    pub(crate) fn receive(&mut self, event: ConnectionEvent) {
        self.quic.handle_event(event);
    }

    /// Carries the handshake on. Gives the request's path once that has come.
    pub(super) fn poll_request(&mut self, now: Instant) -> Option<String> {
        if let Stage::New = self.stage {
            // These name WebTransport as draft 2 does, for Chrome and Firefox, and as draft 7 does, for Safari.
            let (mut settings, mut bytes) = (Settings::default(), Vec::new());
            settings.enable_webtransport(1);
            settings.encode(&mut bytes);
            let control = self.quic.streams().open(Dir::Uni)?;
            self.write(control, &bytes, now);
            self.stage = Stage::Requesting(Vec::new());
        }
        let Stage::Requesting(request) = &mut self.stage else { return None };
        let before = request.len();
        let is_open = read_request(&mut self.quic, |bytes| request.extend_from_slice(bytes));
        if is_open && request.len() == before {
            return None;
        }
        match ConnectRequest::decode(&mut &request[..]) {
            Ok(request) if is_open => return Some(request.url.path().to_owned()),
            Err(ConnectError::UnexpectedEnd) if is_open && request.len() < BUFFER_BYTES.into() => {}
            _ => self.refuse("This port takes only a request for a WebTransport session.", now),
        }
        None
    }

    pub(super) fn accept(&mut self, now: Instant) {
        let mut bytes = Vec::new();
        ConnectResponse::OK.encode(&mut bytes).expect("it has no fields of ours");
        self.write(request_stream(), &bytes, now);
        self.stage = Stage::Open;
        self.shared.open_sessions.inc();
    }

    pub(super) fn refuse(&mut self, cause: &'static str, now: Instant) {
        self.close(H3_REQUEST_REJECTED, cause, now);
    }

    fn close(&mut self, code: VarInt, cause: &'static str, now: Instant) {
        self.quic.close(now, code, cause.into());
    }

    fn write(&mut self, stream: StreamId, bytes: &[u8], now: Instant) {
        if self.quic.send_stream(stream).write(bytes) != Ok(bytes.len()) {
            self.refuse("The client has left no room for an answer.", now);
        }
    }

    pub(crate) fn next_datagram(&mut self) -> Option<Bytes> {
        loop {
            let mut datagram = self.quic.datagrams().recv()?;
            if web_transport_proto::VarInt::decode(&mut datagram)
                .is_ok_and(|quarter| quarter.into_inner() == 0)
            {
                return Some(datagram);
            }
        }
    }

    /// Queues a datagram. If too many wait, the oldest is dropped. So is one that the client cannot accept.
    pub(crate) fn send(&mut self, datagram: &[u8]) {
        _ = self.quic.datagrams().send([PREFIX, datagram].concat().into(), true);
    }

    /// Runs QUIC's timers and sends all that it has to send. Gives the number of bytes.
    pub(crate) fn drive(&mut self, buffer: &mut Vec<u8>, now: Instant) -> usize {
        self.quic.handle_timeout(now);
        while let Some(event) = self.quic.poll() {
            // A browser ends its session by ending the request's stream.
            if let (Event::Stream(_), Stage::Open) = (event, &self.stage)
                && !read_request(&mut self.quic, |_| {})
            {
                self.close(H3_NO_ERROR, "", now);
            }
        }
        while let Some(event) = self.quic.poll_endpoint_events() {
            // The endpoint reuses a handle once it hears that it is drained, so that is sent only when the session is
            // dropped.
            if !event.is_drained() {
                _ = self.shared.events.send((self.handle, event));
            }
        }
        let mut bytes = 0;
        loop {
            buffer.clear();
            let Some(transmit) = self.quic.poll_transmit(now, 1, buffer) else { return bytes };
            bytes += transmit.size;
            self.shared.port.send(transmit, buffer);
        }
    }

    /// When [`Session::drive`] next has something to do.
    pub(crate) fn deadline(&mut self) -> Option<Instant> {
        self.quic.poll_timeout()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.quic.is_closed()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let (now, mut buffer) = (Instant::now(), Vec::new());
        if let Stage::Open = self.stage {
            self.shared.open_sessions.dec();
            // Unless the request's stream ends first, a browser takes the close for a fault.
            _ = self.quic.send_stream(request_stream()).finish();
            self.drive(&mut buffer, now);
        }
        self.close(H3_NO_ERROR, "", now);
        self.drive(&mut buffer, now);
        _ = self.shared.events.send((self.handle, EndpointEvent::drained()));
    }
}

fn request_stream() -> StreamId {
    StreamId::new(Side::Client, Dir::Bi, 0)
}

/// Hands over what has come on the request's stream. False once that has ended.
fn read_request(quic: &mut Connection, mut each: impl FnMut(&[u8])) -> bool {
    let mut stream = quic.recv_stream(request_stream());
    let Ok(mut chunks) = stream.read(true) else { return false };
    let is_open = loop {
        match chunks.next(usize::MAX) {
            Ok(Some(chunk)) => each(&chunk.bytes),
            end => break matches!(end, Err(ReadError::Blocked)),
        }
    };
    _ = chunks.finalize();
    is_open
}
