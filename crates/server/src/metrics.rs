//! What `/metrics` tells. No label comes from a user, and none names a room.

use cpu_time::ProcessTime;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

/// What game tasks add to, at each checkpoint. Clones share the figures.
#[derive(Clone)]
pub(crate) struct GameMetrics {
    pub(crate) ticks: Counter,
    pub(crate) tick_duration: Histogram,
    pub(crate) tick_lateness: Histogram,
    pub(crate) sent_bytes: Counter,
    pub(crate) skipped_batches: Counter,
    pub(crate) inputs: Counter,
    pub(crate) late_inputs: Counter,
    /// It changes as sessions open and end.
    pub(crate) datagram_clients: Gauge,
}

impl Default for GameMetrics {
    fn default() -> GameMetrics {
        GameMetrics {
            ticks: Counter::default(),
            tick_duration: Histogram::new(exponential_buckets(0.000_025, 2.0, 12)),
            tick_lateness: Histogram::new(exponential_buckets(0.001, 2.0, 11)),
            sent_bytes: Counter::default(),
            skipped_batches: Counter::default(),
            inputs: Counter::default(),
            late_inputs: Counter::default(),
            datagram_clients: Gauge::default(),
        }
    }
}

/// WebSockets that have ended, by cause. Clones share the counts.
#[derive(Clone, Default)]
pub(crate) struct DisconnectCounter(Family<[(&'static str, String); 1], Counter>);

impl DisconnectCounter {
    pub(crate) fn count(&self, cause: String) {
        self.0.get_or_create(&[("cause", cause)]).inc();
    }
}

/// HTTP requests that were answered, by status. Clones share the counts.
#[derive(Clone, Default)]
pub(crate) struct RequestCounter(Family<[(&'static str, u16); 1], Counter>);

impl RequestCounter {
    pub(crate) fn count(&self, status: u16) {
        self.0.get_or_create(&[("code", status)]).inc();
    }
}

/// A figure that another part keeps, read at the moment of a scrape: its name, its help and its value.
pub(crate) enum Sample {
    Gauge(&'static str, &'static str, i64),
    Counter(&'static str, &'static str, u64),
}

/// Renders every metric in the Prometheus text form.
pub(crate) struct Exporter {
    pub(crate) games: GameMetrics,
    pub(crate) disconnects: DisconnectCounter,
    pub(crate) requests: RequestCounter,
    /// Since 1970.
    pub(crate) started_seconds: i64,
    pub(crate) sample: Box<dyn Fn() -> Vec<Sample> + Send + Sync>,
}

impl Exporter {
    /// `more` are the samples that had to be waited for.
    pub(crate) fn render(&self, more: impl IntoIterator<Item = Sample>) -> String {
        let mut all = self.process();
        let registry = all.sub_registry_with_prefix("brickpong");
        let version = Family::<_, Gauge>::default();
        version.get_or_create(&[("version", env!("CARGO_PKG_VERSION"))]).set(1);
        registry.register("build_info", "Always 1, with the label `version`", version);
        if let Some(bytes) = memory_limit_bytes() {
            let help = "The memory of its control group or else of the machine, on Linux";
            registry.register("memory_limit_bytes", help, ConstGauge::new(bytes));
        }
        for sample in more.into_iter().chain((self.sample)()) {
            match sample {
                Sample::Gauge(name, help, value) => registry.register(name, help, ConstGauge::new(value)),
                Sample::Counter(name, help, value) => registry.register(name, help, ConstCounter::new(value)),
            }
        }
        let games = self.games.clone();
        let help = "Physics ticks played. Its rate over `playing_rooms` is the achieved tick rate";
        registry.register("ticks", help, games.ticks);
        let help =
            "Each room's longest tick with a broadcast, between two checkpoints, less the sockets' work";
        registry.register("tick_duration_seconds", help, games.tick_duration);
        let help = "How late each room's latest tick began, between two checkpoints";
        registry.register("tick_lateness_seconds", help, games.tick_lateness);
        registry.register("sent_bytes", "Bytes of frames that rooms sent", games.sent_bytes);
        registry.register("skipped_batches", "Batches that slow clients missed", games.skipped_batches);
        registry.register("inputs", "Inputs that came during play, without repeats", games.inputs);
        registry.register(
            "late_inputs",
            "Of those, the ones that came after the tick that they named",
            games.late_inputs,
        );
        registry.register(
            "datagram_clients",
            "Clients with an open session for datagrams",
            games.datagram_clients,
        );
        let help = "WebSockets that have ended, by `cause`: `left`, `closed`, `lost` or an error's code";
        registry.register("disconnects", help, self.disconnects.0.clone());
        let help = "Requests answered at the game's address, by their status `code`";
        registry.register("http_requests", help, self.requests.0.clone());
        let mut text = String::new();
        encode(&mut text, &all).expect("writing to a string does not fail");
        text
    }

    /// Under the names that every Prometheus client gives them, which dashboards expect.
    fn process(&self) -> Registry {
        let mut registry = Registry::default();
        let cpu = ConstCounter::new(ProcessTime::now().as_duration().as_secs_f64());
        registry.register("process_cpu_seconds", "Processor time, in the process and in the kernel", cpu);
        if let Some(bytes) = bytes_in("/proc/self/status", "VmRSS:") {
            registry.register(
                "process_resident_memory_bytes",
                "Memory in use, on Linux",
                ConstGauge::new(bytes),
            );
        }
        let started = ConstGauge::new(self.started_seconds);
        registry.register("process_start_time_seconds", "When the server started", started);
        registry
    }
}

/// From a line of a file in `/proc`.
fn bytes_in(file: &str, label: &str) -> Option<i64> {
    let text = std::fs::read_to_string(file).ok()?;
    let kib = text.lines().find_map(|line| line.strip_prefix(label)?.strip_suffix("kB"))?;
    Some(kib.trim().parse::<i64>().ok()? << 10)
}

/// A control group with no limit has the word `max`.
fn memory_limit_bytes() -> Option<i64> {
    let of_group = || {
        let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
        let group = groups.lines().find_map(|line| line.strip_prefix("0::"))?;
        std::fs::read_to_string(format!("/sys/fs/cgroup{group}/memory.max")).ok()?.trim().parse::<i64>().ok()
    };
    of_group().into_iter().chain(bytes_in("/proc/meminfo", "MemTotal:")).min()
}
