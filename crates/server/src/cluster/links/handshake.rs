//! From a node's address to a secure stream: an HTTP upgrade on its usual port, then TLS, then a `Hello`.

use super::tls::Tls;
use crate::limits::LINK_QUEUE_BYTES;
use crate::link::{Packet, protocol, read_all};
use axum::body::Body;
use axum::http::header::{CONNECTION, HOST, UPGRADE};
use axum::http::{Request, StatusCode};
use hyper_util::rt::TokioIo;
use std::io;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsStream;

pub(crate) const LINK_PATH: &str = "/peer/link";

pub(super) type Secure = TlsStream<TcpStream>;

/// `None` if the node is stopping, or is full.
pub(super) async fn dial(node: &str, own_address: &str, tls: &Tls) -> io::Result<Option<Secure>> {
    let request =
        Request::get(LINK_PATH).header(HOST, node).header(CONNECTION, "upgrade").header(UPGRADE, protocol());
    let request = request.body(Body::empty()).map_err(io::Error::other)?;
    let stream = TcpStream::connect(node).await?;
    stream.set_nodelay(true)?;
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await.map_err(io::Error::other)?;
    // The other side says nothing more until it has our first TLS message, so hyper has read none of its own.
    let (answer, parts) =
        tokio::join!(async move { sender.send_request(request).await }, connection.without_shutdown());
    let answer = answer.map_err(io::Error::other)?;
    match (answer.status(), answer.headers().get(UPGRADE)) {
        (StatusCode::SWITCHING_PROTOCOLS, _) => {}
        (StatusCode::SERVICE_UNAVAILABLE, _) => return Ok(None),
        (StatusCode::UPGRADE_REQUIRED, Some(theirs)) => {
            return Err(io::Error::other(format!("it speaks {theirs:?}, and this node {:?}", protocol())));
        }
        (status, _) => return Err(io::Error::other(format!("it answered {status} to {:?}", protocol()))),
    }
    let mut stream = tls.connect(parts.map_err(io::Error::other)?.io.into_inner()).await?;
    stream.write_all(&Packet::Hello { address: own_address }.framed()).await?;
    stream.flush().await.map(|()| Some(stream))
}

/// Also gives the address that the other node advertises.
pub(super) async fn accept(stream: TcpStream, tls: &Tls) -> io::Result<(Secure, String)> {
    let (mut stream, mut buffer) = (tls.accept(stream).await?, Vec::new());
    match read_packet(&mut stream, &mut buffer).await? {
        (Packet::Hello { address }, _) => Ok((stream, address.to_owned())),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

/// Also gives how many bytes it took.
pub(super) async fn read_packet<'a>(
    stream: &mut (impl AsyncRead + Unpin),
    buffer: &'a mut Vec<u8>,
) -> io::Result<(Packet<'a>, usize)> {
    let length = stream.read_u32().await? as usize;
    if length > LINK_QUEUE_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    buffer.resize(length, 0);
    stream.read_exact(buffer).await?;
    Ok((read_all(buffer).next().ok_or(io::ErrorKind::InvalidData)?, size_of::<u32>() + length))
}
