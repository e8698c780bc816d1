//! A client's second path: a WebTransport session that is opened as an offer says and used only for datagrams, its two
//! streams, and when to send what.

use crate::transport::{provider, trusting_config};
use crate::{Endpoint, Error};
use brickpong_protocol::datagram::{Carrier, Channel, Record, encode_input};
use brickpong_protocol::{ClientMessage, DatagramOffer, ServerMessage, binary};
use bytes::Bytes;
use quinn::crypto::rustls::QuicClientConfig;
use quinn::{Connection, EndpointConfig, RecvStream, SendStream, TokioRuntime, TransportConfig};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, SignatureScheme};
use sha2::{Digest, Sha256};
use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::task::JoinSet;
use tokio::time::{sleep, sleep_until, timeout};
use url::Url;
use web_transport_proto::{ConnectRequest, ConnectResponse, Settings};

/// The least time from one datagram to a repeat or a bare acknowledgement. A pointer's next input comes sooner, and
/// carries both.
const PAUSE: Duration = Duration::from_millis(20);
const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
/// The waits between tries at one offer start here, and double up to a minute.
const FIRST_RETRY: Duration = Duration::from_secs(1);

pub(crate) struct Datagrams {
    /// Set once the server has sent `packets`.
    channel: Option<Channel>,
    opening: JoinSet<Session>,
    session: Option<Session>,
    sent_at: Instant,
    /// Packets that wait to be sent on the WebSocket.
    pub(crate) for_socket: VecDeque<Vec<u8>>,
    pub(crate) bytes_read: u64,
}

impl Datagrams {
    pub(crate) fn new() -> Datagrams {
        let (channel, opening, session, for_socket, bytes_read) = Default::default();
        Datagrams { channel, opening, session, sent_at: Instant::now(), for_socket, bytes_read }
    }

    /// Keeps trying to open a session, in the background. `peer` is the address that the WebSocket has reached.
    pub(crate) fn take_offer(&mut self, server: Endpoint, peer: IpAddr, offer: DatagramOffer) {
        (self.session, self.opening) = (None, JoinSet::new());
        self.opening.spawn(async move {
            let mut wait = FIRST_RETRY;
            loop {
                if let Ok(Ok(session)) = timeout(HANDSHAKE_TIME, Session::open(&server, peer, &offer)).await {
                    return session;
                }
                sleep(wait).await;
                wait = (2 * wait).min(Duration::from_mins(1));
            }
        });
    }

    /// Answers the server's `packets` with an empty one, which marks the end of the plain inputs.
    pub(crate) fn begin(&mut self, max_message_bytes: usize) {
        let channel = self.channel.insert(Channel::new(max_message_bytes));
        channel.write_datagrams(&mut Vec::new(), |empty| self.for_socket.push_back(empty.to_vec()));
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.channel.is_some()
    }

    pub(crate) fn is_proven(&self) -> bool {
        self.channel.as_ref().is_some_and(|channel| channel.is_proven(Instant::now()))
    }

    /// False if this message must go on the WebSocket as plain text.
    pub(crate) fn send(&mut self, message: &ClientMessage) -> bool {
        let (Some(channel), mut record) = (&mut self.channel, Vec::new()) else { return false };
        match message {
            ClientMessage::Input(input) if encode_input(input, &mut record).is_ok() => {
                channel.push(true, &[&record])
            }
            ClientMessage::Input(_) | ClientMessage::Ping { .. } => {
                channel.push(false, &[&serde_json::to_vec(message).expect("a message is plain data")])
            }
            _ => return false,
        }
        self.flush(true);
        true
    }

    /// A packet that comes before the server's `packets` is dropped. It will be repeated.
    pub(crate) fn receive(&mut self, packet: &[u8], carrier: Carrier) -> Result<(), Error> {
        let Some(channel) = &mut self.channel else { return Ok(()) };
        channel.receive(packet, carrier, Instant::now()).map_err(Error::unreadable)?;
        self.flush(false);
        Ok(())
    }

    /// The next message that has come whole in the server's stream.
    pub(crate) fn next_message(&mut self) -> Result<Option<ServerMessage>, Error> {
        let Some(channel) = &mut self.channel else { return Ok(None) };
        match channel.next_record() {
            Ok(None) => Ok(None),
            Ok(Some(Record::Text(text))) => serde_json::from_slice(text).map(Some).map_err(Error::unreadable),
            Ok(Some(Record::Binary(bytes))) => {
                Ok(Some(ServerMessage::Batch(Box::new(binary::decode(bytes).map_err(Error::unreadable)?))))
            }
            Err(bad) => {
                // The stream cannot be read past a bad record, and keeping it would give this error on every call.
                self.channel = None;
                Err(Error::unreadable(bad))
            }
        }
    }

    /// Waits for a datagram, a session or a timer, and deals with it. It is cancel-safe.
    pub(crate) async fn step(&mut self) -> Result<(), Error> {
        let alarms = [self.channel.as_ref().and_then(Channel::deadline), self.next_datagram(Instant::now())];
        let alarm = alarms.into_iter().flatten().min();
        tokio::select! {
            biased;
            Some(received) = async { Some(self.session.as_ref()?.receive().await) } => match received {
                Some(datagram) => {
                    self.bytes_read += datagram.len() as u64;
                    self.receive(&datagram, Carrier::Datagram)?;
                }
                None => self.session = None,
            },
            Some(opened) = self.opening.join_next() => self.session = opened.ok(),
            () = sleep_until(alarm.unwrap_or(self.sent_at).into()), if alarm.is_some() => self.flush(false),
            else => std::future::pending().await,
        }
        Ok(())
    }

    /// When to acknowledge or repeat, if no input is sent first.
    fn next_datagram(&self, now: Instant) -> Option<Instant> {
        let channel = self.channel.as_ref().filter(|_| self.session.is_some())?;
        (channel.owes_ack() || (channel.has_waiting() && channel.is_proven(now)))
            .then(|| self.sent_at + PAUSE)
    }

    fn flush(&mut self, has_news: bool) {
        let (now, mut packet) = (Instant::now(), Vec::new());
        let is_due = has_news || self.next_datagram(now).is_some_and(|at| at <= now);
        let Some(channel) = &mut self.channel else { return };
        if channel.needs_socket(now) {
            channel.write_to_socket(&mut packet, |packet| self.for_socket.push_back(packet.to_vec()));
        }
        if let Some(session) = self.session.as_ref().filter(|_| is_due) {
            channel.write_datagrams(&mut packet, |packet| session.send(packet));
            self.sent_at = now;
        }
    }
}

/// An HTTP datagram starts with a quarter of its request's stream id, and the request is on the first stream.
const PREFIX: &[u8] = &[0];

pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Dropping it closes it.
pub(crate) struct Session {
    connection: Connection,
    /// Kept open, because closing any of these streams would end the session.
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

    /// A datagram that cannot be sent is dropped.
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
