//! The start of a connection to the https port.

use super::phased_stream::Stream;
use super::side_thread::SideThread;
use super::tls_stream::TlsStream;
use crate::admission::{Address, Budget};
use crate::limits::HANDSHAKE_RATE;
use crate::tls::Certificates;
use rustls::ServerConfig;
use std::sync::Arc;
use std::time::Instant;
use tokio::net::TcpStream;

/// The first byte of a TLS connection. No HTTP request begins with it.
const HANDSHAKE_RECORD: u8 = 22;

pub(crate) struct TlsHandshakes {
    config: Arc<ServerConfig>,
    budget: Budget,
    /// A signature takes up to milliseconds, for which the links between nodes must not wait.
    thread: SideThread,
}

impl TlsHandshakes {
    pub(crate) fn start(certificates: &Certificates) -> TlsHandshakes {
        TlsHandshakes {
            config: Arc::new(certificates.server_config()),
            budget: Budget::new(HANDSHAKE_RATE, "Too many TLS handshakes."),
            thread: SideThread::start("tls"),
        }
    }

    /// A client that does not speak TLS gets its stream back unread. `None` if the handshake fails or is refused.
    pub(super) async fn accept(&self, stream: TcpStream, address: Address) -> Option<Stream> {
        let mut first = [0];
        stream.peek(&mut first).await.ok()?;
        if first != [HANDSHAKE_RECORD] {
            return Some(Stream::Left(stream));
        }
        self.budget.allow(address, Instant::now()).ok()?;
        self.thread.run(TlsStream::accept(stream, self.config.clone())).await?.ok().map(Stream::Right)
    }
}
