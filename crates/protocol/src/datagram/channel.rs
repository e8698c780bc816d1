//! One side's state: the stream of bytes that it sends, and the one that it receives.
//!
//! A packet holds a piece of one stream and acknowledges the other. Datagrams always start at the first byte that is
//! not acknowledged, so a receiver keeps nothing that comes out of order: it will come again. While datagrams are
//! not proven to work, the same packets go on the WebSocket too, so moving between the two loses nothing.

use crate::binary::{DecodeError, Reader, Writer};
use std::time::{Duration, Instant};

/// With its head a packet is under 1,000 bytes, which fits a datagram in every browser.
const PIECE_BYTES: usize = 980;
/// The most that is repeated. More than this is left to the WebSocket.
const WINDOW_BYTES: usize = 4 * PIECE_BYTES;
/// Four batches at the usual rate. A false alarm costs only some bytes on the WebSocket.
const PROOF_LASTS: Duration = Duration::from_millis(150);
/// The flag that says that a datagram has come since the last ones were sent.
const HEARD: u8 = 1;
/// The first byte of JSON is never this low.
const FLAGS_END: u8 = 8;
/// The longest head of a record.
const HEAD_BYTES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    /// Delivers everything, in order.
    Socket,
    /// May lose, repeat and reorder.
    Datagram,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPacket {
    #[error("{0}")]
    Malformed(&'static str),
    #[error("a message is over the limit of {0} bytes")]
    TooLarge(usize),
}

impl From<DecodeError> for BadPacket {
    fn from(DecodeError(cause): DecodeError) -> BadPacket {
        BadPacket::Malformed(cause)
    }
}

/// One message of a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record<'a> {
    Text(&'a [u8]),
    Binary(&'a [u8]),
}

/// Tells a packet from a JSON message.
pub fn is_packet(message: &[u8]) -> bool {
    message.first().is_some_and(|&flags| flags < FLAGS_END)
}

/// Gives each record to the other side once and in order, over whichever carrier is first.
pub struct Channel {
    /// The bytes that datagrams repeat. They begin at `start` in this side's stream.
    waiting: Vec<u8>,
    start: u64,
    /// The socket has carried whatever the other side lacks of the bytes before this.
    on_socket: u64,
    /// How many bytes of the other side's stream have come.
    received: u64,
    /// The last of those. The first `read` of them have been given out as records.
    unread: Vec<u8>,
    read: usize,
    max_record_bytes: usize,
    has_heard: bool,
    owes_ack: bool,
    proven_until: Option<Instant>,
}

impl Channel {
    /// The other side's records may have this many bytes each.
    pub fn new(max_record_bytes: usize) -> Channel {
        Channel {
            waiting: Vec::new(),
            start: 0,
            on_socket: 0,
            received: 0,
            unread: Vec::new(),
            read: 0,
            max_record_bytes,
            has_heard: false,
            owes_ack: false,
            proven_until: None,
        }
    }

    /// Adds one record, made of these parts.
    pub fn push(&mut self, is_binary: bool, parts: &[&[u8]]) {
        let length: usize = parts.iter().map(|part| part.len()).sum();
        Writer(&mut self.waiting).unsigned(length as u64 * 2 + u64::from(is_binary));
        parts.iter().for_each(|part| self.waiting.extend_from_slice(part));
    }

    /// Take [`next_record`](Self::next_record) afterwards, until there is none.
    pub fn receive(&mut self, packet: &[u8], carrier: Carrier, now: Instant) -> Result<(), BadPacket> {
        let mut packet = Reader(packet);
        let (flags, ack, offset): (u8, u64, u64) = (packet.byte()?, packet.unsigned()?, packet.unsigned()?);
        if flags >= FLAGS_END {
            return Err(BadPacket::Malformed("its first byte is over 7"));
        }
        if ack > self.end() {
            return Err(BadPacket::Malformed("it acknowledges bytes that were never sent"));
        }
        if carrier == Carrier::Socket && offset > self.received {
            return Err(BadPacket::Malformed("it leaves a gap in the stream"));
        }
        self.forget(ack);
        let known = self.received.checked_sub(offset).and_then(|known| usize::try_from(known).ok());
        if let Some(new) = known.and_then(|known| packet.0.get(known..)) {
            self.unread.drain(..std::mem::take(&mut self.read));
            self.unread.extend_from_slice(new);
            self.received += new.len() as u64;
        }
        if carrier == Carrier::Datagram {
            self.has_heard = true;
            self.owes_ack |= !packet.is_empty();
            if flags & HEARD != 0 {
                self.proven_until = Some(now + PROOF_LASTS);
            }
        }
        Ok(())
    }

    /// `None` until the rest of the next one has come.
    pub fn next_record(&mut self) -> Result<Option<Record<'_>>, BadPacket> {
        let mut unread = Reader(&self.unread[self.read..]);
        if unread.0.len() < HEAD_BYTES && unread.0.iter().all(|&byte| byte >= 0x80) {
            return Ok(None);
        }
        let head: u64 = unread.unsigned()?;
        if head / 2 > self.max_record_bytes as u64 {
            return Err(BadPacket::TooLarge(self.max_record_bytes));
        }
        let Some(bytes) = unread.0.split_off(..(head / 2) as usize) else { return Ok(None) };
        self.read = self.unread.len() - unread.0.len();
        Ok(Some(if head % 2 == 1 { Record::Binary(bytes) } else { Record::Text(bytes) }))
    }

    /// Whether datagrams have lately gone both ways.
    pub fn is_proven(&self, now: Instant) -> bool {
        self.proven_until.is_some_and(|until| now < until)
    }

    /// Whether datagrams would carry any bytes.
    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Whether a datagram has brought bytes since the last ones were sent.
    pub fn owes_ack(&self) -> bool {
        self.owes_ack
    }

    /// Whether it is time to call [`write_to_socket`](Self::write_to_socket).
    pub fn needs_socket(&self, now: Instant) -> bool {
        self.waiting.len() > WINDOW_BYTES || (self.relies_on_datagrams() && !self.is_proven(now))
    }

    /// When [`needs_socket`](Self::needs_socket) will be true if nothing comes.
    pub fn deadline(&self) -> Option<Instant> {
        self.proven_until.filter(|_| self.relies_on_datagrams())
    }

    /// Gives `send` the packets with all that the socket has not carried. Each is made in `packet`.
    pub fn write_to_socket(&mut self, packet: &mut Vec<u8>, send: impl FnMut(&[u8])) {
        if self.relies_on_datagrams() {
            self.write(0, self.start.max(self.on_socket), packet, send);
        }
        self.on_socket = self.end();
        if self.waiting.len() > WINDOW_BYTES {
            self.forget(self.on_socket);
            self.waiting.shrink_to(WINDOW_BYTES);
        }
    }

    /// Gives `send` the packets with all that waits, or one empty packet. Each is made in `packet`.
    ///
    /// See to the socket first, which holds these to four.
    pub fn write_datagrams(&mut self, packet: &mut Vec<u8>, send: impl FnMut(&[u8])) {
        self.write(HEARD * u8::from(self.has_heard), self.start, packet, send);
        (self.has_heard, self.owes_ack) = (false, false);
    }

    fn write(&self, flags: u8, mut offset: u64, packet: &mut Vec<u8>, mut send: impl FnMut(&[u8])) {
        loop {
            let rest = &self.waiting[(offset - self.start) as usize..];
            let piece = &rest[..rest.len().min(PIECE_BYTES)];
            packet.clear();
            let mut head = Writer(packet);
            head.byte(flags);
            head.unsigned(self.received);
            head.unsigned(offset);
            packet.extend_from_slice(piece);
            send(packet);
            offset += piece.len() as u64;
            if offset == self.end() {
                return;
            }
        }
    }

    fn relies_on_datagrams(&self) -> bool {
        self.start.max(self.on_socket) < self.end()
    }

    fn forget(&mut self, before: u64) {
        self.waiting.drain(..before.saturating_sub(self.start) as usize);
        self.start = self.start.max(before);
    }

    fn end(&self) -> u64 {
        self.start + self.waiting.len() as u64
    }
}
