//! What a group has measured over some stretch of time.

use hdrhistogram::Histogram;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

/// A point in a run, as the time since it began.
pub(crate) type Elapsed = std::time::Duration;

/// Clients that do the same kind of thing, in whichever group. Reports have the totals of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cohort {
    Players,
    Spectators,
    Idle,
    Visitors,
    Misbehaving,
}

impl Cohort {
    pub(crate) const ALL: [Cohort; 5] =
        [Cohort::Players, Cohort::Spectators, Cohort::Idle, Cohort::Visitors, Cohort::Misbehaving];

    pub(crate) fn name(self) -> &'static str {
        ["players", "spectators", "idle", "visitors", "misbehaving"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Cohort> {
        Cohort::ALL.into_iter().find(|cohort| cohort.name() == name)
    }

    pub(crate) fn behaves(self) -> bool {
        self != Cohort::Misbehaving
    }

    pub(crate) fn plays(self) -> bool {
        matches!(self, Cohort::Players | Cohort::Misbehaving)
    }
}

/// The cause of an error that comes of the tester's running out of ports or open files.
pub(crate) const TESTER_LIMIT: &str = "tester_limit";

/// A kind of waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Wait {
    /// From when a client was due to arrive, to its `welcome`.
    Join,
    /// From when an input was due to be sent, to its `ack`.
    Ack,
    /// From one batch to the next.
    Gap,
    /// From the last batch on a lost connection, to the first on the next.
    Pause,
    /// From asking for a ranked or a daily match, to being given its room.
    Search,
    /// From when a visitor was due, to the last byte of the page.
    Page,
    /// From when a visitor's request for a list was due, to the last byte of its answer.
    Api,
    /// The same for a replay.
    Replay,
}

impl Wait {
    pub(crate) const ALL: [Wait; 8] =
        [Wait::Join, Wait::Ack, Wait::Gap, Wait::Pause, Wait::Search, Wait::Page, Wait::Api, Wait::Replay];

    pub(crate) fn name(self) -> &'static str {
        ["join", "ack", "gap", "pause", "search", "page", "api", "replay"][self as usize]
    }

    pub(crate) fn is_a_visitors(self) -> bool {
        matches!(self, Wait::Page | Wait::Api | Wait::Replay)
    }
}

/// Durations, to three significant digits. It is stored as `MICROSECONDS:COUNT` for each bucket, with spaces between.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct TimeHistogram(Histogram<u64>);

impl Default for TimeHistogram {
    fn default() -> TimeHistogram {
        TimeHistogram(Histogram::new(3).expect("three digits are allowed"))
    }
}

impl From<TimeHistogram> for String {
    fn from(times: TimeHistogram) -> String {
        let buckets =
            times.0.iter_recorded().map(|it| format!("{}:{}", it.value_iterated_to(), it.count_at_value()));
        buckets.collect::<Vec<_>>().join(" ")
    }
}

impl TryFrom<String> for TimeHistogram {
    type Error = &'static str;

    fn try_from(text: String) -> Result<TimeHistogram, Self::Error> {
        // Years of microseconds, and more samples than any run has, yet far from overflowing a sum.
        let number = |text: &str| text.parse().ok().filter(|number: &u64| *number < 1 << 46);
        let mut times = TimeHistogram::default();
        for bucket in text.split_whitespace() {
            let read = bucket.split_once(':').and_then(|(time, count)| number(time).zip(number(count)));
            read.and_then(|(time, count)| times.0.record_n(time, count).ok())
                .ok_or("a histogram is damaged")?;
        }
        Ok(times)
    }
}

impl TimeHistogram {
    pub(crate) fn record(&mut self, time: Duration) {
        self.record_periodic(time, Duration::ZERO);
    }

    /// For what is due every `period`: a long wait also counts for each one that fell due meanwhile.
    pub(crate) fn record_periodic(&mut self, time: Duration, period: Duration) {
        let [time, period] = [time, period].map(|time| time.as_micros() as u64);
        self.0.record_correct(time, period).expect("the histogram grows as needed");
    }

    pub(crate) fn add(&mut self, other: &TimeHistogram) {
        self.0.add(&other.0).expect("the histogram grows as needed");
    }

    pub(crate) fn count(&self) -> u64 {
        self.0.len()
    }

    pub(crate) fn percentile_ms(&self, percentile: f64) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.0.value_at_percentile(percentile) as f64 / 1e3)
    }

    pub(crate) fn mean_ms(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.0.mean().round() / 1e3)
    }
}

/// Histograms and counts, which can be added up over clients and over time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Measurements {
    times: BTreeMap<Wait, TimeHistogram>,
    pub(crate) sums: RateSums,
    /// By cause.
    pub(crate) errors: BTreeMap<String, u64>,
    /// Times that the server owed a client something for longer than the scenario allows.
    pub(crate) stalls: u64,
    pub(crate) longest_stall: Duration,
    pub(crate) reconnects: u64,
    pub(crate) seats_lost: u64,
    /// Clients that gave up trying to get in.
    pub(crate) shut_out: u64,
    pub(crate) misdeeds: u64,
}

/// The sums behind the rates.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RateSums {
    pub(crate) bytes: u64,
    /// The most bytes that any one client received in a [`WINDOW`].
    pub(crate) peak_bytes: u64,
    /// The time that clients were connected, added up.
    pub(crate) online: Duration,
    pub(crate) batches: u64,
    pub(crate) ticks: u64,
    /// The time over which `batches` and `ticks` came, added up over the clients.
    pub(crate) in_play: Duration,
}

impl RateSums {
    pub(crate) fn tick_rate(&self) -> Option<f64> {
        per_second(self.ticks, self.in_play)
    }

    pub(crate) fn batch_rate(&self) -> Option<f64> {
        per_second(self.batches, self.in_play)
    }

    pub(crate) fn bytes_per_player(&self) -> Option<f64> {
        per_second(self.bytes, self.online)
    }

    pub(crate) fn peak_bytes_per_player(&self) -> Option<f64> {
        per_second(self.peak_bytes, WINDOW).filter(|_| self.peak_bytes > 0)
    }
}

impl Measurements {
    pub(crate) fn times(&self, wait: Wait) -> &TimeHistogram {
        static NONE: LazyLock<TimeHistogram> = LazyLock::new(TimeHistogram::default);
        self.times.get(&wait).unwrap_or(&NONE)
    }

    pub(crate) fn times_mut(&mut self, wait: Wait) -> &mut TimeHistogram {
        self.times.entry(wait).or_default()
    }

    pub(crate) fn error(&mut self, cause: String) {
        *self.errors.entry(cause).or_default() += 1;
    }

    pub(crate) fn stall(&mut self, length: Duration) {
        self.stalls += 1;
        self.longest_stall = self.longest_stall.max(length);
    }

    pub(crate) fn error_count(&self) -> u64 {
        self.errors.values().sum()
    }

    pub(crate) fn add(&mut self, other: &Measurements) {
        self.add_events(other);
        self.add_times(other, |wait| !matches!(wait, Wait::Join | Wait::Pause));
        self.sums.bytes += other.sums.bytes;
        self.sums.peak_bytes = self.sums.peak_bytes.max(other.sums.peak_bytes);
        self.sums.online += other.sums.online;
        self.sums.batches += other.sums.batches;
        self.sums.ticks += other.sums.ticks;
        self.sums.in_play += other.sums.in_play;
    }

    /// Adds only what counts even before the measured time: joins, pauses and whatever went wrong.
    pub(crate) fn add_events(&mut self, other: &Measurements) {
        self.add_times(other, |wait| matches!(wait, Wait::Join | Wait::Pause));
        for (cause, count) in &other.errors {
            *self.errors.entry(cause.clone()).or_default() += count;
        }
        self.stalls += other.stalls;
        self.longest_stall = self.longest_stall.max(other.longest_stall);
        self.reconnects += other.reconnects;
        self.seats_lost += other.seats_lost;
        self.shut_out += other.shut_out;
        self.misdeeds += other.misdeeds;
    }

    fn add_times(&mut self, other: &Measurements, is_wanted: fn(Wait) -> bool) {
        for (wait, times) in other.times.iter().filter(|(wait, _)| is_wanted(**wait)) {
            self.times_mut(*wait).add(times);
        }
    }
}

fn per_second(count: u64, time: Duration) -> Option<f64> {
    (!time.is_zero()).then(|| (count as f64 / time.as_secs_f64() * 100.0).round() / 100.0)
}

/// Long enough to even out keyframes and rallies, and short enough to show a flood in one phase of a match.
const WINDOW: Duration = Duration::from_secs(10);

/// The bytes that one client receives, in stretches of a [`WINDOW`].
#[derive(Default)]
pub(crate) struct TrafficMeter {
    window_ends: Elapsed,
    bytes: u64,
}

impl TrafficMeter {
    /// Gives the bytes of the current window so far. A window begins with the first bytes after the last one.
    pub(crate) fn add(&mut self, bytes: u64, now: Elapsed) -> u64 {
        if now >= self.window_ends {
            *self = TrafficMeter { window_ends: now + WINDOW, bytes: 0 };
        }
        self.bytes += bytes;
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::ms;

    #[test]
    fn the_ramp_adds_its_joins_and_errors_but_not_its_play() {
        let mut ramp = Measurements::default();
        Wait::ALL.into_iter().for_each(|wait| ramp.times_mut(wait).record(ms(1)));
        ramp.error("dropped".into());
        ramp.sums.bytes = 9;

        let mut total = Measurements::default();
        total.add_events(&ramp);
        assert_eq!(Wait::ALL.map(|wait| total.times(wait).count()), [1, 0, 0, 1, 0, 0, 0, 0]);
        assert_eq!((total.error_count(), total.sums.bytes), (1, 0));
        total.add(&ramp);
        assert_eq!(Wait::ALL.map(|wait| total.times(wait).count()), [2, 1, 1, 2, 1, 1, 1, 1]);
        assert_eq!((total.error_count(), total.sums.bytes), (2, 9));
    }

    #[test]
    fn bytes_add_up_within_a_window_and_no_further() {
        let mut meter = TrafficMeter::default();
        let sums = [500, 10_499, 10_500, 11_000].map(|at| meter.add(100, ms(at)));
        assert_eq!(sums, [100, 200, 100, 200]);
    }
}
