//! What `/metrics` tells. No label comes from a user, and none names a room.

use crate::Shared;
use crate::game::Timing;
use crate::socket::Ending;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub(crate) struct Metrics {
    ticks: Counter,
    tick_duration: Histogram,
    tick_lateness: Histogram,
    sent_bytes: Counter,
    skipped_batches: Counter,
    disconnects: Family<[(&'static str, String); 1], Counter>,
}

impl Metrics {
    pub(crate) fn new() -> Metrics {
        Metrics {
            ticks: Counter::default(),
            tick_duration: Histogram::new(exponential_buckets(0.000_025, 2.0, 12)),
            tick_lateness: Histogram::new(exponential_buckets(0.001, 2.0, 11)),
            sent_bytes: Counter::default(),
            skipped_batches: Counter::default(),
            disconnects: Family::default(),
        }
    }

    pub(crate) fn observe(&self, timing: &Timing) {
        self.ticks.inc_by(timing.steps);
        self.tick_duration.observe(timing.worst_duration.as_secs_f64());
        self.tick_lateness.observe(timing.worst_lateness.as_secs_f64());
    }

    pub(crate) fn count_traffic(&self, bytes: u64, skipped_batches: u64) {
        self.sent_bytes.inc_by(bytes);
        self.skipped_batches.inc_by(skipped_batches);
    }

    pub(crate) fn count_disconnect(&self, ending: Ending) {
        let cause = match ending {
            Ending::Left => "left".to_owned(),
            Ending::Closed { .. } => "closed".to_owned(),
            Ending::Lost => "lost".to_owned(),
            Ending::Refused(code) => code.to_string(),
        };
        self.disconnects.get_or_create(&[("cause", cause)]).inc();
    }

    fn register(&self, registry: &mut Registry) {
        registry.register("ticks", "Physics ticks played", self.ticks.clone());
        let help = "Each room's longest tick, with its broadcast, between two checkpoints";
        registry.register("tick_duration_seconds", help, self.tick_duration.clone());
        let help = "Each room's latest tick between two checkpoints";
        registry.register("tick_lateness_seconds", help, self.tick_lateness.clone());
        registry.register("sent_bytes", "Bytes of frames that rooms sent", self.sent_bytes.clone());
        registry.register(
            "skipped_batches",
            "Batches that slow clients missed",
            self.skipped_batches.clone(),
        );
        registry.register("disconnects", "WebSockets that have ended", self.disconnects.clone());
    }
}

/// Every metric as it stands, in the Prometheus text form.
pub(crate) async fn render(shared: &Shared) -> String {
    let (population, health) = (shared.rooms.population().await, shared.store.health());
    let mut registry = Registry::with_prefix("brickpong");
    for (name, help, value) in [
        ("rooms", "Open rooms", population.rooms),
        ("playing_rooms", "Rooms whose match is running", population.playing_rooms),
        ("players", "People with a seat, held seats included", population.players),
        ("spectators", "Spectators", population.spectators),
        ("connections", "Open WebSockets", shared.gate.open_sockets().into()),
        ("relays", "Clients relayed to a room on another node", shared.cluster.relays() as i64),
        ("tasks", "Game tasks and connection tasks", shared.tasks.len() as i64),
        ("store_up", "1 if the latest write to the database succeeded", health.reachable.into()),
        ("store_queued", "Rooms and matches that wait to be written", health.queued as i64),
    ] {
        registry.register(name, help, ConstGauge::new(value));
    }
    registry.register("store_write_failures", "Writes that failed", ConstCounter::new(health.write_failures));
    registry.register(
        "store_dropped_matches",
        "Finished matches given up",
        ConstCounter::new(health.dropped),
    );
    shared.metrics.register(&mut registry);
    let mut text = String::new();
    encode(&mut text, &registry).expect("writing to a string does not fail");
    text
}
