//! The wiring of plain HTTP: rooms, modes, records, probes and metrics.

use super::base::Base;
use super::games::Games;
use super::sockets::Sockets;
use crate::admission::Quota;
use crate::archive::ReplayMaker;
use crate::console::Fleet;
use crate::http::rooms::RoomOpener;
use crate::http::{self, Acceptor, Timeouts};
use crate::metrics::{Exporter, Sample};
use crate::sharing::{ModeChecker, Publisher};
use crate::tls::Certificates;
use axum::Router;
use brickpong_store::now_ms;
use std::sync::Arc;
use tokio::task::JoinSet;

pub(super) fn routes(base: &Base, games: &Games, fleet: Fleet, background: &mut JoinSet<()>) -> Router {
    let Base { settings, store, modes, library, .. } = base;
    let (history, replays) = (store.history().clone(), ReplayMaker::new(store.history().clone()));
    background.spawn(replays.clone().run());
    let checker = Arc::new(ModeChecker::new(&settings.limits, base.lateness.clone()));
    let publisher = Arc::new(Publisher::new(checker.clone(), base.shared_modes.clone(), &settings.limits));
    let opener = RoomOpener {
        fleet,
        modes: library.clone(),
        drafts: publisher.clone(),
        max_body_bytes: settings.limits.max_message_bytes,
        physics_hz: settings.physics_hz,
    };
    http::rooms::routes(opener, games.rooms.clone(), store.cluster().cloned())
        .merge(http::history::routes(
            history.clone(),
            replays,
            modes.clone(),
            base.room_config.moderation.clone(),
        ))
        .merge(http::journeys::routes(library.clone(), history.clone()))
        .merge(http::players::routes(history, modes.clone()))
        .merge(http::modes::routes(library.clone(), publisher, store.shared_modes()))
        .merge(http::mode_checks::routes(checker))
        .merge(http::qr::routes())
        .merge(http::key_cookie::routes())
}

/// What balancers and other nodes ask for. They speak plain HTTP even to a server that has https.
pub(super) fn machine_routes(base: &Base, sockets: &Sockets) -> Router {
    http::probes::routes(base.stopping.clone(), base.store.cluster().cloned()).merge(http::link::routes(
        sockets.relays.clone(),
        base.connection_quota(),
        base.stopping.clone(),
    ))
}

pub(super) fn metrics_routes(base: &Base, games: &Games, sockets: &Sockets) -> Router {
    let disconnects = sockets.upgrader.config.disconnects.clone();
    let exporter = Exporter {
        games: games.metrics.clone(),
        disconnects,
        requests: base.requests.clone(),
        started_seconds: now_ms() / 1000,
        sample: Box::new(sampler(base, sockets)),
    };
    http::probes::metrics_routes(exporter, games.rooms.clone(), base.store.clone())
}

pub(super) fn acceptor(base: &Base) -> Acceptor {
    let limits = &base.settings.limits;
    Acceptor {
        quota: base.connection_quota(),
        proxies: base.proxies.clone(),
        keep_alive: Quota::connections(
            limits.max_connections.div_ceil(2),
            limits.max_connections_per_address.div_ceil(2),
        ),
        timeouts: Timeouts { request: limits.handshake_timeout, idle: limits.idle_timeout },
    }
}

/// Reads the figures that the parts keep for themselves.
fn sampler(base: &Base, sockets: &Sockets) -> impl Fn() -> Vec<Sample> + use<> {
    let (store, tasks) = (base.store.clone(), base.tasks.clone());
    let (relays, sockets) = (sockets.relays.clone(), sockets.upgrader.quota.clone());
    let (certificates, workers) = (base.certificates.clone(), base.settings.workers());
    move || {
        let health = store.health();
        let (relayed, links) =
            relays.as_ref().map_or((0, 0), |relays| (relays.count(), relays.links.count()));
        vec![
            Sample::Gauge(
                "workers",
                "Threads that run rooms, and so the cores that games can use",
                workers.into(),
            ),
            Sample::Gauge("connections", "Open WebSockets", sockets.held().into()),
            Sample::Gauge("relays", "Clients relayed to a room on another node", relayed as i64),
            Sample::Gauge("links", "Links to other nodes", links as i64),
            Sample::Gauge("tasks", "Game tasks and connection tasks", tasks.len() as i64),
            Sample::Gauge(
                "store_up",
                "1 if the database answers and no write is failing",
                health.reachable.into(),
            ),
            Sample::Gauge("store_queued", "Rooms and matches that wait to be written", health.queued as i64),
            Sample::Counter("store_write_failures", "Writes that failed", health.write_failures),
            Sample::Counter("store_dropped_matches", "Finished matches given up", health.dropped),
            Sample::Gauge(
                "https",
                "1 if the server has https of its own, with or without a certificate",
                certificates.is_some().into(),
            ),
            Sample::Gauge(
                "certificate_expiry_timestamp_seconds",
                "When the first of its certificates expires. 0 without https, and while a name has none",
                certificates.as_ref().and_then(Certificates::expiry_ms).unwrap_or(0) / 1000,
            ),
            Sample::Counter(
                "certificate_order_failures",
                "Orders by this node that gave no certificate",
                certificates.as_ref().map_or(0, |certificates| certificates.failed_orders.get()),
            ),
        ]
    }
}
