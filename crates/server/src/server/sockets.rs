//! The wiring of WebSockets: their sessions, and routing between nodes.

use super::base::Base;
use super::games::Games;
use crate::admission::{Quota, Traffic};
use crate::cluster::{Asked, Host, JoinRouter, Links, Relays, watch_for_cut_off};
use crate::contest::ContestSessions;
use crate::http::{self, Upgrader};
use crate::metrics::DisconnectCounter;
use crate::session::JoinReader;
use crate::session::pongo::PongoSessions;
use crate::socket::SocketConfig;
use axum::Router;
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedSender;
use tokio::task::JoinSet;

pub(super) struct Sockets {
    pub(super) upgrader: Arc<Upgrader>,
    pub(super) joins: Arc<JoinRouter>,
    /// Only in a cluster.
    pub(super) relays: Option<Arc<Relays>>,
    pongo: Arc<PongoSessions>,
}

impl Sockets {
    /// Other nodes' `questions` are for the console.
    pub(super) fn start(
        base: &Base,
        Games { rooms, workers, .. }: &Games,
        contests: ContestSessions,
        questions: UnboundedSender<Asked>,
        background: &mut JoinSet<()>,
    ) -> Sockets {
        let (limits, moderation) = (&base.settings.limits, &base.room_config.moderation);
        let (quota, seats) = (base.connection_quota(), Quota::seats(limits.max_seats_per_address));
        let reader = JoinReader {
            seats: seats.clone(),
            modes: base.library.clone(),
            guesses: base.guesses.clone(),
            moderation: moderation.clone(),
            timeout: limits.join_timeout,
            stopping: base.stopping.clone(),
        };
        let pongo = PongoSessions {
            rooms: rooms.clone(),
            modes: base.modes.clone(),
            seats,
            moderation: moderation.clone(),
        };
        let host = Arc::new(Host {
            reader,
            rooms: rooms.clone(),
            connections: quota.clone(),
            questions,
            cluster: base.store.cluster().cloned(),
        });
        let relays = base.store.cluster().map(|cluster| {
            let links = Links::new(cluster.address(), cluster.link_secret(), workers.clone(), host.clone());
            let relays = Arc::new(Relays::new(cluster.clone(), links));
            background.spawn(watch_for_cut_off(relays.clone(), workers.clone()));
            relays
        });
        let config = Arc::new(SocketConfig {
            max_message_bytes: limits.max_message_bytes,
            max_message_rate: limits.max_message_rate,
            traffic: Traffic::new(limits.max_traffic_per_address, "on its WebSockets"),
            ping_timeout: limits.ping_timeout,
            stalled_linger: limits.seat_grace,
            epoch: base.epoch,
            disconnects: DisconnectCounter::default(),
        });
        Sockets {
            upgrader: Arc::new(Upgrader {
                config,
                quota,
                tasks: base.tasks.clone(),
                stopping: base.stopping.clone(),
            }),
            joins: Arc::new(JoinRouter::new(host, relays.clone(), contests, base.store.unreadable_rooms())),
            relays,
            pongo: Arc::new(pongo),
        }
    }

    pub(super) fn routes(&self) -> Router {
        let Sockets { upgrader, joins, pongo, .. } = self;
        http::sockets::client_routes(upgrader.clone(), joins.clone())
            .merge(http::sockets::pongo_routes(upgrader.clone(), pongo.clone()))
    }
}
