//! Gets a room's messages to its clients, and decides who needs a keyframe. A message's bytes are made once for each
//! form that its clients ask for.

use crate::room::ConnectionId;
use crate::socket::Payload;
use brickpong_driver::Match;
use brickpong_protocol::{Batch, Format, Join, Refusal, Seat, ServerMessage, binary};
use std::time::Instant;

pub(super) struct Broadcaster {
    recipients: Vec<Recipient>,
    keyframe_every: u32,
    /// Always a batch. It is filled again on each broadcast.
    message: ServerMessage,
    pub(super) traffic: Traffic,
}

#[derive(Default)]
pub(crate) struct Traffic {
    pub(crate) bytes: u64,
    pub(crate) skipped_batches: u64,
    pub(crate) inputs: u64,
    pub(crate) late_inputs: u64,
}

struct Recipient {
    id: ConnectionId,
    /// What it should be sent next.
    needs: Need,
    /// It sits this broadcast out, or has had its turn in it.
    is_done: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Welcome,
    Updates,
    Keyframe,
    /// A keyframe that says that batches were skipped.
    Resumption,
}

impl Broadcaster {
    pub(super) fn new(keyframe_every: u32) -> Broadcaster {
        Broadcaster {
            recipients: Vec::with_capacity(4),
            keyframe_every,
            message: ServerMessage::Batch(Box::default()),
            traffic: Traffic::default(),
        }
    }

    pub(super) fn add(&mut self, id: ConnectionId) {
        self.recipients.push(Recipient { id, needs: Need::Welcome, is_done: false });
    }

    /// Returns whether it was there.
    pub(super) fn remove(&mut self, id: ConnectionId) -> bool {
        self.recipients.extract_if(.., |recipient| recipient.id == id).count() > 0
    }

    pub(super) fn dismiss_all(&mut self, reason: &Refusal, out: &mut impl Transport) {
        for recipient in self.recipients.drain(..) {
            out.close(recipient.id, Some(reason.clone()));
        }
    }

    pub(super) fn dismiss(&mut self, id: ConnectionId, reason: Option<Refusal>, out: &mut impl Transport) {
        if self.remove(id) {
            out.close(id, reason);
        }
    }

    /// Sends one batch to everyone who is not behind.
    pub(super) fn broadcast(&mut self, play: &mut Match, out: &mut impl Transport) {
        for recipient in &mut self.recipients {
            recipient.is_done = out.is_behind(recipient.id);
            if recipient.is_done {
                recipient.needs = Need::Resumption;
                self.traffic.skipped_batches += 1;
            }
        }
        let someone_needs_keyframe =
            self.recipients.iter().any(|recipient| !recipient.is_done && recipient.needs != Need::Updates);
        if play.take_batch(self.keyframe_every, someone_needs_keyframe, self.batch()) {
            self.want_keyframes();
        }
        self.send_batch(out);
    }

    pub(super) fn send_last(&mut self, batch: Box<Batch>, out: &mut impl Transport) {
        self.message = ServerMessage::Batch(batch);
        self.recipients.iter_mut().for_each(|recipient| recipient.is_done = false);
        self.want_keyframes();
        self.send_batch(out);
    }

    fn want_keyframes(&mut self) {
        for recipient in self.recipients.iter_mut().filter(|recipient| recipient.needs == Need::Updates) {
            recipient.needs = Need::Keyframe;
        }
    }

    fn send_batch(&mut self, out: &mut impl Transport) {
        if self.batch().grid.is_some() {
            self.batch().skipped = true;
            self.send_batch_to(Need::Resumption, out);
            self.batch().skipped = false;
            self.send_batch_to(Need::Keyframe, out);
            self.batch().set_keyframe(None);
        }
        self.send_batch_to(Need::Updates, out);
    }

    fn send_batch_to(&mut self, need: Need, out: &mut impl Transport) {
        let waiting =
            self.recipients.iter_mut().filter(|recipient| !recipient.is_done && recipient.needs == need);
        let served = waiting.map(|recipient| {
            (recipient.needs, recipient.is_done) = (Need::Updates, true);
            recipient.id
        });
        self.traffic.bytes += out.send(&self.message, served) as u64;
    }

    /// Sends a message that is not a batch to everyone who has been welcomed.
    pub(super) fn announce(&mut self, message: &ServerMessage, out: &mut impl Transport) {
        let welcomed = self.recipients.iter().filter(|recipient| recipient.needs != Need::Welcome);
        self.traffic.bytes += out.send(message, welcomed.map(|recipient| recipient.id)) as u64;
    }

    /// Sends a message that is not a batch to the connections that `to` picks.
    pub(super) fn send(
        &mut self,
        message: &ServerMessage,
        to: impl Fn(ConnectionId) -> bool,
        out: &mut impl Transport,
    ) {
        let picked = self.recipients.iter_mut().filter(|recipient| to(recipient.id)).map(|recipient| {
            // A `welcome` resets the client's view.
            if matches!(message, ServerMessage::Welcome(_)) {
                recipient.needs = Need::Keyframe;
            }
            recipient.id
        });
        self.traffic.bytes += out.send(message, picked) as u64;
    }

    fn batch(&mut self) -> &mut Batch {
        let ServerMessage::Batch(batch) = &mut self.message else { unreachable!("it is always a batch") };
        batch
    }
}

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

/// What one client has asked for.
#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    format: Format,
    is_compact: bool,
    /// As its newest `welcome` said.
    seat: Option<Seat>,
}

impl Encoding {
    pub(crate) fn of(join: &Join) -> Encoding {
        Encoding { format: join.format, is_compact: join.compact, seat: None }
    }
}

/// Its buffers serve one message after another.
#[derive(Default)]
pub(crate) struct Encoder {
    json: Vec<u8>,
    binary: Vec<u8>,
    compact: Vec<u8>,
    tail: Vec<u8>,
}

/// One message on its way to several clients.
pub(crate) struct Outgoing<'a> {
    message: &'a ServerMessage,
    buffers: &'a mut Encoder,
}

impl Encoder {
    pub(crate) fn begin<'a>(&'a mut self, message: &'a ServerMessage) -> Outgoing<'a> {
        [&mut self.json, &mut self.binary, &mut self.compact].into_iter().for_each(Vec::clear);
        Outgoing { message, buffers: self }
    }
}

impl Outgoing<'_> {
    pub(crate) fn payload(&mut self, client: &mut Encoding) -> Payload<'_> {
        let Encoder { json, binary, compact, tail } = self.buffers;
        if let ServerMessage::Welcome(welcome) = self.message {
            client.seat = welcome.seat;
        }
        tail.clear();
        let (is_binary, body) = match (self.message, *client) {
            (
                ServerMessage::Batch(batch),
                Encoding { format: Format::Binary, is_compact: true, seat: Some(seat) },
            ) => {
                binary::encode_ack(batch, seat, tail);
                (true, once(compact, |out| binary::encode_compact(batch, out)))
            }
            (ServerMessage::Batch(batch), Encoding { format: Format::Binary, .. }) => {
                (true, once(binary, |out| binary::encode(batch, out)))
            }
            (message, _) => {
                (false, once(json, |out| serde_json::to_writer(out, message).expect("it is plain data")))
            }
        };
        Payload { is_binary, body, tail }
    }
}

fn once(buffer: &mut Vec<u8>, fill: impl FnOnce(&mut Vec<u8>)) -> &[u8] {
    if buffer.is_empty() {
        fill(buffer);
    }
    buffer
}
