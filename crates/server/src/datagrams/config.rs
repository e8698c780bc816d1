//! How QUIC is set up: for a thin flow of datagrams, and with little room for anything else.

use crate::tls::provider;
use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::crypto::rustls::QuicServerConfig;
use quinn_proto::{Endpoint, ServerConfig, TransportConfig, VarInt};
use rustls::crypto::CryptoProvider;
use rustls::crypto::ring::kx_group::{SECP256R1, X25519};
use rustls::server::ResolvesServerCert;
use rustls::version::TLS13;
use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

const IDLE_TIMEOUT_MS: u32 = 5000;
/// Often enough for a session to outlast the loss of one, and to keep its way through a NAT.
const KEEP_ALIVE: Duration = Duration::from_secs(2);
/// What a session may hold of each of these: one stream's bytes, datagrams to send, and datagrams to read.
pub(super) const BUFFER_BYTES: u16 = 8 << 10;
/// HTTP/3 needs three one-way streams, and a browser may open more of reserved types.
const STREAMS: u8 = 8;
const BYTES_IN_FLIGHT: u64 = 32 << 10;

pub(super) fn endpoint(certificates: Arc<dyn ResolvesServerCert>) -> Endpoint {
    // Without P-384, which no browser needs, and which is slow enough to hold up the other players' packets.
    let provider = CryptoProvider { kx_groups: vec![X25519, SECP256R1], ..Arc::unwrap_or_clone(provider()) };
    let mut tls = rustls::ServerConfig::builder_with_provider(provider.into())
        .with_protocol_versions(&[&TLS13])
        .expect("ring has TLS 1.3")
        .with_no_client_auth()
        .with_cert_resolver(certificates);
    (tls.alpn_protocols, tls.send_tls13_tickets) = (vec![b"h3".to_vec()], 0);

    let mut transport = TransportConfig::default();
    transport
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .initial_rtt(Duration::from_millis(100))
        .max_concurrent_bidi_streams(STREAMS.into())
        .max_concurrent_uni_streams(STREAMS.into())
        .stream_receive_window(BUFFER_BYTES.into())
        .receive_window((2 * BUFFER_BYTES).into())
        .datagram_receive_buffer_size(Some(BUFFER_BYTES.into()))
        .datagram_send_buffer_size(BUFFER_BYTES.into())
        .mtu_discovery_config(None)
        .congestion_controller_factory(Arc::new(FixedWindow));

    let tls = QuicServerConfig::try_from(tls).expect("ring has the cipher that QUIC starts with");
    let mut server = ServerConfig::with_crypto(Arc::new(tls));
    server
        .transport_config(Arc::new(transport))
        .incoming_buffer_size(BUFFER_BYTES.into())
        // A session that moved would send to an address that has not been proven, or checked against the bans.
        .migration(false);
    Endpoint::new(Arc::default(), Some(Arc::new(server)), false, None)
}

/// The game sends at its own low rate, and never more after a loss. A controller that took each loss for congestion
/// would shrink its window to two packets and then hold batches back, on the very networks that datagrams are for.
#[derive(Clone)]
struct FixedWindow;

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        BYTES_IN_FLIGHT
    }

    fn initial_window(&self) -> u64 {
        BYTES_IN_FLIGHT
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(FixedWindow)
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(FixedWindow)
    }
}
