//! One socket's second path, for a client that has asked for datagrams: its offer, its session and its two streams.

use crate::datagrams::{Holder, Offers, Session, Ticket};
use crate::socket::{Connection, Payload};
use brickpong_protocol::datagram::{BadPacket, Carrier, Channel, Record, decode_input};
use brickpong_protocol::{ErrorCode, Input, Refusal, ServerMessage};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long QUIC's timers and acknowledgements wait for a batch to ride on. It is over the usual 33 ms between two.
pub(super) const PATIENCE: Duration = Duration::from_millis(45);

#[derive(Default)]
pub(super) struct Path {
    /// Made when the first session opens. It outlasts sessions, so that nothing is lost between them.
    channel: Option<Channel>,
    access: Access,
    /// The client's first packet has come on the socket, so none of its plain inputs is still on the way.
    has_client_begun: bool,
    /// Messages were added since the last [`Path::flush`].
    pub(super) has_news: bool,
}

#[derive(Default)]
enum Access {
    #[default]
    None,
    Offered(Ticket),
    Open(Box<Session>),
}

/// A message that came in a packet.
pub(super) enum Unpacked {
    Input(Input),
    Json(Vec<u8>),
}

/// What a worker keeps for all its paths.
#[derive(Default)]
pub(super) struct Paths {
    /// Set once the UDP port is open.
    pub(super) offers: Option<Arc<Offers>>,
    /// When each path is due, under its client's key. Kept apart, so that a tick touches no path that is not due.
    pub(super) deadlines: Vec<Option<Instant>>,
    pub(super) buffers: Buffers,
    /// The messages of the packet that is being read.
    pub(super) messages: Vec<Unpacked>,
}

/// Scratch buffers, which are reused for each client.
#[derive(Default)]
pub(super) struct Buffers {
    packet: Vec<u8>,
    udp: Vec<u8>,
}

impl Paths {
    pub(super) fn deadline(&mut self, key: usize) -> &mut Option<Instant> {
        self.deadlines.resize(self.deadlines.len().max(key + 1), None);
        &mut self.deadlines[key]
    }
}

impl Path {
    /// Makes an offer, unless the client has one or a session.
    pub(super) fn offer(&mut self, offers: &Arc<Offers>, holder: Holder, connection: &mut Connection) {
        if let Access::None = self.access {
            let (offer, ticket) = offers.make(holder, connection.address());
            self.access = Access::Offered(ticket);
            self.tell(&ServerMessage::Datagrams(Box::new(offer)), connection);
        }
    }

    /// Drops the session if the offer was made to an earlier client that had this one's key.
    pub(super) fn open(
        &mut self,
        session: Box<Session>,
        ticket: [u8; 32],
        connection: &mut Connection,
        now: Instant,
    ) {
        if matches!(&self.access, Access::Offered(own) if own.id == ticket) {
            self.access = Access::Open(session);
            if self.channel.is_none() {
                self.tell(&ServerMessage::Packets, connection);
                connection.expect_packets(now);
                self.channel = Some(Channel::new(connection.config.max_message_bytes as usize));
            }
        }
    }

    pub(super) fn session(&mut self) -> Option<&mut Session> {
        if let Access::Open(session) = &mut self.access { Some(session) } else { None }
    }

    fn tell(&mut self, message: &ServerMessage, connection: &mut Connection) {
        self.send(Payload::text(&serde_json::to_vec(message).expect("it is plain data")), connection);
    }

    /// Only batches and pongs are left to datagrams. Any other message takes the socket at once, behind all that
    /// waits, so the last batch is never later than `game_over`.
    pub(super) fn send(&mut self, payload: Payload, connection: &mut Connection) {
        let Some(channel) = &mut self.channel else { return connection.outbox.send_payload(payload) };
        channel.push(payload.is_binary, &[payload.body, payload.tail]);
        self.has_news = true;
        if !payload.is_binary && !payload.body.starts_with(br#"{"type":"pong""#) {
            self.move_to_socket(connection);
        }
    }

    /// Puts all that waits on the socket.
    pub(super) fn move_to_socket(&mut self, connection: &mut Connection) {
        if let Some(channel) = &mut self.channel {
            write_to_socket(channel, &mut Vec::new(), connection);
        }
    }

    /// Sends what is due on either carrier, and drops a session that has ended. Gives when to call it again.
    pub(super) fn flush(
        &mut self,
        connection: &mut Connection,
        buffers: &mut Buffers,
        now: Instant,
    ) -> Option<Instant> {
        let (has_news, channel) = (std::mem::take(&mut self.has_news), self.channel.as_mut()?);
        if channel.needs_socket(now) {
            write_to_socket(channel, &mut buffers.packet, connection);
        }
        let Access::Open(session) = &mut self.access else { return channel.deadline() };
        if has_news || channel.owes_ack() {
            channel.write_datagrams(&mut buffers.packet, |packet| session.send(packet));
        }
        connection.count_bytes(session.drive(&mut buffers.udp, now), now);
        let quic_deadline = session.deadline().map(|deadline| deadline.max(now + PATIENCE));
        if session.has_ended() {
            self.access = Access::None;
        }
        [channel.deadline(), quic_deadline].into_iter().flatten().min()
    }

    /// Adds the messages that this packet completes. A bad one closes the connection.
    pub(super) fn unpack(
        &mut self,
        packet: &[u8],
        carrier: Carrier,
        connection: &mut Connection,
        now: Instant,
        messages: &mut Vec<Unpacked>,
    ) {
        self.has_client_begun |= carrier == Carrier::Socket;
        let most_bytes = connection.config.max_message_bytes;
        let read = match &mut self.channel {
            _ if connection.outbox.closed().is_some() => Ok(()),
            // A ping measures the way here, which a repeat would make seem longer. So it may come outside the stream.
            _ if packet.starts_with(br#"{"type":"ping""#) && packet.len() <= most_bytes as usize => {
                messages.push(Unpacked::Json(packet.to_vec()));
                Ok(())
            }
            Some(channel) if self.has_client_begun => read_records(channel, packet, carrier, now, messages),
            _ => Ok(()),
        };
        if let Err(bad) = read {
            let code = match bad {
                BadPacket::TooLarge(_) => ErrorCode::MessageTooLarge,
                BadPacket::Malformed(_) => ErrorCode::BadMessage,
            };
            connection.outbox.close(Some(Refusal::new(code, format!("That packet cannot be read: {bad}."))));
        }
        messages.retain(|_| connection.count_message(now));
    }
}

fn read_records(
    channel: &mut Channel,
    packet: &[u8],
    carrier: Carrier,
    now: Instant,
    messages: &mut Vec<Unpacked>,
) -> Result<(), BadPacket> {
    channel.receive(packet, carrier, now)?;
    while let Some(record) = channel.next_record()? {
        messages.push(match record {
            Record::Binary(bytes) => Unpacked::Input(decode_input(bytes)?),
            Record::Text(bytes) => Unpacked::Json(bytes.to_vec()),
        });
    }
    Ok(())
}

fn write_to_socket(channel: &mut Channel, packet: &mut Vec<u8>, connection: &mut Connection) {
    channel.write_to_socket(packet, |body| {
        connection.outbox.send_payload(Payload { is_binary: true, body, tail: &[] })
    });
}
