//! The stream that is handed to the WebSocket library.

use super::outbox::Outbox;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::tcp::OwnedReadHalf;

/// Reads come from the TCP stream. The library's own frames, which are pongs, join the room's in the outbox.
pub(super) struct SplitStream {
    pub(super) read: OwnedReadHalf,
    pub(super) outbox: Arc<Outbox>,
    /// Grows with each read. The socket takes from it what it has counted.
    pub(super) uncounted_bytes: usize,
}

impl AsyncRead for SplitStream {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let result = Pin::new(&mut self.read).poll_read(cx, buffer);
        self.uncounted_bytes += buffer.filled().len() - before;
        result
    }
}

impl AsyncWrite for SplitStream {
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
