//! The console's wiring.

use super::base::Base;
use super::games::Games;
use super::sockets::Sockets;
use crate::admission::{Budget, Quota};
use crate::cluster::Asked;
use crate::console::{Agent, Enforcer, Fleet, Gauges, Reporting, RoomControl, Sanctions, undrain_when_alone};
use crate::http::{self, ConsoleRoutes, Upgrader};
use crate::limits::CONSOLE_CONNECTIONS;
use axum::Router;
use brickpong_store::StoreError;
use std::net::SocketAddr;
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinSet;

/// Puts the stored bans in force, and spawns what every node runs. Outside a cluster, `address` names the node.
pub(super) async fn start(
    base: &Base,
    Games { rooms, workers, backend, metrics }: &Games,
    Sockets { relays, upgrader, .. }: &Sockets,
    address: SocketAddr,
    asked: UnboundedReceiver<Asked>,
    background: &mut JoinSet<()>,
) -> Result<Fleet, StoreError> {
    let store = base.store.clone();
    let enforcer =
        Arc::new(Enforcer::new(store.ledger(), base.room_config.moderation.clone(), workers.clone()));
    enforcer.refresh().await?;
    background.spawn(enforcer.clone().run());

    let gauges = Gauges {
        started: base.epoch,
        backend: *backend,
        certificates: base.certificates.clone(),
        workers: base.settings.workers(),
        games: metrics.clone(),
        lateness: base.lateness.clone(),
        sockets: upgrader.quota.clone(),
        proxies: base.proxies.clone(),
        relays: relays.clone(),
    };
    let own = store.cluster().map_or_else(|| address.to_string(), |cluster| cluster.address().to_owned());
    let agent = Arc::new(Agent { rooms: rooms.clone(), modes: base.modes.clone(), store, gauges, enforcer });
    let fleet = Fleet { own: own.into(), agent: agent.clone(), relays: relays.clone() };
    if relays.is_some() {
        background.spawn(agent.run(asked));
        background.spawn(undrain_when_alone(fleet.clone(), base.stopping.clone()));
    }
    Ok(fleet)
}

/// The players' routes, and the operator's.
pub(super) fn routes(base: &Base, sockets: &Sockets, fleet: Fleet) -> (Router, ConsoleRoutes) {
    let (store, limits, moderation) =
        (base.store.clone(), base.settings.limits, base.room_config.moderation.clone());
    let rooms = RoomControl {
        fleet: fleet.clone(),
        config: base.room_config.clone(),
        unreadable: store.unreadable_rooms(),
    };
    let reporting = Reporting {
        ledger: store.ledger(),
        history: store.history().clone(),
        shared_modes: store.shared_modes(),
        rooms: rooms.clone(),
        limiter: Budget::per_minute(limits.max_reports, "make", "reports"),
    };
    let quota = Quota::connections(CONSOLE_CONNECTIONS, CONSOLE_CONNECTIONS);
    let for_operators = ConsoleRoutes {
        rooms,
        sanctions: Sanctions {
            fleet,
            ledger: store.ledger(),
            history: store.history().clone(),
            proxies: base.proxies.clone(),
        },
        moderation: moderation.clone(),
        store,
        modes: base.modes.clone(),
        upgrader: Upgrader { quota, ..Upgrader::clone(&sockets.upgrader) },
        joins: sockets.joins.clone(),
        limits,
    };
    (http::moderation::routes(reporting, moderation), for_operators)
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
        let flags = ["--workers", "1", "--max-request-rate", "1"];
        let mut server =
            Server::open(Settings::from_flags(&flags), Vec::new(), "sqlite::memory:", address).await.unwrap();
        server.open_console(TOKEN.parse().unwrap(), None);
        // axum lists a router's paths only in its debug form.
        let router = format!("{:?}", server.routes);
        let paths: BTreeSet<_> = router.split('"').filter(|text| text.starts_with("/admin")).collect();
        tokio::spawn(server.run(listener, None, std::future::pending()));

        let (mut served, right) = (BTreeSet::new(), format!("authorization: Bearer {TOKEN}"));
        // These strangers are soon past every limit.
        let stranger = "x-forwarded-for: 192.0.2.1";
        let wrong = [
            format!("x-forwarded-for: 192.0.2.2\r\n{right}x"),
            stranger.to_owned(),
            format!("{stranger}\r\nauthorization: Bearer guess"),
        ];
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
