//! What a server's metrics say of it through a run, and which of its resources gave out first.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One bad second is a hiccup.
const SAMPLES_IN_A_ROW: usize = 3;
/// Of the CPU or the memory that there is.
const FULL: f64 = 0.9;
/// The usual time between two batches.
const LATE_MS: f64 = 33.0;
/// A node with a few rooms may have them all waiting by chance.
const SHORT_QUEUE: f64 = 10.0;
const MIB: f64 = (1 << 20) as f64;

/// The samples without labels of one answer of `/metrics`.
pub(crate) struct Scrape {
    at_s: f64,
    values: BTreeMap<String, f64>,
}

impl Scrape {
    /// `None` if the text is not a brickpong server's.
    pub(crate) fn parse(text: &str, at_s: f64) -> Option<Scrape> {
        let sample = |line: &str| {
            let (name, value) = line.split_once(' ')?;
            Some((name.to_owned(), value.parse().ok().filter(|value: &f64| value.is_finite())?))
        };
        let values: BTreeMap<_, _> = text.lines().filter_map(sample).collect();
        values.contains_key("brickpong_rooms").then_some(Scrape { at_s, values })
    }

    fn get(&self, name: &str) -> Option<f64> {
        self.values.get(name).copied()
    }
}

/// About a second of one node. All is null if it did not answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ServerSample {
    pub(crate) at_s: f64,
    pub(crate) rooms: Option<f64>,
    /// In cores.
    pub(crate) cpu: Option<f64>,
    /// Its threads for games, which are one to a core.
    pub(crate) workers: Option<f64>,
    pub(crate) memory_mib: Option<f64>,
    pub(crate) memory_limit_mib: Option<f64>,
    /// The mean over its rooms of each one's latest tick.
    pub(crate) tick_lateness_ms: Option<f64>,
    pub(crate) store_queued: Option<f64>,
    pub(crate) store_up: Option<bool>,
}

impl ServerSample {
    pub(crate) fn between(before: &Scrape, now: &Scrape) -> ServerSample {
        // A counter falls when the server restarts.
        let rise = |name| Some(now.get(name)? - before.get(name)?).filter(|rise| *rise >= 0.0);
        let ratio = |part: Option<f64>, whole: f64| {
            part.filter(|_| whole > 0.0).map(|part| (part / whole * 1e3).round() / 1e3)
        };
        let late_ticks = rise("brickpong_tick_lateness_seconds_count").unwrap_or(0.0);
        ServerSample {
            at_s: now.at_s,
            rooms: now.get("brickpong_rooms"),
            cpu: ratio(rise("process_cpu_seconds_total"), now.at_s - before.at_s),
            workers: now.get("brickpong_workers"),
            memory_mib: ratio(now.get("process_resident_memory_bytes"), MIB),
            memory_limit_mib: ratio(now.get("brickpong_memory_limit_bytes"), MIB),
            tick_lateness_ms: ratio(rise("brickpong_tick_lateness_seconds_sum"), late_ticks / 1e3),
            store_queued: now.get("brickpong_store_queued"),
            store_up: now.get("brickpong_store_up").map(|up| up > 0.0),
        }
    }

    /// It answered, but its counters had started again.
    fn follows_a_restart(&self) -> bool {
        self.rooms.is_some() && self.cpu.is_none()
    }

    /// `None` if this sample does not tell.
    fn has_given_out(&self, resource: Resource) -> Option<bool> {
        Some(match resource {
            Resource::Cpu => self.cpu? >= FULL * self.workers?,
            Resource::Memory => self.memory_mib? >= FULL * self.memory_limit_mib?,
            // A room waits in the queue once, however often it changes. So a queue of every room is as long as it gets.
            Resource::Store => !self.store_up? || self.store_queued? >= self.rooms?.max(SHORT_QUEUE),
            Resource::Ticks => self.tick_lateness_ms? >= LATE_MS,
            Resource::Answers => self.rooms.is_none(),
        })
    }
}

/// By the address of each node's metrics.
pub(crate) type ServerMetrics = BTreeMap<String, Vec<ServerSample>>;

/// Causes come before their effects, for when two give out in one second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Resource {
    Cpu,
    Memory,
    Store,
    Ticks,
    Answers,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct GaveOut {
    pub(crate) resource: Resource,
    pub(crate) node: String,
    pub(crate) at_s: f64,
}

/// Each resource that gave out, where it first did, earliest first.
pub(crate) fn gave_out(metrics: &ServerMetrics) -> Vec<GaveOut> {
    let order = |one: &GaveOut, other: &GaveOut| one.at_s.round().total_cmp(&other.at_s.round());
    let first = |resource| {
        let on_node = |(node, samples): (&String, &Vec<ServerSample>)| {
            // Stopping and starting each write every room, so no stretch goes across a restart.
            let is_out = |sample: &ServerSample| {
                if sample.follows_a_restart() { Some(false) } else { sample.has_given_out(resource) }
            };
            let told: Vec<_> =
                samples.iter().filter_map(|sample| Some((sample.at_s, is_out(sample)?))).collect();
            let stretch =
                told.windows(SAMPLES_IN_A_ROW).find(|stretch| stretch.iter().all(|(_, out)| *out))?;
            Some(GaveOut { resource, node: node.clone(), at_s: stretch[0].0 })
        };
        metrics.iter().filter_map(on_node).min_by(order)
    };
    let resources = [Resource::Cpu, Resource::Memory, Resource::Store, Resource::Ticks, Resource::Answers];
    let mut found: Vec<_> = resources.into_iter().filter_map(first).collect();
    found.sort_by(order);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_become_rates_and_a_restart_gives_none() {
        let scrape = |at_s, cpu: f64, late: f64, count: u32| {
            let text = format!(
                "# TYPE brickpong_rooms gauge\nbrickpong_rooms 3\nprocess_cpu_seconds_total {cpu}\n\
                 brickpong_tick_lateness_seconds_sum {late}\nbrickpong_tick_lateness_seconds_count {count}\n"
            );
            Scrape::parse(&text, at_s).unwrap()
        };
        let sample = ServerSample::between(&scrape(1.0, 5.0, 1.0, 10), &scrape(3.0, 6.0, 1.02, 14));
        assert_eq!((sample.cpu, sample.tick_lateness_ms), (Some(0.5), Some(5.0)));
        let restarted = ServerSample::between(&scrape(1.0, 5.0, 1.0, 10), &scrape(2.0, 0.1, 0.0, 0));
        assert_eq!((restarted.cpu, restarted.tick_lateness_ms), (None, None));
        assert!(Scrape::parse("<html>", 0.0).is_none());
    }

    #[test]
    fn the_writes_of_a_restart_are_not_a_store_that_gave_out() {
        let full = |cpu| ServerSample {
            rooms: Some(50.0),
            cpu,
            store_queued: Some(50.0),
            store_up: Some(true),
            ..ServerSample::default()
        };
        let found = |samples: Vec<_>| gave_out(&[("a".into(), samples)].into()).len();
        let (busy, silent) = (full(Some(0.1)), ServerSample::default());
        assert_eq!(found(vec![busy.clone(), busy.clone(), silent.clone(), full(None), busy.clone()]), 0);
        assert_eq!(found(vec![busy.clone(), busy.clone(), silent, busy]), 1);
    }

    #[test]
    fn what_stays_full_first_is_named_first_and_a_hiccup_is_not() {
        let sample = |second: u32| ServerSample {
            at_s: second.into(),
            rooms: Some(10.0),
            workers: Some(2.0),
            cpu: Some(if second == 1 || second >= 7 { 1.9 } else { 1.0 }),
            memory_mib: Some(if second >= 12 { 95.0 } else { 50.0 }),
            memory_limit_mib: Some(100.0),
            tick_lateness_ms: second.is_multiple_of(2).then_some(if second >= 8 { 40.0 } else { 1.0 }),
            store_queued: Some(if second >= 4 { 10.0 } else { 2.0 }),
            store_up: Some(true),
        };
        let silent = (15..18).map(|second| ServerSample { at_s: second.into(), ..ServerSample::default() });
        let metrics = [
            ("a".into(), (0..4).map(sample).collect()),
            ("b".into(), (0..15).map(sample).chain(silent).collect()),
        ];
        let found = gave_out(&metrics.into());
        assert!(found.iter().all(|out| out.node == "b"));
        use Resource::*;
        let found: Vec<_> = found.iter().map(|out| (out.resource, out.at_s)).collect();
        assert_eq!(found, [(Store, 4.0), (Cpu, 7.0), (Ticks, 8.0), (Memory, 12.0), (Answers, 15.0)]);
    }
}
