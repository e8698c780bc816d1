//! A WebSocket's state, with no IO and no clock: what it has read, its limits, its pings and its outbox.

use super::close::CloseReason;
use super::frame::Frame;
use super::heartbeat::{Beat, Heartbeat};
use super::outbox::{ErrorFrame, Outbox, too_slow};
use super::reader::{Item, Reader};
use super::tls::Session;
use crate::admission::{Address, Meter, Traffic};
use crate::metrics::DisconnectCounter;
use crate::rate_limiter::{Rate, TokenBucket};
use brickpong_protocol::datagram::is_packet;
use brickpong_protocol::{ErrorCode, Refusal};
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Control};
use tokio_tungstenite::tungstenite::{Error, Message};

/// A short frame costs the server as much as this many bytes of a long one.
const LEAST_FRAME_BYTES: usize = 128;

/// What is the same for all of a server's sockets.
pub(crate) struct SocketConfig {
    pub(crate) max_message_bytes: u32,
    pub(crate) max_message_rate: u32,
    pub(crate) traffic: Traffic,
    pub(crate) ping_timeout: Duration,
    /// How long a client that has stopped reading may still learn why it was closed.
    pub(crate) stalled_linger: Duration,
    /// Pings are laid on a grid that starts here, so that many share one wake-up.
    pub(crate) epoch: Instant,
    pub(crate) disconnects: DisconnectCounter,
}

/// Whatever ends it closes its outbox, with the reason.
pub(crate) struct Connection {
    pub(crate) outbox: Outbox,
    /// The client's `join` asked for datagrams.
    pub(crate) wants_datagrams: bool,
    pub(crate) config: Arc<SocketConfig>,
    tls: Option<Box<Session>>,
    /// TLS has ended, and the connection is lost once what came before that has been read.
    is_ending: bool,
    reader: Reader,
    heartbeat: Heartbeat,
    /// The rate limit on messages, whether they come plain or in packets.
    allowance: TokenBucket,
    /// The rate limit on packets that come on the WebSocket, once the client may send them.
    packet_allowance: Option<TokenBucket>,
    meter: Meter,
}

impl Connection {
    /// `early` is the plaintext that was read along with the handshake.
    pub(super) fn new(
        config: Arc<SocketConfig>,
        address: Address,
        tls: Option<Box<Session>>,
        early: Vec<u8>,
        error_frame: ErrorFrame,
        now: Instant,
    ) -> Connection {
        Connection {
            outbox: Outbox::new(error_frame),
            tls,
            is_ending: false,
            reader: Reader::new(config.max_message_bytes as usize, early),
            wants_datagrams: false,
            heartbeat: Heartbeat::new(config.epoch, config.ping_timeout, now),
            allowance: TokenBucket::full(now),
            packet_allowance: None,
            meter: Meter::new(address),
            config,
        }
    }

    /// Gives the plaintext of received bytes, for [`Connection::next`]. With TLS it is in `buffer`.
    pub(crate) fn open<'a>(&mut self, received: &'a [u8], buffer: &'a mut Vec<u8>, now: Instant) -> &'a [u8] {
        let Some(tls) = &mut self.tls else { return received };
        buffer.clear();
        self.is_ending |= tls.open(received, buffer).is_err();
        // Records may be nearly all padding, which no frame would count.
        self.count_bytes(received.len().saturating_sub(buffer.len()), now);
        buffer
    }

    /// Call it before each write of [`Outbox::unsent`].
    pub(crate) fn seal(&mut self) {
        if let Some(tls) = &mut self.tls {
            self.outbox.seal(tls);
        }
    }

    /// Keeps received bytes for a later [`Connection::next`].
    pub(super) fn hold(&mut self, received: &[u8], now: Instant) {
        let mut buffer = Vec::new();
        let plaintext = self.open(received, &mut buffer, now);
        self.reader.hold(plaintext);
    }

    /// Reads on in `input`, and puts the next text or binary message in `message`. False if there is none.
    pub(crate) fn next(&mut self, input: &mut &[u8], message: &mut Vec<u8>, now: Instant) -> bool {
        while self.outbox.closed().is_none()
            && let Some(item) = self.reader.next(input, message)
        {
            let data = if matches!(item, Item::Data) { &message[..] } else { &[] };
            match item {
                Item::Fault(error) => self.fail(&error),
                _ if !self.count_frame(data, now) => {}
                Item::Fragment => {}
                Item::Data => {
                    self.heartbeat.message(now);
                    return true;
                }
                Item::Pong => self.heartbeat.pong(now),
                Item::Other(control) => self.answer(control),
            }
        }
        if self.is_ending {
            self.lose();
        }
        false
    }

    /// Takes the result of writing [`Outbox::unsent`]. No room at all is `Ok(0)`.
    pub(crate) fn wrote(&mut self, result: io::Result<usize>, now: Instant) {
        let written = *result.as_ref().unwrap_or(&0);
        self.outbox.wrote(result);
        self.count_bytes(written, now);
    }

    /// The stream has ended or failed.
    pub(crate) fn lose(&mut self) {
        self.outbox.close_as(CloseReason::Lost, None);
    }

    fn answer(&mut self, control: Message) {
        match control {
            Message::Ping(payload) => self.outbox.send(Frame::control(Control::Pong, &payload).bytes()),
            Message::Close(frame) => {
                // The answer echoes the code. The library has made it 1002, if it was one that may not be sent.
                let code = frame.map_or(CloseCode::Normal, |frame| frame.code);
                let reason = CloseReason::Closed { normally: code == CloseCode::Normal };
                self.outbox.close_with_code(code.into(), reason, None);
            }
            _ => {}
        }
    }

    /// Ends the connection with the close code that RFC 6455 gives for this fault.
    fn fail(&mut self, error: &Error) {
        let code = match error {
            Error::Capacity(_) => {
                let cause = format!("A message may be {} bytes at most.", self.config.max_message_bytes);
                self.outbox.close(Some(Refusal::new(ErrorCode::MessageTooLarge, cause)));
                return;
            }
            Error::Utf8(_) => CloseCode::Invalid,
            _ => CloseCode::Protocol,
        };
        let refusal =
            Refusal::new(ErrorCode::BadMessage, format!("That is not a valid WebSocket frame: {error}."));
        self.outbox.close_with_code(code.into(), CloseReason::Refused(refusal.code), Some(refusal));
    }

    /// Returns whether it is within the limits. A fragment counts as a message, as empty ones could go on for ever.
    fn count_frame(&mut self, data: &[u8], now: Instant) -> bool {
        self.count_in_rate(self.is_packet(data), now);
        self.count_bytes(data.len().max(LEAST_FRAME_BYTES), now);
        self.outbox.closed().is_none()
    }

    /// Counts a message that came in a packet. Returns whether it is within the rate limit.
    pub(crate) fn count_message(&mut self, now: Instant) -> bool {
        self.count_in_rate(false, now);
        self.outbox.closed().is_none()
    }

    fn count_in_rate(&mut self, is_packet: bool, now: Instant) {
        let rate = self.config.max_message_rate;
        let allowance = self.packet_allowance.as_mut().filter(|_| is_packet).unwrap_or(&mut self.allowance);
        if !allowance.take(Rate::per_second(rate, 3), now) {
            let cause = format!("A client may send {rate} messages a second at most.");
            self.outbox.close(Some(Refusal::new(ErrorCode::RateLimited, cause)));
        }
    }

    /// From now on the client may send packets as well as JSON.
    pub(crate) fn expect_packets(&mut self, now: Instant) {
        self.packet_allowance = Some(TokenBucket::full(now));
    }

    pub(crate) fn is_packet(&self, message: &[u8]) -> bool {
        is_packet(message) && self.packet_allowance.is_some()
    }

    /// Counts bytes against the traffic of the client's address, and closes the connection if that is past its limit.
    pub(crate) fn count_bytes(&mut self, bytes: usize, now: Instant) {
        if let Err(refusal) = self.meter.count(bytes, &self.config.traffic, now) {
            self.outbox.close(Some(refusal));
        }
    }

    pub(crate) fn address(&self) -> Address {
        self.meter.address
    }

    /// The round trip of the newest ping that was answered.
    pub(crate) fn round_trip_ms(&self) -> Option<u16> {
        self.heartbeat.round_trip_ms
    }

    /// Gives the newest round trip, if a pong has come since the last call.
    pub(crate) fn take_pong(&mut self) -> Option<u16> {
        self.heartbeat.untold_round_trip_ms.take()
    }

    /// Pings now, unless a ping is under way.
    pub(crate) fn probe(&mut self, now: Instant) {
        if self.heartbeat.probe(now) {
            self.outbox.send(Frame::control(Control::Ping, &[]).bytes());
        }
    }

    /// When to call [`Connection::beat`]. It only ever gets later.
    pub(crate) fn next_beat(&self) -> Instant {
        self.heartbeat.deadline()
    }

    /// Pings, or gives the connection up, if it is time to.
    pub(crate) fn beat(&mut self, now: Instant) {
        let refusal = match self.heartbeat.beat(now) {
            Beat::NotDue => return,
            Beat::Ping => return self.outbox.send(Frame::control(Control::Ping, &[]).bytes()),
            Beat::NotReading => too_slow(),
            Beat::Silent if self.outbox.is_behind() => too_slow(),
            Beat::Silent => Refusal::new(ErrorCode::TimedOut, "Pings have gone unanswered."),
        };
        self.outbox.close(Some(refusal));
    }
}
