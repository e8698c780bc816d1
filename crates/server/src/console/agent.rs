//! Answers the console's questions about this node, whichever node asks them. Reading its figures asks no worker.

use super::enforcer::Enforcer;
use super::question::{Question, RoomQuery};
use crate::admission::{Address, Proxies, Quota, TickLateness, by_operator};
use crate::cluster::{Asked, Relays};
use crate::decode::decode;
use crate::manager::{RoomSearch, Rooms};
use crate::metrics::GameMetrics;
use crate::modes::Modes;
use crate::refusals::{no_database, no_such_room};
use crate::room::{RoomSetup, SearchTerm};
use crate::tls::Certificates;
use brickpong_io::Backend;
use brickpong_protocol::admin::{NodeStatus, RoomDetail};
use brickpong_protocol::{ErrorCode, PersonId, Refusal, RoomCode};
use brickpong_store::{Cluster, Store, now_ms};
use cpu_time::ProcessTime;
use serde::Serialize;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::sleep;

/// The first look at a room pings its clients, so it is looked at again while a round trip is missing.
const MORE_LOOKS: usize = 4;
const BETWEEN_LOOKS: Duration = Duration::from_millis(60);

pub(crate) struct Agent {
    pub(crate) rooms: Rooms,
    pub(crate) modes: Modes,
    pub(crate) store: Store,
    pub(crate) gauges: Gauges,
    pub(crate) enforcer: Arc<Enforcer>,
}

impl Agent {
    /// Answers the other nodes.
    pub(crate) async fn run(self: Arc<Self>, mut questions: UnboundedReceiver<Asked>) {
        while let Some((question, reply)) = questions.recv().await {
            let agent = self.clone();
            tokio::spawn(async move { reply.send(agent.answer(&question).await) });
        }
    }

    /// Takes a question and gives its answer, both as JSON.
    pub(super) async fn answer(&self, question: &[u8]) -> Vec<u8> {
        match decode(question) {
            Ok(Question::Status) => json(Ok(self.gauges.read(&self.rooms, &self.store).await)),
            Ok(Question::Rooms(RoomQuery { term, after, limit })) => {
                let search = RoomSearch { term: SearchTerm::new(&term), after, limit: limit as usize };
                json(Ok(self.rooms.search(search).await))
            }
            Ok(Question::Room(room)) => json(self.inspect(room).await.ok_or_else(|| no_such_room(room))),
            Ok(Question::Close { room, reason }) => json(self.close(room, &reason).await),
            Ok(Question::Kick { room, id, reason }) => json(self.kick(room, id, &reason).await),
            Ok(Question::Refresh) => json(self.enforcer.refresh().await.map_err(no_database)),
            Ok(Question::Drain(is_draining)) => {
                self.rooms.set_draining(is_draining).await;
                json(Ok(()))
            }
            Ok(Question::Create { setup, by }) => json(self.create(&setup, by).await),
            Err(unknown) => json::<()>(Err(unknown)),
        }
    }

    async fn inspect(&self, room: RoomCode) -> Option<RoomDetail> {
        let mut detail = self.rooms.inspect(room).await?;
        for _ in 0..MORE_LOOKS {
            if detail.people.iter().any(|person| person.connected && person.round_trip_ms.is_none()) {
                sleep(BETWEEN_LOOKS).await;
                detail = self.rooms.inspect(room).await?;
            }
        }
        Some(detail)
    }

    async fn create(&self, setup: &[u8], by: Address) -> Result<RoomCode, Refusal> {
        let setup = RoomSetup::restore(setup, &self.modes);
        self.rooms
            .create(setup.map_err(|cause| Refusal::new(ErrorCode::Unavailable, cause.to_string()))?, by)
            .await
    }

    async fn close(&self, room: RoomCode, reason: &str) -> Result<(), Refusal> {
        let refusal = by_operator(ErrorCode::RoomClosed, "An operator has closed this room.", reason);
        self.rooms.close(room, refusal).await.ok_or_else(|| no_such_room(room))?;
        let cause =
            "The room is closed, but the database has yet to take that. A restart would bring it back.";
        self.store.closing_written(room).await.map_err(|_| Refusal::new(ErrorCode::Unavailable, cause))
    }

    async fn kick(&self, room: RoomCode, id: PersonId, reason: &str) -> Result<String, Refusal> {
        let refusal = by_operator(ErrorCode::Kicked, "An operator has removed you from the room.", reason);
        let name = self.rooms.kick(room, id, refusal).await.ok_or_else(|| no_such_room(room))?;
        name.ok_or_else(|| {
            Refusal::new(ErrorCode::NotFound, "Nobody in that room has that id. They may have left.")
        })
    }
}

fn json<T: Serialize>(answer: Result<T, Refusal>) -> Vec<u8> {
    serde_json::to_vec(&answer).expect("an answer is plain data")
}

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
