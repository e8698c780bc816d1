//! Starting and stopping.

use crate::archive::Archive;
use crate::cluster::Cluster;
use crate::gate::Gate;
use crate::manager::{Manager, Rooms};
use crate::metrics::Metrics;
use crate::modes::Modes;
use crate::{Settings, Shared, http};
use brickpong_sim::Mode;
use brickpong_store::{OpenError, Options, Store};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{info, warn};

/// With the 2 s that the store may take, stopping stays under 3 s.
const TIME_TO_SAVE: Duration = Duration::from_millis(800);
const TIME_TO_SAY_GOODBYE: Duration = Duration::from_millis(500);

/// A server with its database open and its saved rooms running.
pub struct Server {
    shared: Arc<Shared>,
    background: JoinSet<()>,
}

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StartError(OpenError);

/// Why the rooms could not be saved as the server stopped. They resume from their last checkpoints.
#[derive(Debug, thiserror::Error)]
#[error("the rooms were not saved, and will resume from their last checkpoints: {0}")]
pub struct StopError(String);

impl StartError {
    /// Whether another running server has the same SQLite file.
    pub fn is_database_in_use(&self) -> bool {
        matches!(self.0, OpenError::InUse { .. })
    }
}

impl Server {
    /// `modes` are offered beside the built-in ones. `address` is where this server will listen.
    pub async fn open(
        settings: Settings,
        modes: Vec<Mode>,
        database: &str,
        address: SocketAddr,
    ) -> Result<Server, StartError> {
        let advertise = settings.advertise.clone().or_else(|| Some(address.to_string()));
        let options = Options { url: database.to_owned(), advertise, keep_matches: settings.keep_matches };
        let (store, saved, notices) = Store::open(options).await.map_err(StartError)?;
        let (rooms, requests) = Rooms::channel();
        let epoch = Instant::now();
        let shared = Arc::new(Shared {
            gate: Gate::new(settings.clone(), epoch),
            modes: Modes::new(modes),
            archive: Archive::new(store.clone()),
            cluster: Cluster::default(),
            metrics: Metrics::new(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
            settings,
            rooms,
            store,
            epoch,
        });
        info!(%address, saved_rooms = saved.len(), "started");
        let mut background = JoinSet::new();
        background.spawn(Manager::new(shared.clone(), saved).run(requests, notices));
        Ok(Server { shared, background })
    }

    /// Serves until `stop` is ready, and then saves every room. With a listener of its own, `/metrics` is only there.
    pub async fn run(
        mut self,
        listener: TcpListener,
        metrics: Option<TcpListener>,
        stop: impl Future<Output = ()>,
    ) -> Result<(), StopError> {
        let shared = &self.shared;
        self.background.spawn(http::accept(
            listener,
            http::routes(shared, metrics.is_none()),
            shared.clone(),
        ));
        if let Some(listener) = metrics {
            self.background.spawn(http::accept(listener, http::metrics_routes(shared), shared.clone()));
        }
        stop.await;

        info!("stopping");
        shared.stopping.cancel();
        shared.store.begin_draining();
        if timeout(TIME_TO_SAVE, shared.rooms.stop()).await.is_err() {
            warn!("some rooms were not saved in time, and will resume from their last checkpoints");
        }
        shared.tasks.close();
        let (released, _) =
            tokio::join!(shared.store.release(), timeout(TIME_TO_SAY_GOODBYE, shared.tasks.wait()));
        released.map_err(|cause| StopError(cause.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Link, Outgoing};
    use crate::manager::Destination;
    use crate::room::{Arrival, Claim};
    use brickpong_client::Endpoint;
    use brickpong_protocol::{ClientMessage, ErrorCode, Join, Refusal, ServerMessage};

    /// Panics inside the game task of whichever room it joins.
    struct Bomb;

    impl Link for Bomb {
        fn is_behind(&self) -> bool {
            false
        }

        fn send(&self, _: &mut Outgoing) -> usize {
            panic!("the test's own fault")
        }

        fn close(&self, _: Option<Refusal>) {}
    }

    #[tokio::test]
    async fn a_panic_ends_one_room_and_its_players_are_told() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let server =
            Server::open(Settings::from_flags(&[]), Vec::new(), "sqlite::memory:", address).await.unwrap();
        let shared = server.shared.clone();
        tokio::spawn(server.run(listener, None, std::future::pending()));
        let endpoint: Endpoint = format!("http://{address}").parse().unwrap();
        let mut doomed = endpoint.join(Join::new("Ada")).await.unwrap();
        let mut elsewhere = Join::new("Bo");
        elsewhere.mode = Some("classic".to_owned());
        let mut spared = endpoint.join(elsewhere).await.unwrap();

        let room = Destination::Code(doomed.welcome().unwrap().room);
        let arrival = Arrival { claim: Claim::Spectate, broadcast_hz: 30 };
        shared.rooms.join(room, arrival, Arc::new(Bomb)).await.unwrap();

        let closed = doomed.closed().await;
        assert_eq!((closed.refusal.unwrap().code, closed.code), (ErrorCode::RoomCrashed, Some(1011)));
        spared.send(&ClientMessage::Ping { id: 7 }).await.unwrap();
        while !matches!(spared.next().await.unwrap(), ServerMessage::Pong { id: 7, .. }) {}
        assert_eq!(endpoint.rooms().await.unwrap().len(), 1);
        endpoint.join(Join::new("Ada")).await.unwrap();
    }
}
