//! Opening `/peer` on another node: a WebSocket like `/ws`, for one client.

use crate::admission::Address;

use std::io;

use std::time::Duration;
use tokio::net::{TcpSocket, TcpStream, lookup_host};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::http::header::AUTHORIZATION;
use tokio_tungstenite::tungstenite::http::{StatusCode, Uri};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Error};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

/// The client's address, against which the owner counts its limits.
pub(crate) const CLIENT_HEADER: &str = "brickpong-client";
/// The kernel of a frozen node still accepts connections.
const HANDSHAKE: Duration = Duration::from_secs(1);
/// Small, so that the owner soon feels a client that has stopped reading, and skips batches for it.
const RECEIVE_BUFFER_BYTES: u32 = 8 << 10;
const READ_BUFFER_BYTES: usize = 1024;

pub(super) type PeerSocket = WebSocketStream<TcpStream>;

/// `None` if the node is stopping, or is full.
pub(in crate::cluster) async fn dial(
    node: &str,
    secret: &str,
    client: Address,
) -> io::Result<Option<PeerSocket>> {
    let uri: Uri = format!("ws://{node}/peer").parse().map_err(io::Error::other)?;
    let request = ClientRequestBuilder::new(uri)
        .with_header(AUTHORIZATION.as_str(), format!("Bearer {secret}"))
        .with_header(CLIENT_HEADER, client.0.to_string());
    let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(0);
    let dialling = async { client_async_with_config(request, connect(node).await?, Some(config)).await };
    match timeout(HANDSHAKE, dialling).await? {
        Ok((socket, _)) => Ok(Some(socket)),
        Err(Error::Http(answer)) if answer.status() == StatusCode::SERVICE_UNAVAILABLE => Ok(None),
        Err(error) => Err(io::Error::other(error)),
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
