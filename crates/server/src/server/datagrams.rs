//! The wiring of the UDP port.

use super::base::Base;
use super::games::Games;
use crate::admission::{Budget, Quota};
use crate::datagrams::{DatagramService, Guards};
use crate::game::Ticker;
use crate::limits::{HANDSHAKES_AT_ONCE, HANDSHAKES_AT_ONCE_PER_ADDRESS};
use crate::rate_limiter::Rate;
use crate::worker::POLL_HZ;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;
use tokio::task::JoinSet;

pub(super) fn start(base: &Base, games: &Games, address: SocketAddr, background: &mut JoinSet<()>) {
    let (settings, limits) = (&base.settings, &base.settings.limits);
    if settings.no_datagrams {
        return;
    }
    // Everyone at an address may be cut off and come back a few times in a minute.
    let new_handshakes = limits.max_connections_per_address.saturating_mul(4);
    // Beside its messages a client sends acknowledgements, and repeats.
    let packet_rate = 2 * (limits.max_message_rate + u32::from(settings.broadcast_hz));
    let (workers, announced) = (games.workers.clone(), games.workers.clone());
    let service = DatagramService {
        address,
        public_address: settings.datagram_address.clone(),
        certificates: base.certificates.clone().map(|own| Arc::new(own) as _),
        guards: Guards {
            moderation: base.room_config.moderation.clone(),
            proxies: base.proxies.clone(),
            sessions: base.connection_quota(),
            handshakes_at_once: Quota::connections(HANDSHAKES_AT_ONCE, HANDSHAKES_AT_ONCE_PER_ADDRESS),
            new_handshakes: Budget::per_minute(new_handshakes, "begin", "handshakes"),
            packet_rate: Rate::per_second(packet_rate, 1),
        },
        ticks: Ticker::new(base.epoch, settings.physics_hz.max(POLL_HZ), Instant::now()),
        open_sessions: games.metrics.datagram_clients.clone(),
        deliver: Box::new(move |worker, deliveries| workers.pass_datagrams(worker, deliveries)),
    };
    background.spawn(service.run(move |offers| announced.begin_offering(&offers)));
}
