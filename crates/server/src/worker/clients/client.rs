//! One client of a worker. Its socket or its room may be on another node, but not both.

use super::lanes::{Lanes, Stream};
use super::path::{Path, Paths, Unpacked};
use crate::admission::Permit;
use crate::decode::decode_client_message;
use crate::game::Encoding;
use crate::link::{ToEdge, ToOwner};
use crate::socket::{CloseReason, Connection, Lender, Payload};
use crate::worker::command::{Dialect, Translator};
use brickpong_protocol::datagram::Carrier;
use brickpong_protocol::{ClientMessage, Input, Refusal, ServerMessage};
use std::sync::Arc;
use std::time::Instant;

pub(super) struct Client {
    pub(super) endpoint: Endpoint,
    pub(super) place: Place,
    /// It is in the list of those to flush.
    pub(super) is_pending: bool,
}

/// Where its messages come from, and its frames go.
#[expect(
    clippy::large_enum_variant,
    reason = "most are sockets, and a box would cost each frame a cache miss"
)]
pub(super) enum Endpoint {
    Socket {
        connection: Connection,
        lender: Lender,
        beat_at: Instant,
        /// Only if the client has asked for datagrams.
        path: Option<Box<Path>>,
    },
    /// The socket is on another node. Once it has ended, `closed` says whether the client closed it in good order.
    Stream {
        stream: Stream,
        is_behind: bool,
        closed: Option<bool>,
        /// Between the client and the node that has its socket, as that node last measured it.
        round_trip_ms: Option<u16>,
        _permit: Arc<Permit>,
    },
}

/// Where its room is.
pub(super) enum Place {
    /// The room is on this worker. The game task's key is cleared once the room has sent the client away.
    Here {
        task: Option<usize>,
        codec: Codec,
        last_input: Option<Input>,
    },
    Elsewhere(Stream),
}

pub(super) enum Codec {
    Native(Encoding),
    Foreign(Box<dyn Translator>),
}

impl Codec {
    pub(super) fn new(dialect: Dialect) -> Codec {
        match dialect {
            Dialect::Native(encoding) => Codec::Native(encoding),
            Dialect::Foreign(translator) => Codec::Foreign(translator()),
        }
    }
}

impl Client {
    /// Puts it in the list of those to flush, if it should be there.
    pub(super) fn mark(&mut self, key: usize, pending: &mut Vec<usize>) {
        if !self.is_pending && self.endpoint.needs_flush() {
            self.is_pending = true;
            pending.push(key);
        }
    }

    /// Gives the message and its game task, if it is for a room on this worker.
    pub(super) fn route(&mut self, bytes: &[u8], lanes: &mut Lanes) -> Option<(usize, ClientMessage)> {
        let decoded = match &self.place {
            Place::Here { task: None, .. } => return None,
            Place::Here { codec: Codec::Native(_), .. } => decode_client_message(bytes),
            Place::Here { codec: Codec::Foreign(translator), .. } => translator.decode(bytes),
            &Place::Elsewhere(stream) => {
                lanes.tell_owner(stream, &ToOwner::Message { stream: stream.id, bytes });
                return None;
            }
        };
        let message = decoded.map_err(|refusal| self.endpoint.warn(refusal, lanes)).ok()?;
        self.place.take(message)
    }

    /// Whether this WebSocket message is for [`Client::unpack`].
    pub(super) fn is_packet(&self, message: &[u8]) -> bool {
        matches!(&self.endpoint, Endpoint::Socket { connection, .. } if connection.is_packet(message))
    }

    /// Routes the messages that this packet completes.
    pub(super) fn unpack(
        &mut self,
        packet: &[u8],
        carrier: Carrier,
        paths: &mut Paths,
        lanes: &mut Lanes,
        now: Instant,
    ) -> impl Iterator<Item = (usize, ClientMessage)> {
        if let Some((path, connection)) = self.endpoint.path() {
            path.unpack(packet, carrier, connection, now, &mut paths.messages);
        }
        paths.messages.drain(..).filter_map(|message| match (message, &mut self.place) {
            (Unpacked::Input(input), place @ Place::Here { .. }) => place.take(ClientMessage::Input(input)),
            (Unpacked::Input(input), Place::Elsewhere(_)) => {
                self.route(&json(&ClientMessage::Input(input)), lanes)
            }
            (Unpacked::Json(bytes), _) => self.route(&bytes, lanes),
        })
    }
}

impl Place {
    /// Gives the message and its game task, unless it only repeats the last input.
    fn take(&mut self, message: ClientMessage) -> Option<(usize, ClientMessage)> {
        let Place::Here { task, last_input, .. } = self else { return None };
        if let ClientMessage::Input(input) = &message {
            if last_input.is_some_and(|last| input.repeats(&last)) {
                return None;
            }
            *last_input = Some(*input);
        }
        Some(((*task)?, message))
    }
}

impl Endpoint {
    pub(super) fn path(&mut self) -> Option<(&mut Path, &mut Connection)> {
        let Endpoint::Socket { path: Some(path), connection, .. } = self else { return None };
        Some((path, connection))
    }

    pub(super) fn is_behind(&self, lanes: &Lanes) -> bool {
        match self {
            Endpoint::Socket { connection, .. } => connection.outbox.is_behind(),
            Endpoint::Stream { stream, is_behind, .. } => *is_behind || lanes.is_behind(*stream),
        }
    }

    /// Once the connection has ended: whether the client closed it in good order.
    pub(super) fn ending(&self) -> Option<bool> {
        match self {
            Endpoint::Socket { connection, .. } => {
                connection.outbox.closed().map(|reason| reason == CloseReason::Closed { normally: true })
            }
            Endpoint::Stream { closed, .. } => *closed,
        }
    }

    pub(super) fn needs_flush(&self) -> bool {
        self.ending().is_some()
            || matches!(self, Endpoint::Socket { connection, .. } if !connection.outbox.unsent().is_empty())
            || matches!(self, Endpoint::Socket { path: Some(path), .. } if path.has_news)
    }

    /// Gives the number of bytes that the client is sent.
    pub(super) fn send(&mut self, payload: Payload, lanes: &mut Lanes) -> usize {
        match self {
            Endpoint::Socket { connection, path: Some(path), .. } => path.send(payload, connection),
            Endpoint::Socket { connection, .. } => connection.outbox.send_payload(payload),
            Endpoint::Stream { stream, closed: None, .. } => lanes.send_to_edge(*stream, payload),
            Endpoint::Stream { .. } => {}
        }
        payload.frame_bytes()
    }

    fn warn(&mut self, refusal: Refusal, lanes: &mut Lanes) {
        match self {
            Endpoint::Socket { connection, .. } => connection.outbox.warn(refusal),
            Endpoint::Stream { .. } => {
                _ = self.send(Payload::text(&json(&ServerMessage::Error(refusal))), lanes)
            }
        }
    }

    pub(super) fn close(&mut self, refusal: Option<Refusal>, lanes: &mut Lanes) {
        if let Some((path, connection)) = self.path() {
            path.move_to_socket(connection);
        }
        match self {
            Endpoint::Socket { connection, .. } => _ = connection.outbox.close(refusal),
            Endpoint::Stream { stream, closed: closed @ None, .. } => {
                let refusal = refusal.as_ref().map(json);
                lanes.tell_edge(*stream, &ToEdge::Close { stream: stream.id, refusal: refusal.as_deref() });
                *closed = Some(false);
            }
            Endpoint::Stream { .. } => {}
        }
    }
}

fn json(message: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("it is plain data")
}
