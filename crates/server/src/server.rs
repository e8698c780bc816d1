//! The wiring: it makes each part, hands it what it uses, and starts and stops the whole.

mod api;
mod base;
mod console;
mod contests;
mod datagrams;
mod errors;
mod games;
mod https;
mod sockets;
#[cfg(test)]
mod tests;

pub use errors::{StartError, StopError};

use self::base::Base;
use self::errors::Cause;
use self::games::Games;
use self::https::Https;
use self::sockets::Sockets;
use crate::admission::OriginPolicy;
use crate::cluster::Relays;
use crate::console::{AdminToken, Gate};
use crate::http::{self, ApiLimits, ConsoleRoutes, Served, TlsHandshakes};
use crate::modes::Modes;
use crate::settings::Settings;
use crate::site::SiteInfo;
use axum::Router;
use brickpong_sim::Mode;
use brickpong_store::{Options, Store};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::sync::mpsc::unbounded_channel;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tracing::{info, warn};

/// With the 2 s that the store may take, stopping stays under 3 s.
const TIME_TO_SAVE: Duration = Duration::from_millis(800);
const TIME_TO_CLOSE_SOCKETS: Duration = Duration::from_millis(500);

/// A server with its database open and its saved rooms running.
pub struct Server {
    base: Base,
    games: Games,
    relays: Option<Arc<Relays>>,
    routes: Router,
    machine_routes: Router,
    site_info: SiteInfo,
    metrics_routes: Router,
    https: Option<Https>,
    /// The port that only sends clients on to https.
    http_listener: Option<TcpListener>,
    /// Until the console is opened.
    console: Option<ConsoleRoutes>,
    console_listener: Option<(TcpListener, Router)>,
    /// Once the console is opened.
    gate: Option<Arc<Gate>>,
    background: JoinSet<()>,
}

impl Server {
    /// `modes` are offered beside the built-in ones. `address` is where this server will listen.
    pub async fn open(
        settings: Settings,
        modes: Vec<Mode>,
        database: &str,
        address: SocketAddr,
    ) -> Result<Server, StartError> {
        settings.io.check().map_err(|cause| Cause::NoUring(cause.to_string())).map_err(StartError)?;
        let no_https = |cause| StartError(Cause::NoHttps(cause));
        let source = settings.https.source().map_err(no_https)?;
        let mut https = source.as_ref().map(Https::new).transpose().map_err(no_https)?;
        let site_info =
            SiteInfo::open(settings.site_name.clone(), settings.about.as_deref(), https.is_some());
        let site_info = site_info.map_err(Cause::BadAbout).map_err(StartError)?;
        let options = Options {
            url: database.to_owned(),
            advertise: Some(settings.advertise(address)),
            keep_matches: settings.keep_matches,
            keep_contest_matches: settings.keep_contest_matches,
            max_bytes: settings.max_database_bytes,
            backups: settings.backups(),
        };
        let (store, saved, notices) =
            Store::open(options).await.map_err(Cause::Database).map_err(StartError)?;
        info!(%address, saved_rooms = saved.len(), max_database_bytes = store.max_bytes(), "started");
        if let Some((https, source)) = https.as_mut().zip(source) {
            https.restore(&source, &store).await.map_err(no_https)?;
        }

        let certificates = https.as_ref().map(|https| https.certificates.clone());
        let (base, mut background) = (Base::new(settings, certificates, store, modes), JoinSet::new());
        let games = Games::start(&base, saved, notices, &mut background)
            .map_err(|cause| Cause::NoWorkers(cause.to_string()))
            .map_err(StartError)?;
        datagrams::start(&base, &games, address, &mut background);
        let (contests, contest_routes) = contests::start(&base, &games.rooms, &mut background);
        let (questions, asked) = unbounded_channel();
        let sockets = Sockets::start(&base, &games, contests, questions, &mut background);
        let fleet = console::start(&base, &games, &sockets, address, asked, &mut background).await;
        let fleet = fleet.map_err(|cause| Cause::NoBans(cause.to_string())).map_err(StartError)?;

        let (moderation_routes, console) = console::routes(&base, &sockets, fleet.clone());
        let routes = api::routes(&base, &games, fleet, &mut background);
        Ok(Server {
            routes: routes.merge(sockets.routes()).merge(contest_routes).merge(moderation_routes),
            machine_routes: api::machine_routes(&base, &sockets),
            https,
            http_listener: None,
            metrics_routes: api::metrics_routes(&base, &games, &sockets),
            site_info,
            console: Some(console),
            console_listener: None,
            gate: None,
            relays: sockets.relays,
            base,
            games,
            background,
        })
    }

    /// Has [`run`](Self::run) serve the console at `/admin`. With a listener of its own, it is only there.
    /// A second call does nothing.
    pub fn open_console(&mut self, token: AdminToken, listener: Option<TcpListener>) {
        let Some(console) = self.console.take() else { return };
        let gate = Gate::new(token, self.base.settings.limits.max_wrong_admin_tokens);
        let routes = console.open(self.gate.insert(Arc::new(gate)).clone(), listener.is_none());
        match listener {
            Some(listener) => self.console_listener = Some((listener, routes)),
            None => self.routes = std::mem::take(&mut self.routes).merge(routes),
        }
    }

    /// Has [`run`](Self::run) answer plain HTTP here, if the server has https: with a redirect, or for ACME.
    pub fn open_http(&mut self, listener: TcpListener) {
        self.http_listener = Some(listener);
    }

    /// The way to change the operator's modes while the server runs.
    #[doc(hidden)]
    pub fn modes(&self) -> Modes {
        self.base.modes.clone()
    }

    /// Serves until `stop` is ready, and then saves every room. `metrics` serves `/metrics` to anyone who reaches it.
    pub async fn run(
        self,
        listener: TcpListener,
        metrics: Option<TcpListener>,
        stop: impl Future<Output = ()>,
    ) -> Result<(), StopError> {
        let Server { base, routes, mut background, .. } = self;
        let (acceptor, origins) = (api::acceptor(&base), OriginPolicy::new(&base.settings.allow_origin));
        let with_metrics = |gate| {
            let metrics = http::probes::private(self.metrics_routes.clone(), metrics.is_none(), gate);
            self.machine_routes.clone().merge(metrics)
        };
        // No token is taken in the clear.
        let (routes, plain) = (routes.merge(with_metrics(self.gate)), with_metrics(None));
        if let Some(listener) = metrics {
            background.spawn(acceptor.clone().serve(listener, Served::plain(self.metrics_routes)));
        }
        if let Some((listener, routes)) = self.console_listener {
            let routes = http::finish_console(routes, acceptor.proxies.clone(), origins.clone());
            background.spawn(acceptor.apart().serve(listener, Served::plain(routes)));
        }
        let (limits, moderation) =
            (Arc::new(ApiLimits::start(&base.settings.limits)), base.room_config.moderation.clone());
        let routes = http::finish(
            routes,
            self.site_info,
            acceptor.proxies.clone(),
            origins.clone(),
            limits,
            moderation,
        );
        let routes = http::probes::counted(routes, base.requests.clone());
        let served = match self.https {
            None => Served::plain(routes),
            Some(https) => {
                let handshakes = Arc::new(TlsHandshakes::start(&https.certificates));
                let port = |listener: &TcpListener| listener.local_addr().map_or(0, |address| address.port());
                let redirects =
                    https.start(port(&listener), self.http_listener.as_ref().map(port), &mut background);
                let plain = http::finish_plain(plain.merge(redirects), acceptor.proxies.clone(), origins);
                if let Some(listener) = self.http_listener {
                    background.spawn(acceptor.clone().serve(listener, Served::plain(plain.clone())));
                }
                Served { plain, encrypted: Some((handshakes, http::insist_on_https(routes))) }
            }
        };
        background.spawn(acceptor.serve(listener, served));
        stop.await;
        shut_down(&base, &self.games, self.relays.as_deref()).await
    }
}

async fn shut_down(base: &Base, games: &Games, relays: Option<&Relays>) -> Result<(), StopError> {
    info!("stopping");
    base.stopping.cancel();
    base.store.begin_draining();
    if timeout(TIME_TO_SAVE, games.rooms.stop()).await.is_err() {
        warn!("some rooms were not saved in time, and will resume from their last checkpoints");
    }
    base.tasks.close();
    let closing = async {
        games.workers.stop().await;
        // Only now do the links have the last frames of the rooms that were saved.
        if let Some(relays) = relays {
            relays.links.close().await;
        }
        base.tasks.wait().await;
    };
    let (saved, _) = tokio::join!(base.store.release(), timeout(TIME_TO_CLOSE_SOCKETS, closing));
    saved.map_err(StopError::from)
}
