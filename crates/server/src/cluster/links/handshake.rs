//! From a node's address to a secure stream: an HTTP upgrade on its usual port, then TLS, then a `Hello`.
//!
//! That is TLS 1.3, with a raw public key (RFC 7250) in place of certificates. Every node derives the same Ed25519 key
//! from a secret in the database, and accepts only a peer that signs with it.

use crate::limits::LINK_QUEUE_BYTES;
use crate::link::{Packet, protocol, read_all};
use crate::tls::provider;
use axum::body::Body;
use axum::http::header::{CONNECTION, HOST, UPGRADE};
use axum::http::{Request, StatusCode};
use hyper_util::rt::TokioIo;
use rustls::client::AlwaysResolvesClientRawPublicKeys;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, ring, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use rustls::server::AlwaysResolvesServerRawPublicKeys;
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::CertifiedKey;
use rustls::version::TLS13;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, DistinguishedName, Error, PeerIncompatible,
    ServerConfig, SignatureScheme,
};
use sha2::{Digest, Sha256};
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::{TlsAcceptor, TlsConnector, TlsStream};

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

/// Accepts a link, and gives it with the address that the other node advertises.
pub(super) async fn accept(stream: TcpStream, tls: &Tls) -> io::Result<(Secure, String)> {
    let (mut stream, mut buffer) = (tls.accept(stream).await?, Vec::new());
    match read_packet(&mut stream, &mut buffer).await? {
        (Packet::Hello { address }, _) => Ok((stream, address.to_owned())),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

/// Reads one packet, and gives it with the number of bytes that it took.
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

/// In PKCS #8, an Ed25519 key is this and then its 32-byte seed: RFC 8410, section 7.
const PKCS8_PREFIX: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";

pub(super) struct Tls {
    connector: TlsConnector,
    acceptor: TlsAcceptor,
}

#[derive(Debug)]
struct PinnedKey {
    key: SubjectPublicKeyInfoDer<'static>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Tls {
    pub(super) fn new(secret: &str) -> Tls {
        let provider = provider();
        let pkcs8 = PrivatePkcs8KeyDer::from([PKCS8_PREFIX, &Sha256::digest(secret)].concat());
        let private = ring::sign::any_eddsa_type(&pkcs8).expect("any 32 bytes are a seed");
        let key = private.public_key().expect("an Ed25519 key has one").into_owned();
        let identity = Arc::new(CertifiedKey::new(vec![key.to_vec().into()], private));
        let pinned = Arc::new(PinnedKey { key, algorithms: provider.signature_verification_algorithms });
        let client = ClientConfig::builder_with_provider(provider.clone())
            .with_protocol_versions(&[&TLS13])
            .expect("ring has TLS 1.3")
            .dangerous()
            .with_custom_certificate_verifier(pinned.clone())
            .with_client_cert_resolver(Arc::new(AlwaysResolvesClientRawPublicKeys::new(identity.clone())));
        let mut server = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&TLS13])
            .expect("ring has TLS 1.3")
            .with_client_cert_verifier(pinned)
            .with_cert_resolver(Arc::new(AlwaysResolvesServerRawPublicKeys::new(identity)));
        server.send_tls13_tickets = 0;
        Tls { connector: Arc::new(client).into(), acceptor: Arc::new(server).into() }
    }

    pub(super) async fn connect<S: AsyncRead + AsyncWrite + Unpin>(
        &self,
        stream: S,
    ) -> io::Result<TlsStream<S>> {
        // The key alone says who the peer is.
        let name = ServerName::IpAddress(Ipv4Addr::UNSPECIFIED.into());
        self.connector.connect(name, stream).await.map(Into::into)
    }

    pub(super) async fn accept<S: AsyncRead + AsyncWrite + Unpin>(
        &self,
        stream: S,
    ) -> io::Result<TlsStream<S>> {
        self.acceptor.accept(stream).await.map(Into::into)
    }
}

impl PinnedKey {
    fn check_key(&self, shown: &CertificateDer) -> Result<(), Error> {
        if shown[..] == self.key[..] { Ok(()) } else { Err(CertificateError::UnknownIssuer.into()) }
    }
}

/// The part that rustls's two traits have in common.
macro_rules! check_signatures {
    () => {
        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer,
            _: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            Err(PeerIncompatible::Tls12NotOffered.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            _: &CertificateDer,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            verify_tls13_signature_with_raw_key(message, &self.key, signature, &self.algorithms)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            vec![SignatureScheme::ED25519]
        }

        fn requires_raw_public_keys(&self) -> bool {
            true
        }
    };
}

impl ServerCertVerifier for PinnedKey {
    check_signatures!();

    fn verify_server_cert(
        &self,
        shown: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.check_key(shown).map(|()| ServerCertVerified::assertion())
    }
}

impl ClientCertVerifier for PinnedKey {
    check_signatures!();

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        shown: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        self.check_key(shown).map(|()| ClientCertVerified::assertion())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the dialling side and the accepting side each finish the handshake.
    async fn meet(dialler: &Tls, acceptor: &Tls) -> (bool, bool) {
        let (near, far) = tokio::io::duplex(1 << 16);
        let (dialled, accepted) = tokio::join!(dialler.connect(near), acceptor.accept(far));
        (dialled.is_ok(), accepted.is_ok())
    }

    #[tokio::test]
    async fn only_nodes_with_the_same_secret_accept_each_other() {
        let (ours, theirs) = (Tls::new("ours"), Tls::new("theirs"));
        assert_eq!(meet(&ours, &Tls::new("ours")).await, (true, true));
        assert_eq!(meet(&ours, &theirs).await, (false, false));

        // A stranger who knows our public key accepts us, and can show that key, but cannot sign with it.
        let mut stranger = ClientConfig::clone(ours.connector.config());
        let key_of = |tls: &Tls| tls.connector.config().client_auth_cert_resolver.resolve(&[], &[]).unwrap();
        let forged = CertifiedKey::new(key_of(&ours).cert.clone(), key_of(&theirs).key.clone());
        stranger.client_auth_cert_resolver =
            Arc::new(AlwaysResolvesClientRawPublicKeys::new(Arc::new(forged)));
        assert!(!meet(&Tls { connector: Arc::new(stranger).into(), ..theirs }, &ours).await.1);
    }
}
