//! A WebTransport session, opened as an offer says and used only for datagrams.

use crate::Endpoint;
use crate::transport::{provider, trusting_config};
use brickpong_protocol::DatagramOffer;
use bytes::Bytes;
use quinn::crypto::rustls::QuicClientConfig;
use quinn::{Connection, EndpointConfig, RecvStream, SendStream, TokioRuntime, TransportConfig};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, SignatureScheme};
use sha2::{Digest, Sha256};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};
use std::sync::Arc;
use url::Url;
use web_transport_proto::{ConnectRequest, ConnectResponse, Settings};

/// An HTTP datagram starts with a quarter of its request's stream id, and the request is on the first stream.
const PREFIX: &[u8] = &[0];

pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Dropping it closes it.
pub(crate) struct Session {
    connection: Connection,
    /// The session would end with any of these streams.
    _control: (SendStream, RecvStream),
    _request: (SendStream, RecvStream),
}

impl Session {
    /// `peer` is the address that the WebSocket has reached.
    pub(crate) async fn open(
        server: &Endpoint,
        peer: IpAddr,
        offer: &DatagramOffer,
    ) -> Result<Session, Failure> {
        let (name, address) = match offer.host.as_deref().map(|host| host.trim_matches(['[', ']'])) {
            Some(host) => {
                let mut found = tokio::net::lookup_host((host, offer.port)).await?;
                (host, found.next().ok_or("the host has no address")?)
            }
            None => (server.host.as_str(), (peer, offer.port).into()),
        };
        let any = if address.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
        let socket = UdpSocket::bind((server.source.unwrap_or(any), 0))?;
        let endpoint = quinn::Endpoint::new(EndpointConfig::default(), None, socket, Arc::new(TokioRuntime))?;
        let connection = endpoint.connect_with(config(offer.hash.as_deref())?, address, name)?.await?;

        let (mut settings, mut own_control) = (Settings::default(), connection.open_uni().await?);
        settings.enable_webtransport(1);
        settings.write(&mut own_control).await?;
        let mut control = connection.accept_uni().await?;
        if Settings::read(&mut control).await?.supports_webtransport() == 0 {
            return Err("the server does not speak WebTransport".into());
        }
        let (mut request, mut answer) = connection.open_bi().await?;
        ConnectRequest::new(Url::parse(&format!("https://{address}{}", offer.path))?)
            .write(&mut request)
            .await?;
        ConnectResponse::read(&mut answer).await?;
        Ok(Session { connection, _control: (own_control, control), _request: (request, answer) })
    }

    /// One that cannot be sent is lost.
    pub(crate) fn send(&self, datagram: &[u8]) {
        _ = self.connection.send_datagram([PREFIX, datagram].concat().into());
    }

    /// `None` once the session has ended. It is cancel-safe.
    pub(crate) async fn receive(&self) -> Option<Bytes> {
        loop {
            let datagram = self.connection.read_datagram().await.ok()?;
            if datagram.starts_with(PREFIX) {
                return Some(datagram.slice(PREFIX.len()..));
            }
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        const H3_NO_ERROR: u16 = 0x100;
        self.connection.close(H3_NO_ERROR.into(), &[]);
    }
}

fn config(hash: Option<&str>) -> Result<quinn::ClientConfig, Failure> {
    let mut tls = match hash {
        Some(hash) => {
            let provider = provider();
            let verifier =
                ByHash { hash: hex::decode(hash)?, algorithms: provider.signature_verification_algorithms };
            ClientConfig::builder_with_provider(provider)
                .with_safe_default_protocol_versions()?
                .dangerous()
                .with_custom_certificate_verifier(Arc::new(verifier))
                .with_no_client_auth()
        }
        None => ClientConfig::clone(&*trusting_config()?),
    };
    tls.alpn_protocols = vec![b"h3".to_vec()];
    let mut transport = TransportConfig::default();
    transport
        .mtu_discovery_config(None)
        .datagram_receive_buffer_size(Some(16 << 10))
        .datagram_send_buffer_size(8 << 10);
    let mut config = quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(Arc::new(transport));
    Ok(config)
}

/// Accepts the one certificate that the WebSocket has named.
#[derive(Debug)]
struct ByHash {
    hash: Vec<u8>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for ByHash {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let is_named = Sha256::digest(shown)[..] == self.hash[..];
        is_named.then(ServerCertVerified::assertion).ok_or(CertificateError::UnknownIssuer.into())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
