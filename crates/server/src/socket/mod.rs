//! One WebSocket, with the limits that hold whatever is spoken on it.

mod frame;
mod heartbeat;
mod outbox;
mod upgrade;

pub(crate) use frame::Frame;
pub(crate) use outbox::Outbox;
pub(crate) use upgrade::Upgrade;

use crate::Shared;
use crate::gate::{Address, Bucket, Permit, Rate};
use brickpong_protocol::{ErrorCode, Refusal};
use futures_util::{FutureExt, StreamExt};
use heartbeat::{Beat, Heartbeat};
use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};

use tokio::net::tcp::OwnedReadHalf;
use tokio::time::{Sleep, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Control};
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Bytes, Error, Message};

/// The library's default is 128 KiB, zeroed on every read. A longer message still arrives, in several reads.
const READ_BUFFER_BYTES: usize = 256;
/// Time for a client to take the last words and hang up.
const LINGER: Duration = Duration::from_secs(2);

/// Why a connection is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The client asked to leave.
    Left,
    /// The client sent a close frame: a normal one, or one such as a page sends when it unloads.
    Closed {
        normally: bool,
    },
    Lost,
    Refused(ErrorCode),
}

pub(crate) struct Socket {
    pub(crate) shared: Arc<Shared>,
    pub(crate) address: Address,
    pub(crate) outbox: Arc<Outbox>,
    reader: WebSocketStream<Halves>,
    heartbeat: Heartbeat,
    timer: Pin<Box<Sleep>>,
    allowance: Bucket,

    permit: Option<Permit>,
}

impl Socket {
    /// A connection past a limit is accepted and closed at once, because a page cannot see why an upgrade failed.
    async fn new(
        shared: Arc<Shared>,
        address: Address,
        outbox: Outbox,
        read: OwnedReadHalf,
        early: Vec<u8>,
    ) -> Socket {
        let (limits, now) = (shared.settings.limits, Instant::now());
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(limits.max_message_bytes as usize))
            .max_frame_size(Some(limits.max_message_bytes as usize));
        let outbox = Arc::new(outbox);
        let halves = Halves { read, outbox: outbox.clone() };
        let heartbeat = Heartbeat::new(shared.epoch, limits.ping_timeout, now);
        Socket {
            permit: shared.gate.admit_socket(address).map_err(|refusal| outbox.close(Some(refusal))).ok(),
            reader: WebSocketStream::from_partially_read(halves, early, Role::Server, Some(config)).await,
            timer: Box::pin(sleep_until(heartbeat.deadline().into())),
            allowance: Bucket::full(now),

            shared,
            address,
            outbox,
            heartbeat,
        }
    }

    /// The next text or binary message. Meanwhile it pings, and writes what a room could not. Cancel-safe.
    pub(crate) fn next(&mut self) -> impl Future<Output = Result<Bytes, Ending>> {
        poll_fn(|cx| self.poll_next(cx))
    }

    fn poll_next(&mut self, cx: &mut Context) -> Poll<Result<Bytes, Ending>> {
        loop {
            match self.outbox.poll_ending(cx) {
                // A write may fail while the client's `leave` or close frame is still unread.
                Poll::Pending | Poll::Ready(Ending::Lost) => {}
                Poll::Ready(ending) => return Poll::Ready(Err(ending)),
            }
            if let Poll::Ready(message) = self.reader.poll_next_unpin(cx) {
                if let Some(taken) = self.take(message).transpose() {
                    return Poll::Ready(taken);
                }
                continue;
            }
            ready!(self.timer.poll_unpin(cx));
            self.beat()?;
        }
    }

    fn take(&mut self, message: Option<Result<Message, Error>>) -> Result<Option<Bytes>, Ending> {
        let limits = &self.shared.settings.limits;
        let message = match message {
            Some(Ok(message)) => message,
            None | Some(Err(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))) => {
                return Err(Ending::Lost);
            }
            Some(Err(Error::Capacity(_))) => {
                let cause = format!("A message may be {} bytes at most.", limits.max_message_bytes);
                return Err(self.refuse(Refusal::new(ErrorCode::MessageTooLarge, cause)));
            }
            Some(Err(error)) => {
                let cause = format!("That is not a valid WebSocket frame: {error}.");
                return Err(self.refuse(Refusal::new(ErrorCode::BadMessage, cause)));
            }
        };
        let now = Instant::now();
        if !self.allowance.take(Rate::per_second(limits.max_message_rate, 3), now) {
            let cause = format!("A client may send {} messages a second at most.", limits.max_message_rate);
            return Err(self.refuse(Refusal::new(ErrorCode::RateLimited, cause)));
        }
        match message {
            Message::Text(_) | Message::Binary(_) => {
                self.heartbeat.message(now);
                return Ok(Some(message.into_data()));
            }
            Message::Close(frame) => {
                return Err(Ending::Closed {
                    normally: frame.is_none_or(|frame| frame.code == CloseCode::Normal),
                });
            }
            Message::Pong(_) => self.heartbeat.pong(now),
            Message::Ping(_) | Message::Frame(_) => {}
        }
        Ok(None)
    }

    fn beat(&mut self) -> Result<(), Ending> {
        match self.heartbeat.beat(Instant::now()) {
            Beat::Rest => {}
            Beat::Ping => self.outbox.send(Frame::control(Control::Ping, &[]).bytes()),
            Beat::Deaf => return Err(self.refuse(outbox::too_slow())),
            Beat::Dead if self.outbox.is_behind() => {
                return Err(self.refuse(outbox::too_slow()));
            }
            Beat::Dead => {
                return Err(self.refuse(Refusal::new(ErrorCode::TimedOut, "Pings have gone unanswered.")));
            }
        }
        self.timer.as_mut().reset(self.heartbeat.deadline().into());
        Ok(())
    }

    /// Ends the connection with this fatal error.
    pub(crate) fn refuse(&self, refusal: Refusal) -> Ending {
        let ending = Ending::Refused(refusal.code);
        self.outbox.close(Some(refusal));
        ending
    }

    /// Lets the last words out. Closing with input unread would reset the connection, and could lose them.
    pub(crate) async fn finish(&mut self, ending: Ending) {
        self.outbox.close_as(ending, None);
        self.shared.metrics.count_disconnect(ending);
        // One that has stopped reading is told why, if it reads again while its seat is still held.
        let has_stalled = matches!(ending, Ending::Refused(ErrorCode::TooSlow | ErrorCode::TimedOut));
        let linger = if has_stalled { self.shared.settings.limits.seat_grace.max(LINGER) } else { LINGER };
        let farewell = async {
            poll_fn(|cx| self.outbox.poll_finish(cx)).await;
            let mut unread = vec![0; 1024];
            while let Ok(1..) = self.reader.get_mut().read.read(&mut unread).await {}
        };
        _ = timeout(linger, Box::pin(farewell)).await;
    }
}

/// What the WebSocket library sees. Its own frames, which are pongs, join the room's in the outbox.
struct Halves {
    read: OwnedReadHalf,
    outbox: Arc<Outbox>,
}

impl AsyncRead for Halves {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut self.read).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Halves {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, frames: &[u8]) -> Poll<io::Result<usize>> {
        self.outbox.send(frames);
        Poll::Ready(Ok(frames.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
