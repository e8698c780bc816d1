//! A message's bytes, made once for each form that its clients ask for.

use crate::socket::Payload;
use brickpong_protocol::{Format, Join, Seat, ServerMessage, binary};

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
