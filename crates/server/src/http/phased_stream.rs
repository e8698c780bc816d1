//! A stream that tells when a request begins to arrive, and when an answer is not being read.

use super::tls_stream::TlsStream;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio_util::either::Either;

pub(super) type Stream = Either<TcpStream, TlsStream>;

/// What an HTTP connection is waiting for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// The rest of a request's head.
    Receiving,
    /// The route's answer.
    Handling,
    /// Room in the kernel for the rest of an answer.
    Blocked,
    /// The next request.
    Idle,
}

pub(super) struct PhasedStream {
    stream: Stream,
    phase: watch::Sender<Phase>,
}

impl PhasedStream {
    pub(super) fn new(stream: Stream, phase: watch::Sender<Phase>) -> PhasedStream {
        PhasedStream { stream, phase }
    }

    pub(super) fn into_inner(self) -> Stream {
        self.stream
    }

    fn step(&self, from: Phase, to: Phase) {
        if *self.phase.borrow() == from {
            self.phase.send_replace(to);
        }
    }
}

impl AsyncRead for PhasedStream {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        ready!(Pin::new(&mut self.stream).poll_read(cx, buffer))?;
        self.step(Phase::Idle, Phase::Receiving);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for PhasedStream {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write_vectored(cx, parts);
        if written.is_pending() {
            self.step(Phase::Idle, Phase::Blocked);
        }
        written
    }

    /// Without this, hyper would copy each answer into a buffer of its own and keep that.
    fn is_write_vectored(&self) -> bool {
        true
    }

    /// hyper flushes only once it has written all that it holds, but TLS may still hold some.
    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        let flushed = Pin::new(&mut self.stream).poll_flush(cx);
        match flushed {
            Poll::Pending => self.step(Phase::Idle, Phase::Blocked),
            Poll::Ready(_) => self.step(Phase::Blocked, Phase::Idle),
        }
        flushed
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
