//! The console's wiring.

use crate::admission::{Quota, RequestLimiter};
use crate::cluster::{Asked, JoinRouter};
use crate::console::{Agent, Enforcer, Fleet, Gauges, Reporting, RoomControl, Sanctions, undrain_when_alone};
use crate::http::{self, ConsoleRoutes, Upgrader};
use crate::limits::{CONSOLE_CONNECTIONS, Limits};
use crate::manager::Rooms;
use crate::room::RoomConfig;
use crate::worker::Workers;
use axum::Router;
use brickpong_store::{Store, StoreError};
use std::net::SocketAddr;
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinSet;

/// What the console needs of the rest of the server.
pub(super) struct ConsoleParts {
    /// Names the node, outside a cluster.
    pub(super) address: SocketAddr,
    pub(super) store: Store,
    pub(super) rooms: Rooms,
    pub(super) workers: Workers,
    pub(super) room_config: Arc<RoomConfig>,
    pub(super) gauges: Gauges,
    pub(super) asked: UnboundedReceiver<Asked>,
    pub(super) upgrader: Arc<Upgrader>,
    pub(super) joins: Arc<JoinRouter>,
    pub(super) limits: Limits,
}

impl ConsoleParts {
    /// Puts the stored bans in force, and spawns what every node runs. Gives the players' routes, and the operator's.
    pub(super) async fn start(
        self,
        background: &mut JoinSet<()>,
    ) -> Result<(Router, ConsoleRoutes), StoreError> {
        let ConsoleParts { store, rooms, room_config: config, gauges, joins, limits, .. } = self;
        let (moderation, modes, ledger) = (config.moderation.clone(), config.modes.clone(), store.ledger());
        let enforcer = Arc::new(Enforcer::new(ledger.clone(), moderation.clone(), self.workers));
        enforcer.refresh().await?;
        background.spawn(enforcer.clone().run());

        let own =
            store.cluster().map_or_else(|| self.address.to_string(), |cluster| cluster.address().to_owned());
        let relays = gauges.relays.clone();
        let agent = Arc::new(Agent { rooms, store: store.clone(), gauges, enforcer });
        let fleet = Fleet { own: own.into(), agent: agent.clone(), relays };
        if store.cluster().is_some() {
            background.spawn(agent.run(self.asked));
            background.spawn(undrain_when_alone(fleet.clone(), self.upgrader.stopping.clone()));
        }

        let (rooms, history) = (RoomControl { fleet: fleet.clone(), config }, store.history().clone());
        let limiter = RequestLimiter::per_minute(limits.max_reports, "make", "reports");
        let reporting =
            Reporting { ledger: ledger.clone(), history: history.clone(), rooms: rooms.clone(), limiter };
        let for_players = http::moderation::routes(reporting, moderation.clone());
        let quota = Quota::connections(CONSOLE_CONNECTIONS, CONSOLE_CONNECTIONS);
        let upgrader = Upgrader { quota, ..Upgrader::clone(&self.upgrader) };
        let sanctions = Sanctions { fleet, ledger, history };
        Ok((
            for_players,
            ConsoleRoutes { rooms, sanctions, moderation, store, modes, upgrader, joins, limits },
        ))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Server, Settings};
    use std::collections::BTreeSet;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::{TcpListener, TcpStream};

    const TOKEN: &str = "sixteen-letters!";
    const METHODS: [&str; 6] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];

    async fn status(server: std::net::SocketAddr, method: &str, path: &str, header: &str) -> u16 {
        let path = path.replace(['{', '}', '*'], "");
        let head = format!("{method} {path} HTTP/1.1\r\nhost: x\r\nconnection: close\r\n{header}\r\n\r\n");
        let (mut stream, mut answer) = (TcpStream::connect(server).await.unwrap(), [0; 12]);
        stream.write_all(head.as_bytes()).await.unwrap();
        stream.read_exact(&mut answer).await.unwrap();
        str::from_utf8(&answer[9..]).unwrap().parse().unwrap()
    }

    #[tokio::test]
    async fn every_route_of_the_router_needs_the_token_and_is_in_the_openapi_document() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let flags = ["--workers", "1", "--trusted-proxy", "127.0.0.1", "--max-request-rate", "1"];
        let mut server =
            Server::open(Settings::from_flags(&flags), Vec::new(), "sqlite::memory:", address).await.unwrap();
        server.open_console(TOKEN.parse().unwrap(), None);
        // axum lists a router's paths only in its debug form.
        let router = format!("{:?}", server.routes);
        let paths: BTreeSet<_> = router.split('"').filter(|text| text.starts_with("/admin")).collect();
        tokio::spawn(server.run(listener, None, std::future::pending()));

        let (mut served, right) = (BTreeSet::new(), format!("authorization: Bearer {TOKEN}"));
        // The last two are from one stranger, who is soon past every limit.
        let stranger = "x-forwarded-for: 192.0.2.1";
        let wrong =
            [format!("{right}x"), stranger.to_owned(), format!("{stranger}\r\nauthorization: Bearer guess")];
        for path in paths.into_iter().filter(|path| !["/admin", "/admin/"].contains(path)) {
            for method in METHODS {
                for header in &wrong {
                    assert_eq!(status(address, method, path, header).await, 401, "{method} {path}, {header}");
                }
                let answer = status(address, method, path, &right).await;
                assert_ne!(answer, 401, "{method} {path}");
                if answer != 405 && method != "HEAD" && !path.contains('*') {
                    served.insert((path.to_owned(), method.to_lowercase()));
                }
            }
        }
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/schemas/openapi.json");
        let document: serde_json::Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        let paths =
            document["paths"].as_object().unwrap().iter().filter(|(path, _)| path.starts_with("/admin/"));
        let described = paths.flat_map(|(path, item)| {
            item.as_object().unwrap().keys().map(|method| (path.clone(), method.clone()))
        });
        assert_eq!(served, described.collect());
    }
}
