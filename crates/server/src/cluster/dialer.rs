//! Opening `/peer` on another node: a WebSocket like `/ws`, for one client.

use crate::admission::Address;
use parking_lot::Mutex;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::net::{TcpSocket, TcpStream, lookup_host};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::http::header::AUTHORIZATION;
use tokio_tungstenite::tungstenite::http::{StatusCode, Uri};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Error};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};
use tracing::warn;

/// The client's address, against which the owner counts its limits.
pub(crate) const CLIENT_HEADER: &str = "brickpong-client";
/// The kernel of a frozen node still accepts connections.
const HANDSHAKE: Duration = Duration::from_secs(1);
/// Small, so that the owner soon feels a client that has stopped reading, and skips batches for it.
const RECEIVE_BUFFER_BYTES: u32 = 8 << 10;
const READ_BUFFER_BYTES: usize = 1024;
/// When a node dies, each of its players fails to reach it several times a second.
const BETWEEN_WARNINGS: Duration = Duration::from_secs(10);

pub(super) type PeerSocket = WebSocketStream<TcpStream>;

pub(crate) struct Dialer {
    /// What the nodes of a cluster show each other.
    secret: Arc<str>,
    last_warning: Mutex<Option<Instant>>,
}

impl Dialer {
    pub(crate) fn new(secret: Arc<str>) -> Dialer {
        Dialer { secret, last_warning: Mutex::default() }
    }

    /// `None` if the node is stopping, is full or cannot be reached.
    pub(super) async fn dial(&self, node: &str, client: Address) -> Option<PeerSocket> {
        self.try_dial(node, client).await.inspect_err(|cause| self.warn_of(node, cause)).ok()?
    }

    async fn try_dial(&self, node: &str, client: Address) -> Result<Option<PeerSocket>, String> {
        let uri: Uri = format!("ws://{node}/peer").parse().map_err(|_| "that is not a HOST:PORT")?;
        let request = ClientRequestBuilder::new(uri)
            .with_header(AUTHORIZATION.as_str(), format!("Bearer {}", self.secret))
            .with_header(CLIENT_HEADER, client.0.to_string());
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(0);
        let dialling = async { client_async_with_config(request, connect(node).await?, Some(config)).await };
        match timeout(HANDSHAKE, dialling).await.map_err(|_| "it did not answer in time")? {
            Ok((link, _)) => Ok(Some(link)),
            Err(Error::Http(answer)) if answer.status() == StatusCode::SERVICE_UNAVAILABLE => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    fn warn_of(&self, node: &str, cause: &str) {
        let mut last = self.last_warning.lock();
        if last.is_none_or(|last| last.elapsed() > BETWEEN_WARNINGS) {
            *last = Some(Instant::now());
            warn!(node, cause, "another node cannot be reached at the address that it advertises");
        }
    }
}

async fn connect(node: &str) -> io::Result<TcpStream> {
    let mut failure = io::Error::other("its name has no address");
    for address in lookup_host(node).await? {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_recv_buffer_size(RECEIVE_BUFFER_BYTES)?;
        socket.set_nodelay(true)?;
        match socket.connect(address).await {
            Ok(stream) => return Ok(stream),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}
