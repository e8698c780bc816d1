//! One node's figures. Reading them asks no worker.

use crate::admission::{Proxies, Quota, TickLateness};
use crate::cluster::Relays;
use crate::manager::Rooms;
use crate::metrics::GameMetrics;
use crate::tls::Certificates;
use brickpong_io::Backend;
use brickpong_protocol::admin::NodeStatus;
use brickpong_store::{Cluster, Store, now_ms};
use cpu_time::ProcessTime;
use std::sync::Arc;
use std::time::Instant;

pub(crate) struct Gauges {
    pub(crate) started: Instant,
    pub(crate) backend: Backend,
    pub(crate) certificates: Option<Certificates>,
    pub(crate) workers: u16,
    pub(crate) games: GameMetrics,
    pub(crate) lateness: TickLateness,
    pub(crate) sockets: Quota,
    pub(crate) proxies: Proxies,
    pub(crate) relays: Option<Arc<Relays>>,
}

impl Gauges {
    pub(super) async fn read(&self, rooms: &Rooms, store: &Store) -> NodeStatus {
        let (population, health) = (rooms.population().await, store.health());
        let mut warnings = self.proxies.warnings(Instant::now());
        warnings.extend(self.certificates.iter().flat_map(|certificates| certificates.warnings(now_ms())));
        let backup = store.backup_status();
        warnings.extend(backup.as_ref().and_then(|backup| backup.failure.clone()));
        NodeStatus {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            io: self.backend.to_string(),
            workers: self.workers,
            draining: store.cluster().is_some_and(Cluster::is_draining),
            uptime_ms: self.started.elapsed().as_millis() as u64,
            rooms: population.rooms,
            playing_rooms: population.playing_rooms,
            players: population.players,
            spectators: population.spectators,
            connections: self.sockets.held(),
            relays: self.relays.as_ref().map_or(0, |relays| relays.count() as u64),
            tick_lateness_ms: self.lateness.mean(Instant::now()).as_secs_f64() * 1000.0,
            store_up: health.reachable,
            store_queued: health.queued,
            cpu_ms: ProcessTime::now().as_duration().as_millis() as u64,
            sent_bytes: self.games.sent_bytes.get(),
            ticks: self.games.ticks.get(),
            certificate_expires_at_ms: self.certificates.as_ref().and_then(Certificates::expiry_ms),
            makes_backups: backup.is_some(),
            backup_age_ms: backup.and_then(|backup| backup.newest_ms).map(|at_ms| now_ms() - at_ms),
            warnings,
        }
    }
}
