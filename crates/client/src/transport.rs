//! The bytes under a request or a WebSocket: TCP, perhaps with TLS, counted as they are read.

use crate::{Endpoint, Error};
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, RootCertStore};
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpSocket, TcpStream, lookup_host};
use tokio_rustls::TlsConnector;

trait Stream: AsyncRead + AsyncWrite + Send + Sync + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Sync + Unpin> Stream for T {}

pub(crate) struct Transport {
    stream: Box<dyn Stream>,
    pub(crate) peer: IpAddr,
    pub(crate) bytes_read: u64,
}

/// Reading the system's roots takes milliseconds, so it is done once.
static TLS: LazyLock<Result<Arc<ClientConfig>, String>> = LazyLock::new(|| {
    let found = rustls_native_certs::load_native_certs();
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(found.certs);
    if roots.is_empty() {
        let cause = found.errors.first().map_or(String::new(), |error| format!(" ({error})"));
        return Err(format!("no root certificates were found{cause}; SSL_CERT_FILE may name a PEM file"));
    }
    let config = ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .map_err(|error| error.to_string())?;
    Ok(Arc::new(config.with_root_certificates(roots).with_no_client_auth()))
});

/// Trusts the system's roots.
pub(crate) fn trusting_config() -> Result<Arc<ClientConfig>, Error> {
    TLS.clone().map_err(Error::Tls)
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange; a program may install another provider")]
pub(crate) fn provider() -> Arc<CryptoProvider> {
    CryptoProvider::get_default().cloned().unwrap_or_else(|| {
        // A browser's order of preference. The library puts P-384 first, which is slow enough to distort a load test.
        let kx_groups = vec![ring::kx_group::X25519, ring::kx_group::SECP256R1, ring::kx_group::SECP384R1];
        CryptoProvider { kx_groups, ..ring::default_provider() }.into()
    })
}

impl Transport {
    pub(crate) async fn open(endpoint: &Endpoint) -> Result<Transport, Error> {
        let tcp = dial(endpoint).await.map_err(Error::Unreachable)?;
        let peer = tcp.peer_addr().map_err(Error::Unreachable)?.ip();
        let stream: Box<dyn Stream> = if endpoint.secure {
            let connector = TlsConnector::from(trusting_config()?);
            let name = ServerName::try_from(endpoint.host.clone()).map_err(|e| Error::Tls(e.to_string()))?;
            Box::new(connector.connect(name, tcp).await.map_err(|error| match error.kind() {
                io::ErrorKind::InvalidData => Error::Tls(error.to_string()),
                _ => Error::Unreachable(error),
            })?)
        } else {
            Box::new(tcp)
        };
        Ok(Transport { stream, peer, bytes_read: 0 })
    }
}

/// Tries each of the host's addresses in turn.
async fn dial(endpoint: &Endpoint) -> io::Result<TcpStream> {
    let mut failure = io::Error::new(io::ErrorKind::NotFound, "the host has no address");
    for address in lookup_host((endpoint.host.as_str(), endpoint.port)).await? {
        match dial_address(endpoint, address).await {
            Ok(tcp) => return Ok(tcp),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

async fn dial_address(endpoint: &Endpoint, address: SocketAddr) -> io::Result<TcpStream> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_nodelay(true)?;
    if let Some(bytes) = endpoint.receive_buffer {
        socket.set_recv_buffer_size(bytes)?;
    }
    if let Some(source) = endpoint.source {
        socket.bind(SocketAddr::new(source, 0))?;
    }
    let tcp = socket.connect(address).await?;
    // Redialling a local port that nobody holds can be given that very port, and so reach itself.
    if tcp.local_addr()? == address {
        tcp.set_zero_linger()?;
        return Err(io::ErrorKind::ConnectionRefused.into());
    }
    Ok(tcp)
}

impl AsyncRead for Transport {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let result = Pin::new(&mut self.stream).poll_read(cx, buffer);
        self.bytes_read += (buffer.filled().len() - before) as u64;
        result
    }
}

impl AsyncWrite for Transport {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
