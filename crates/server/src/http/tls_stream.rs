//! A TLS session and its TCP stream, as the one stream that hyper needs. The session outlives it, in a WebSocket.

use crate::socket::{Session, Upgraded};
use rustls::ServerConfig;
use std::future::poll_fn;
use std::io::{self, ErrorKind, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;

/// The most plaintext that one record holds.
const RECORD_BYTES: usize = 16 << 10;

pub(super) struct TlsStream {
    tcp: TcpStream,
    session: Box<Session>,
    /// Decrypted, and not yet read.
    plaintext: Vec<u8>,
    /// Records that the kernel has had no room for.
    unsent: Vec<u8>,
    has_ended: bool,
}

impl TlsStream {
    pub(super) async fn accept(tcp: TcpStream, config: Arc<ServerConfig>) -> io::Result<TlsStream> {
        let session = Session::new(config);
        let mut stream =
            TlsStream { tcp, session, plaintext: Vec::new(), unsent: Vec::new(), has_ended: false };
        while stream.session.is_handshaking() {
            if stream.has_ended {
                return Err(ErrorKind::InvalidData.into());
            }
            poll_fn(|cx| stream.poll_receive(cx)).await?;
            stream.flush().await?;
        }
        Ok(stream)
    }

    /// `early` is what hyper has read beyond the request. It has flushed its answer.
    pub(super) fn upgraded(self, early: Vec<u8>) -> Upgraded {
        Upgraded { stream: self.tcp, tls: Some(self.session), early: [early, self.plaintext].concat() }
    }

    fn poll_receive(&mut self, cx: &mut Context) -> Poll<io::Result<()>> {
        let mut bytes = [0; 4096];
        let mut received = ReadBuf::new(&mut bytes);
        ready!(Pin::new(&mut self.tcp).poll_read(cx, &mut received))?;
        self.has_ended = received.filled().is_empty()
            || self.session.open(received.filled(), &mut self.plaintext).is_err();
        Poll::Ready(Ok(()))
    }

    /// Sends what waits, and whatever the session has to say.
    fn poll_send(&mut self, cx: &mut Context, is_last: bool) -> Poll<io::Result<()>> {
        self.unsent.extend_from_slice(&self.session.seal(&[], is_last));
        while !self.unsent.is_empty() {
            let written = ready!(Pin::new(&mut self.tcp).poll_write(cx, &self.unsent))?;
            self.unsent = self.unsent.split_off(written);
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncRead for TlsStream {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        while self.plaintext.is_empty() && !self.has_ended {
            ready!(self.poll_receive(cx))?;
        }
        let length = self.plaintext.len().min(buffer.remaining());
        buffer.put_slice(&self.plaintext[..length]);
        self.plaintext = self.plaintext.split_off(length);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for TlsStream {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        ready!(self.poll_send(cx, false))?;
        let mut plaintext = Vec::new();
        for part in parts {
            plaintext.extend_from_slice(&part[..part.len().min(RECORD_BYTES - plaintext.len())]);
        }
        self.unsent = self.session.seal(&plaintext, false).into_vec();
        Poll::Ready(Ok(plaintext.len()))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.poll_send(cx, false)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        ready!(self.poll_send(cx, true))?;
        Pin::new(&mut self.tcp).poll_shutdown(cx)
    }
}
