//! Reading a WebSocket, and closing it.

use super::close::CloseReason;
use super::frame::Frame;
use super::heartbeat::{Beat, Heartbeat};
use super::outbox::{ErrorFrame, Outbox, too_slow};
use super::stream::SplitStream;
use crate::metrics::DisconnectCounter;
use crate::rate_limiter::{Rate, TokenBucket};
use brickpong_protocol::{ErrorCode, Refusal};
use futures_util::{FutureExt, StreamExt};
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Control};
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Bytes, Error, Message};

/// The library's default is 128 KiB, zeroed on every read. A longer message still arrives, in several reads.
const READ_BUFFER_BYTES: usize = 256;
/// Time for a client to read the close frame and hang up.
const LINGER: Duration = Duration::from_secs(2);

/// What is the same for all of a server's sockets.
pub(crate) struct SocketConfig {
    pub(crate) max_message_bytes: u32,
    pub(crate) max_message_rate: u32,
    pub(crate) ping_timeout: Duration,
    /// How long a client that has stopped reading may still learn why it was closed.
    pub(crate) stalled_linger: Duration,
    /// Pings are laid on a grid that starts here, so that many share one wake-up.
    pub(crate) epoch: Instant,
    pub(crate) disconnects: DisconnectCounter,
}

/// The reading side of a WebSocket. Call [`Socket::next`] until it fails, and then [`Socket::finish`].
pub(crate) struct Socket {
    pub(crate) outbox: Arc<Outbox>,
    config: Arc<SocketConfig>,
    reader: WebSocketStream<SplitStream>,
    heartbeat: Heartbeat,
    timer: Pin<Box<Sleep>>,
    allowance: TokenBucket,
}

impl Socket {
    /// `early` is what was read from the stream along with the handshake.
    pub(crate) async fn new(
        config: Arc<SocketConfig>,
        stream: TcpStream,
        early: Vec<u8>,
        error_frame: ErrorFrame,
    ) -> Socket {
        let (now, (read, write)) = (Instant::now(), stream.into_split());
        let reading = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(config.max_message_bytes as usize))
            .max_frame_size(Some(config.max_message_bytes as usize));
        let outbox = Arc::new(Outbox::new(write, error_frame));
        let stream = SplitStream { read, outbox: outbox.clone(), uncounted_bytes: 0 };
        let heartbeat = Heartbeat::new(config.epoch, config.ping_timeout, now);
        Socket {
            reader: WebSocketStream::from_partially_read(stream, early, Role::Server, Some(reading)).await,
            timer: Box::pin(sleep_until(heartbeat.deadline().into())),
            allowance: TokenBucket::full(now),
            config,
            outbox,
            heartbeat,
        }
    }

    /// The next text or binary message. Meanwhile it pings, and writes what a room could not. Cancel-safe.
    pub(crate) fn next(&mut self) -> impl Future<Output = Result<Bytes, CloseReason>> {
        poll_fn(|cx| self.poll_next(cx))
    }

    fn poll_next(&mut self, cx: &mut Context) -> Poll<Result<Bytes, CloseReason>> {
        loop {
            match self.outbox.poll_closed(cx) {
                // A write may fail while the client's `leave` or close frame is still unread.
                Poll::Pending | Poll::Ready(CloseReason::Lost) => {}
                Poll::Ready(reason) => return Poll::Ready(Err(reason)),
            }
            if let Poll::Ready(message) = self.reader.poll_next_unpin(cx) {
                if let Some(taken) = self.take(message).transpose() {
                    return Poll::Ready(taken);
                }
                continue;
            }
            self.count_fragments()?;
            ready!(self.timer.poll_unpin(cx));
            self.beat()?;
        }
    }

    fn take(&mut self, message: Option<Result<Message, Error>>) -> Result<Option<Bytes>, CloseReason> {
        let message = message.ok_or(CloseReason::Lost)?.map_err(|error| self.fail(&error))?;
        let now = Instant::now();
        self.count_fragments()?;
        self.reader.get_mut().uncounted_bytes = 0;
        self.count_message(now)?;
        match message {
            Message::Text(_) | Message::Binary(_) => {
                self.heartbeat.message(now);
                return Ok(Some(message.into_data()));
            }
            Message::Close(frame) => {
                // The answer echoes the code. The library has made it 1002, if it was one that may not be sent.
                let code = frame.map_or(CloseCode::Normal, |frame| frame.code);
                let reason = CloseReason::Closed { normally: code == CloseCode::Normal };
                self.outbox.close_with_code(code.into(), reason, None);
                return Err(reason);
            }
            Message::Pong(_) => self.heartbeat.pong(now),
            Message::Ping(_) | Message::Frame(_) => {}
        }
        Ok(None)
    }

    /// Ends the connection with the close code that RFC 6455 gives for this fault.
    fn fail(&self, error: &Error) -> CloseReason {
        let code = match error {
            Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => {
                return CloseReason::Lost;
            }
            Error::Capacity(_) => {
                let cause = format!("A message may be {} bytes at most.", self.config.max_message_bytes);
                return self.refuse(Refusal::new(ErrorCode::MessageTooLarge, cause));
            }
            Error::Utf8(_) => CloseCode::Invalid,
            _ => CloseCode::Protocol,
        };
        let refusal =
            Refusal::new(ErrorCode::BadMessage, format!("That is not a valid WebSocket frame: {error}."));
        let reason = CloseReason::Refused(refusal.code);
        self.outbox.close_with_code(code.into(), reason, Some(refusal));
        reason
    }

    fn count_message(&mut self, now: Instant) -> Result<(), CloseReason> {
        let rate = self.config.max_message_rate;
        if self.allowance.take(Rate::per_second(rate, 3), now) {
            return Ok(());
        }
        let cause = format!("A client may send {rate} messages a second at most.");
        Err(self.refuse(Refusal::new(ErrorCode::RateLimited, cause)))
    }

    /// Empty fragments can go on for ever without making a message, so each message's worth of them counts as one.
    fn count_fragments(&mut self) -> Result<(), CloseReason> {
        let worth = self.config.max_message_bytes as usize + 2 * READ_BUFFER_BYTES;
        while let Some(rest) = self.reader.get_ref().uncounted_bytes.checked_sub(worth) {
            self.reader.get_mut().uncounted_bytes = rest;
            self.count_message(Instant::now())?;
        }
        Ok(())
    }

    fn beat(&mut self) -> Result<(), CloseReason> {
        match self.heartbeat.beat(Instant::now()) {
            Beat::NotDue => {}
            Beat::Ping => self.outbox.send(Frame::control(Control::Ping, &[]).bytes()),
            Beat::NotReading => return Err(self.refuse(too_slow())),
            Beat::Silent if self.outbox.is_behind() => {
                return Err(self.refuse(too_slow()));
            }
            Beat::Silent => {
                return Err(self.refuse(Refusal::new(ErrorCode::TimedOut, "Pings have gone unanswered.")));
            }
        }
        self.timer.as_mut().reset(self.heartbeat.deadline().into());
        Ok(())
    }

    /// Ends the connection with this fatal error.
    pub(crate) fn refuse(&self, refusal: Refusal) -> CloseReason {
        let reason = CloseReason::Refused(refusal.code);
        self.outbox.close(Some(refusal));
        reason
    }

    /// Sends what is left, and waits for the client to hang up. Closing with input unread would reset the connection, and could lose them.
    pub(crate) async fn finish(&mut self, reason: CloseReason) {
        self.outbox.close_as(reason, None);
        self.config.disconnects.count(reason.label());
        // One that has stopped reading is told why, if it reads again while its seat is still held.
        let has_stalled = matches!(reason, CloseReason::Refused(ErrorCode::TooSlow | ErrorCode::TimedOut));
        let linger = if has_stalled { self.config.stalled_linger.max(LINGER) } else { LINGER };
        let closing = async {
            poll_fn(|cx| self.outbox.poll_finish(cx)).await;
            let mut unread = vec![0; 1024];
            while let Ok(1..) = self.reader.get_mut().read.read(&mut unread).await {}
        };
        _ = timeout(linger, Box::pin(closing)).await;
    }
}
