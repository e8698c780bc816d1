//! The wiring: it makes each part, hands it what it uses, and starts and stops the whole.

mod console;

use self::console::ConsoleParts;
use crate::admission::{
    GuessLimiter, Moderation, NewRoomLimiter, OriginPolicy, Quota, RequestLimiter, TickLateness,
    TrustedProxies,
};
use crate::archive::ReplayMaker;
use crate::cluster::{Host, JoinRouter, Links, Relays, watch_for_cut_off};
use crate::console::{AdminToken, Gauges};
use crate::contest::{
    Booker, ContestSessions, DailyChallenge, Editor, Founder, Matchmaker, RankedQueue, Referee, Registrar,
    RegistrarTask,
};
use crate::game::Schedule;
use crate::http::rooms::RoomOpener;
use crate::http::{self, Acceptor, ApiLimits, ConsoleRoutes, Timeouts, Upgrader};
use crate::manager::{Manager, RoomFactory, Rooms};
use crate::metrics::{DisconnectCounter, Exporter, GameMetrics, Sample};
use crate::modes::Modes;
use crate::room::RoomConfig;
use crate::session::JoinReader;
use crate::session::pongo::PongoSessions;
use crate::settings::Settings;
use crate::sharing::{ModeChecker, ModeLibrary, Publisher};
use crate::socket::SocketConfig;
use crate::worker::{GameSpawner, Outputs, Workers};
use axum::Router;
use brickpong_sim::Mode;
use brickpong_store::{OpenError, Options, Store, StoreError};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::net::TcpListener;
use tokio::sync::mpsc::unbounded_channel;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{info, warn};

/// With the 2 s that the store may take, stopping stays under 3 s.
const TIME_TO_SAVE: Duration = Duration::from_millis(800);
const TIME_TO_CLOSE_SOCKETS: Duration = Duration::from_millis(500);

/// A server with its database open and its saved rooms running.
pub struct Server {
    routes: Router,
    metrics_routes: Router,
    /// Until the console is opened.
    console: Option<ConsoleRoutes>,
    console_listener: Option<(TcpListener, Router)>,
    moderation: Moderation,
    acceptor: Acceptor,
    origins: OriginPolicy,
    api_limits: ApiLimits,
    modes: Modes,
    rooms: Rooms,
    workers: Workers,
    relays: Option<Arc<Relays>>,
    store: Store,
    /// The game tasks and the connection tasks.
    tasks: TaskTracker,
    stopping: CancellationToken,
    background: JoinSet<()>,
}

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StartError(Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Database(OpenError),
    #[error(
        "io_uring cannot be used here: {0}. It needs Linux 6.1, and containers often forbid it. Give --io auto or --io portable"
    )]
    NoUring(std::io::Error),
    #[error("the workers cannot be started: {0}. Give fewer --workers, or --io portable")]
    NoWorkers(std::io::Error),
    #[error("the bans cannot be read. {0}")]
    NoBans(StoreError),
}

/// Why the rooms could not be saved as the server stopped. They resume from their last checkpoints.
#[derive(Debug, thiserror::Error)]
#[error("the rooms were not saved, and will resume from their last checkpoints: {0}")]
pub struct StopError(String);

impl StartError {
    /// Whether another running server has the same SQLite file.
    pub fn is_database_in_use(&self) -> bool {
        matches!(self.0, Cause::Database(OpenError::InUse { .. }))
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
        let (backend, why_not_uring) = settings.io.resolve().map_err(Cause::NoUring).map_err(StartError)?;
        let advertise = settings.advertise.clone().or_else(|| Some(address.to_string()));
        let Settings { keep_matches, keep_contest_matches, .. } = settings;
        let options = Options { url: database.to_owned(), advertise, keep_matches, keep_contest_matches };
        let (store, saved, notices) =
            Store::open(options).await.map_err(Cause::Database).map_err(StartError)?;
        info!(%address, saved_rooms = saved.len(), "started");
        info!(io = %backend, why_not_uring = why_not_uring.map(tracing::field::display), "IO path chosen");
        let Settings { limits, physics_hz, broadcast_hz, .. } = settings;
        let (modes, epoch) = (Modes::new(modes), Instant::now());
        let (tasks, stopping, mut background) =
            (TaskTracker::new(), CancellationToken::new(), JoinSet::new());

        // Game tasks.
        let (games, lateness) = (GameMetrics::default(), TickLateness::new(epoch));
        let (reports, reported) = unbounded_channel();
        let outputs =
            Outputs { store: store.clone(), reports, metrics: games.clone(), lateness: lateness.clone() };
        let schedule = Schedule { epoch, broadcast_hz, keyframe_every: settings.keyframe_every() };
        let workers = Workers::start(settings.workers(), backend, epoch, &outputs)
            .map_err(Cause::NoWorkers)
            .map_err(StartError)?;
        let spawner =
            GameSpawner { schedule, workers: workers.clone(), store: store.clone(), tasks: tasks.clone() };

        // Players' modes.
        let shared_modes = (!settings.no_sharing).then(|| store.shared_modes());
        let library = ModeLibrary::new(modes.clone(), shared_modes.clone());
        let checker = Arc::new(ModeChecker::new(&limits, lateness.clone()));
        let publisher = Arc::new(Publisher::new(checker.clone(), shared_modes, &limits));

        // The room manager.
        let room_config = Arc::new(RoomConfig::new(&limits, broadcast_hz, modes.clone()));
        let moderation = room_config.moderation.clone();
        let factory = RoomFactory { config: room_config.clone(), physics_hz };
        let mut manager = Manager::new(
            factory,
            spawner,
            NewRoomLimiter::new(&limits, lateness.clone()),
            library.clone(),
            stopping.clone(),
        );
        saved.into_iter().for_each(|room| manager.restore(room));
        let (rooms, requests) = Rooms::channel();
        background.spawn(manager.run(requests, reported, notices));

        // Tournaments, ranked play and the daily board.
        let guesses = GuessLimiter::new(limits.max_wrong_codes);
        let booker = Booker { modes: modes.clone(), physics_hz };
        let (registrar, ranked, daily) = start_contests(&store, booker, &mut background);
        let founder = Founder::new(store.tournaments(), library.clone(), &limits);
        let contest_routes = http::tournaments::routes(
            founder,
            store.tournaments(),
            registrar.clone(),
            rooms.clone(),
            guesses.clone(),
        )
        .merge(http::ratings::routes(store.ladder(), modes.clone()))
        .merge(http::daily::routes(daily.clone()));
        let contests = ContestSessions {
            registrar,
            ranked,
            daily,
            modes: modes.clone(),
            rooms: rooms.clone(),
            guesses: guesses.clone(),
            entries: RequestLimiter::per_minute(limits.max_entries, "make", "entries"),
            moderation: moderation.clone(),
            stopping: stopping.clone(),
        };

        // Sessions, and routing between nodes.
        let connection_quota =
            || Quota::connections(limits.max_connections, limits.max_connections_per_address);
        let (sockets, seats) = (connection_quota(), Quota::seats(limits.max_seats_per_address));
        let reader = JoinReader {
            seats: seats.clone(),
            modes: library.clone(),
            guesses,
            moderation: moderation.clone(),
            timeout: limits.join_timeout,
            stopping: stopping.clone(),
        };
        let pongo = Arc::new(PongoSessions {
            rooms: rooms.clone(),
            modes: modes.clone(),
            seats,
            moderation: moderation.clone(),
        });
        let cluster = store.cluster().cloned();
        let peer_secret = cluster.as_ref().map(|cluster| Arc::<str>::from(cluster.peer_secret()));
        let (questions, asked) = unbounded_channel();
        let host = Arc::new(Host { reader, rooms: rooms.clone(), connections: sockets.clone(), questions });
        let relays = cluster.clone().map(|cluster| {
            let links = Links::new(cluster.address(), cluster.link_secret(), workers.clone(), host.clone());
            Arc::new(Relays::new(cluster, links))
        });
        let router = Arc::new(JoinRouter::new(host, relays.clone(), contests));
        if let Some(cluster) = cluster.clone() {
            background.spawn(watch_for_cut_off(cluster));
        }

        // Finished matches.
        let (history, replays) = (store.history().clone(), ReplayMaker::new(store.history().clone()));
        background.spawn(replays.clone().run());

        // HTTP.
        let disconnects = DisconnectCounter::default();
        let config = Arc::new(SocketConfig {
            max_message_bytes: limits.max_message_bytes,
            max_message_rate: limits.max_message_rate,
            ping_timeout: limits.ping_timeout,
            stalled_linger: limits.seat_grace,
            epoch,
            disconnects: disconnects.clone(),
        });
        let upgrader = Arc::new(Upgrader {
            config,
            quota: sockets.clone(),
            tasks: tasks.clone(),
            stopping: stopping.clone(),
        });
        let gauges = Gauges {
            started: epoch,
            backend,
            workers: settings.workers(),
            games: games.clone(),
            lateness,
            sockets: sockets.clone(),
            relays: relays.clone(),
        };
        let parts = ConsoleParts {
            address,
            store: store.clone(),
            rooms: rooms.clone(),
            workers: workers.clone(),
            room_config,
            gauges,
            asked,
            upgrader: upgrader.clone(),
            joins: router.clone(),
            limits,
        };
        let (moderation_routes, console) =
            parts.start(&mut background).await.map_err(Cause::NoBans).map_err(StartError)?;
        let opener = RoomOpener {
            rooms: rooms.clone(),
            modes: library.clone(),
            drafts: publisher.clone(),
            max_body_bytes: limits.max_message_bytes,
            physics_hz,
        };
        let routes = Router::new()
            .merge(http::sockets::client_routes(upgrader.clone(), router.clone()))
            .merge(http::sockets::peer_routes(upgrader.clone(), router, peer_secret))
            .merge(http::sockets::pongo_routes(upgrader, pongo))
            .merge(http::link::routes(relays.clone(), connection_quota(), stopping.clone()))
            .merge(http::peers::routes(cluster.clone()))
            .merge(http::rooms::routes(opener, cluster.clone()))
            .merge(http::history::routes(history.clone(), replays, modes.clone()))
            .merge(http::players::routes(history, modes.clone()))
            .merge(http::modes::routes(library, publisher, store.shared_modes()))
            .merge(http::mode_checks::routes(checker))
            .merge(contest_routes)
            .merge(moderation_routes)
            .merge(http::qr::routes())
            .merge(http::probes::routes(stopping.clone(), cluster));
        let sample = Box::new(sampler(sockets, relays.clone(), tasks.clone(), store.clone()));
        let metrics_routes =
            http::probes::metrics_routes(Exporter { games, disconnects, sample }, rooms.clone());
        let acceptor = Acceptor {
            quota: connection_quota(),
            proxies: TrustedProxies::new(&settings.trusted_proxy),
            keep_alive: Quota::connections(
                limits.max_connections.div_ceil(2),
                limits.max_connections_per_address.div_ceil(2),
            ),
            timeouts: Timeouts { request: limits.handshake_timeout, idle: limits.idle_timeout },
        };
        let origins = OriginPolicy::new(&settings.allow_origin);
        let api_limits = ApiLimits::start(&limits);
        Ok(Server {
            routes,
            metrics_routes,
            console: Some(console),
            console_listener: None,
            moderation,
            acceptor,
            origins,
            api_limits,
            modes,
            rooms,
            workers,
            relays,
            store,
            tasks,
            stopping,
            background,
        })
    }

    /// Has [`run`](Self::run) serve the console at `/admin`. With a listener of its own, it is only there.
    /// A second call does nothing.
    pub fn open_console(&mut self, token: AdminToken, listener: Option<TcpListener>) {
        match (self.console.take().map(|console| console.open(token)), listener) {
            (Some(routes), Some(listener)) => self.console_listener = Some((listener, routes)),
            (Some(routes), None) => self.routes = std::mem::take(&mut self.routes).merge(routes),
            (None, _) => {}
        }
    }

    /// The way to change the operator's modes while the server runs.
    #[doc(hidden)]
    pub fn modes(&self) -> Modes {
        self.modes.clone()
    }

    /// Serves until `stop` is ready, and then saves every room. With a listener of its own, `/metrics` is only there.
    pub async fn run(
        mut self,
        listener: TcpListener,
        metrics: Option<TcpListener>,
        stop: impl Future<Output = ()>,
    ) -> Result<(), StopError> {
        match metrics {
            Some(listener) => {
                _ = self.background.spawn(self.acceptor.clone().serve(listener, self.metrics_routes))
            }
            None => self.routes = self.routes.merge(self.metrics_routes),
        }
        let proxies = self.acceptor.proxies.clone();
        if let Some((listener, routes)) = self.console_listener {
            let routes = http::finish_console(routes, proxies.clone(), self.origins.clone());
            self.background.spawn(self.acceptor.apart().serve(listener, routes));
        }
        let routes = http::finish(self.routes, proxies, self.origins, self.api_limits, self.moderation);
        self.background.spawn(self.acceptor.serve(listener, routes));
        stop.await;

        info!("stopping");
        self.stopping.cancel();
        self.store.begin_draining();
        if timeout(TIME_TO_SAVE, self.rooms.stop()).await.is_err() {
            warn!("some rooms were not saved in time, and will resume from their last checkpoints");
        }
        self.tasks.close();
        let closing = async {
            self.workers.stop().await;
            // Only now do the links have the last frames of the rooms that were saved.
            if let Some(relays) = &self.relays {
                relays.links.close().await;
            }
            self.tasks.wait().await;
        };
        let (released, _) = tokio::join!(self.store.release(), timeout(TIME_TO_CLOSE_SOCKETS, closing));
        released.map_err(|cause| StopError(cause.to_string()))
    }
}

/// Spawns the tasks that contests need, and gives the ways to them.
fn start_contests(
    store: &Store,
    booker: Booker,
    background: &mut JoinSet<()>,
) -> (Registrar, RankedQueue, DailyChallenge) {
    let editor = Editor { tournaments: store.tournaments(), booker: booker.clone() };
    let ((registrar, requests), (ranked, arrivals)) = (Registrar::channel(), RankedQueue::channel());
    background.spawn(RegistrarTask::new(editor.clone()).run(requests));
    background.spawn(Matchmaker { ladder: store.ladder(), booker: booker.clone() }.run(arrivals));
    let (bookings, ladder, daily) = (store.bookings(), store.ladder(), store.daily_boards());
    background.spawn(Referee { bookings, editor, ladder, daily }.run());
    (registrar, ranked, DailyChallenge { boards: store.daily_boards(), booker })
}

/// Reads the figures that the parts keep for themselves.
fn sampler(
    sockets: Quota,
    relays: Option<Arc<Relays>>,
    tasks: TaskTracker,
    store: Store,
) -> impl Fn() -> Vec<Sample> {
    move || {
        let health = store.health();
        let (relayed, links) =
            relays.as_ref().map_or((0, 0), |relays| (relays.count(), relays.links.count()));
        vec![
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
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::admission::Address;
    use crate::link::LinkSender;
    use crate::manager::Destination;
    use crate::room::{ClientKind, SeatRequest};
    use crate::secret::Token;
    use crate::worker::{Arrival, Dialect, Route, Translator};
    use brickpong_client::Endpoint;
    use brickpong_protocol::{ClientMessage, ErrorCode, Join, Refusal, ServerMessage};

    /// Panics inside the game task of whichever room it joins.
    struct Bomb;

    impl Translator for Bomb {
        fn decode(&self, _: &[u8]) -> Result<ClientMessage, Refusal> {
            unreachable!("it sends nothing")
        }

        fn encode(&mut self, _: &ServerMessage) -> Vec<Vec<u8>> {
            panic!("the test's own fault")
        }

        fn is_last(&self, _: &ServerMessage) -> bool {
            false
        }
    }

    #[tokio::test]
    async fn a_panic_ends_one_room_and_its_players_are_told() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let server =
            Server::open(Settings::from_flags(&["--workers", "1"]), Vec::new(), "sqlite::memory:", address)
                .await
                .unwrap();
        let rooms = server.rooms.clone();
        tokio::spawn(server.run(listener, None, std::future::pending()));
        let endpoint: Endpoint = format!("http://{address}").parse().unwrap();
        let mut doomed = endpoint.join(Join::new("Ada")).await.unwrap();
        let mut elsewhere = Join::new("Bo");
        elsewhere.mode = Some("classic".to_owned());
        let mut spared = endpoint.join(elsewhere).await.unwrap();

        let (room, token) = (doomed.welcome().unwrap().room, Token::random());
        let request = SeatRequest::new(String::new(), &token, ClientKind::Seated, Duration::from_mins(1));
        rooms.reserve(Destination::Code(room), request).await.unwrap();
        let ((link, _queue), permit) =
            (LinkSender::channel(), Quota::seats(1).acquire(Address(address.ip())).unwrap());
        let arrival = Arrival {
            route: Route::Stream(link, 0, Arc::new(permit)),
            dialect: Dialect::Foreign(|| Box::new(Bomb)),
        };
        rooms.connect(room, token.into(), arrival).await.unwrap();

        let closed = doomed.closed().await;
        assert_eq!((closed.refusal.unwrap().code, closed.code), (ErrorCode::RoomCrashed, Some(1011)));
        spared.send(&ClientMessage::Ping { id: 7 }).await.unwrap();
        while !matches!(spared.next().await.unwrap(), ServerMessage::Pong { id: 7, .. }) {}
        assert_eq!(endpoint.rooms().await.unwrap().len(), 1);
        endpoint.join(Join::new("Ada")).await.unwrap();
    }
}
