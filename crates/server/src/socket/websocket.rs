//! A WebSocket that a task of its own reads, writes and closes.

use super::close::CloseReason;
use super::connection::{Connection, SocketConfig};
use super::frame::Payload;
use super::outbox::ErrorFrame;
use super::tls::Session;
use crate::admission::Address;
use crate::limits::SEND_BUFFER_BYTES;
use brickpong_protocol::{ErrorCode, Refusal};
use futures_util::FutureExt;
use socket2::SockRef;
use std::future::{pending, poll_fn};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf, copy, sink};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep_until, timeout};

/// Time for a client to read the close frame and hang up.
const LINGER: Duration = Duration::from_secs(2);
/// The most that is read from a client after that frame.
const DRAINED_BYTES: u64 = 64 << 10;

/// An HTTP connection whose upgrade has been answered.
pub(crate) struct Upgraded {
    pub(crate) stream: TcpStream,
    pub(crate) tls: Option<Box<Session>>,
    /// The plaintext that was read along with the request.
    pub(crate) early: Vec<u8>,
}

/// Call [`Socket::next`] until it fails, and then [`Socket::finish`]. Those two also write what was sent.
pub(crate) struct Socket {
    pub(super) stream: TcpStream,
    pub(super) connection: Connection,
    timer: Pin<Box<Sleep>>,
}

impl Socket {
    pub(crate) fn new(
        config: Arc<SocketConfig>,
        address: Address,
        Upgraded { stream, tls, early }: Upgraded,
        error_frame: ErrorFrame,
    ) -> Socket {
        // Left to grow, the kernel's buffer would hide a stalled reader for minutes and then feed it stale frames.
        _ = SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES);
        // With under four segments in flight, a retransmission that is lost too does not double the wait for the next.
        // The other option for thin streams, TCP_THIN_DUPACK, has done nothing since Linux 4.11.
        #[cfg(target_os = "linux")]
        let _ = SockRef::from(&stream).set_tcp_thin_linear_timeouts(true);
        Socket::from_parts(stream, Connection::new(config, address, tls, early, error_frame, Instant::now()))
    }

    pub(super) fn from_parts(stream: TcpStream, connection: Connection) -> Socket {
        Socket { timer: Box::pin(sleep_until(connection.next_beat().into())), stream, connection }
    }

    pub(crate) fn send_payload(&mut self, payload: Payload) {
        self.connection.outbox.send_payload(payload);
    }

    /// Whether the kernel had no room for earlier frames.
    pub(crate) fn is_behind(&self) -> bool {
        self.connection.outbox.is_behind()
    }

    /// The worker that gets this socket will offer it datagrams.
    pub(crate) fn want_datagrams(&mut self) {
        self.connection.wants_datagrams = true;
    }

    /// Ends the connection with this fatal error.
    pub(crate) fn refuse(&mut self, refusal: Refusal) -> CloseReason {
        self.connection.outbox.close(Some(refusal))
    }

    /// The next text or binary message. Meanwhile it pings. Cancel-safe.
    pub(crate) fn next(&mut self) -> impl Future<Output = Result<Vec<u8>, CloseReason>> {
        poll_fn(|cx| self.poll_next(cx))
    }

    fn poll_next(&mut self, cx: &mut Context) -> Poll<Result<Vec<u8>, CloseReason>> {
        loop {
            let mut message = Vec::new();
            let has_message = self.connection.next(&mut &[][..], &mut message, Instant::now());
            _ = self.poll_flush(cx);
            if let Some(result) =
                has_message.then_some(Ok(message)).or(self.connection.outbox.closed().map(Err))
            {
                return Poll::Ready(result);
            }
            if self.poll_receive(cx).is_ready() {
                continue;
            }
            ready!(self.timer.poll_unpin(cx));
            self.connection.beat(Instant::now());
            self.timer.as_mut().reset(self.connection.next_beat().into());
        }
    }

    fn poll_receive(&mut self, cx: &mut Context) -> Poll<()> {
        let mut bytes = [0; 512];
        let mut buffer = ReadBuf::new(&mut bytes);
        match ready!(Pin::new(&mut self.stream).poll_read(cx, &mut buffer)) {
            Ok(()) if !buffer.filled().is_empty() => self.connection.hold(buffer.filled(), Instant::now()),
            _ => self.connection.lose(),
        }
        Poll::Ready(())
    }

    fn poll_flush(&mut self, cx: &mut Context) -> Poll<()> {
        self.connection.seal();
        while let unsent @ [_, ..] = self.connection.outbox.unsent() {
            let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write(cx, unsent) else {
                self.connection.outbox.wrote(Ok(0));
                return Poll::Pending;
            };
            self.connection.wrote(written, Instant::now());
        }
        Poll::Ready(())
    }

    /// Sends what is left, and waits for the client to hang up. Closing with input unread would reset the connection,
    /// and the client might never get the last frames.
    pub(crate) async fn finish(&mut self, reason: CloseReason) {
        let reason = self.connection.outbox.close_as(reason, None);
        let config = &self.connection.config;
        config.disconnects.count(reason.label());
        // A client that has stopped reading gets longer, so that it can still learn why if it resumes while its seat is
        // held.
        let has_stalled = matches!(reason, CloseReason::Refused(ErrorCode::TooSlow | ErrorCode::TimedOut));
        let linger = if has_stalled { config.stalled_linger.max(LINGER) } else { LINGER };
        let closing = async {
            poll_fn(|cx| self.poll_flush(cx)).await;
            _ = self.stream.shutdown().await;
            if copy(&mut (&mut self.stream).take(DRAINED_BYTES), &mut sink()).await.ok()
                == Some(DRAINED_BYTES)
            {
                // The client is still flooding. It costs nothing if it is left unread, and it keeps its time to read
                // the close frame.
                pending::<()>().await;
            }
        };
        _ = timeout(linger, closing).await;
    }
}
