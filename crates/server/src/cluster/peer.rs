//! Both ends of `/peer`: a WebSocket like `/ws`, which one node opens to another for one client.

use crate::gate::Address;
use crate::http::Failure;
use crate::socket::Upgrade;
use crate::{Shared, connection};
use axum::extract::State;
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::Response;
use brickpong_protocol::ErrorCode;
use sha2::{Digest, Sha256};
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpSocket, TcpStream, lookup_host};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Error};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

/// The client's address, against which the owner counts its limits.
const CLIENT_HEADER: &str = "brickpong-client";
/// The kernel of a frozen node still accepts connections.
const HANDSHAKE: Duration = Duration::from_secs(1);
/// Small, so that the owner soon feels a client that has stopped reading, and skips batches for it.
const RECEIVE_BUFFER_BYTES: u32 = 8 << 10;
const READ_BUFFER_BYTES: usize = 1024;

pub(super) type PeerLink = WebSocketStream<TcpStream>;

pub(crate) async fn serve_peer(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
    upgrade: Result<Upgrade, Failure>,
) -> Result<Response, Failure> {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let shown = text(AUTHORIZATION.as_str()).and_then(|value| value.strip_prefix("Bearer "));
    // Digests are compared, so that the time taken tells nothing of the secret.
    let is_node = shown
        .zip(shared.store.peer_secret())
        .is_some_and(|(shown, secret)| Sha256::digest(shown) == Sha256::digest(secret));
    let Some(client) = text(CLIENT_HEADER).and_then(|address| address.parse().ok()).filter(|_| is_node)
    else {
        return Err(Failure::new(ErrorCode::NotFound, "This address is for the nodes of a cluster."));
    };
    let mut upgrade = upgrade?;
    upgrade.address = Address(client);
    Ok(upgrade.serve(connection::serve_relayed))
}

/// `None` if the node is stopping or full.
pub(super) async fn dial(shared: &Shared, node: &str, client: Address) -> Result<Option<PeerLink>, String> {
    let uri: Uri = format!("ws://{node}/peer").parse().map_err(|_| "that is not a HOST:PORT")?;
    let request = ClientRequestBuilder::new(uri)
        .with_header(
            AUTHORIZATION.as_str(),
            format!("Bearer {}", shared.store.peer_secret().unwrap_or_default()),
        )
        .with_header(CLIENT_HEADER, client.0.to_string());
    let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(0);
    let dialling = async { client_async_with_config(request, connect(node).await?, Some(config)).await };
    match timeout(HANDSHAKE, dialling).await.map_err(|_| "it did not answer in time")? {
        Ok((link, _)) => Ok(Some(link)),
        Err(Error::Http(answer)) if answer.status() == StatusCode::SERVICE_UNAVAILABLE => Ok(None),
        Err(error) => Err(error.to_string()),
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
