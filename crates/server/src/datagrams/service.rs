//! Binding the port, starting the listener, and keeping the certificate fresh.

use super::certificate::ShortLived;
use super::config;
use super::listener::{Deliver, Guards, Listener, State};
use super::offers::Offers;
use super::port::{Intake, Port};
use super::session::Shared;
use crate::game::Ticker;
use crate::settings::PublicAddress;
use prometheus_client::metrics::gauge::Gauge;
use rustls::server::ResolvesServerCert;
use std::net::SocketAddr;
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};
use tokio::time::sleep;
use tracing::{info, warn};

const BIND_EVERY: Duration = Duration::from_millis(500);
const RENEW_EVERY: Duration = Duration::from_mins(10);

pub(crate) struct DatagramService {
    pub(crate) address: SocketAddr,
    pub(crate) public_address: Option<PublicAddress>,
    /// The server's https certificates, if it has any.
    pub(crate) certificates: Option<Arc<dyn ResolvesServerCert>>,
    pub(crate) guards: Guards,
    /// The grid on which the workers take their commands.
    pub(crate) ticks: Ticker,
    pub(crate) open_sessions: Gauge,
    pub(crate) deliver: Deliver,
}

/// Stops the listener when it is dropped.
struct Closer(Arc<Shared>);

impl DatagramService {
    /// Serves until it is dropped. `announce` is called once offers can be made.
    pub(crate) async fn run(self, announce: impl FnOnce(Arc<Offers>)) {
        let DatagramService { address, public_address, certificates, guards, ticks, open_sessions, deliver } =
            self;
        let (port, intake) = bind_when_free(address).await;
        // The server's own certificate may not name the host of a public address.
        let (certificates, short_lived) = match certificates.filter(|_| public_address.is_none()) {
            Some(own) => (own, None),
            None => {
                let short_lived = Arc::new(ShortLived::new(SystemTime::now()));
                (short_lived.clone() as Arc<dyn ResolvesServerCert>, Some(short_lived))
            }
        };
        let offers = Arc::new(Offers::new(address, public_address, short_lived.clone()));
        let (sender, events) = mpsc::channel();
        let closer = Closer(Arc::new(Shared { port, events: sender, open_sessions }));
        let listener = Listener {
            endpoint: config::endpoint(certificates),
            shared: closer.0.clone(),
            events,
            offers: offers.clone(),
            guards,
            deliver,
            state: State::default(),
        };
        let thread = std::thread::Builder::new().name("datagrams".to_owned());
        if let Err(error) = thread.spawn(move || listener.run(intake, ticks)) {
            return warn!(%error, "the thread for datagrams cannot start, so players stay on their WebSockets");
        }
        announce(offers);
        loop {
            sleep(RENEW_EVERY).await;
            short_lived.iter().for_each(|certificate| certificate.renew(SystemTime::now()));
        }
    }
}

impl Drop for Closer {
    fn drop(&mut self) {
        self.0.port.close();
    }
}

/// Waits until the port can be bound. Another program may have it, or for a moment the server that this one replaces.
async fn bind_when_free(address: SocketAddr) -> (Port, Intake) {
    let error = match Port::bind(address) {
        Ok(bound) => return bound,
        Err(error) => error,
    };
    warn!(%address, %error, "the UDP port cannot be had, so players stay on their WebSockets until it can");
    loop {
        sleep(BIND_EVERY).await;
        if let Ok(bound) = Port::bind(address) {
            info!(%address, "the UDP port is open");
            return bound;
        }
    }
}
