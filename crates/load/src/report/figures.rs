//! The figures that are made of what a run measured: for each group, for each second, and for the tester itself.

use crate::checks::Matches;
use crate::measurements::{Elapsed, Measurements, TimeHistogram, Wait};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

/// Past either of these, the tester's own delays show in what it measures.
const MOST_BUSY: f64 = 0.9;
const MOST_LAG_MS: f64 = 10.0;
/// Points of a percentile plot for each further nine, as from 90% to 99%.
const POINTS_PER_NINE: u32 = 10;

/// Of a group, or of a whole cohort.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ClientFigures {
    pub(super) clients: usize,
    #[serde(flatten)]
    pub(super) waits: BTreeMap<Wait, Distribution>,
    pub(super) tick_rate: Option<f64>,
    pub(super) batch_rate: Option<f64>,
    pub(super) bytes_per_player: Option<f64>,
    pub(super) peak_bytes_per_player: Option<f64>,
    pub(super) errors: u64,
    pub(super) errors_by_cause: BTreeMap<String, u64>,
    pub(super) stalls: u64,
    pub(super) reconnects: u64,
    pub(super) seats_lost: u64,
    pub(super) shut_out: u64,
    pub(super) misdeeds: u64,
    pub(super) matches_finished: usize,
}

impl ClientFigures {
    pub(super) fn new(clients: usize, measured: &Measurements, matches: &Matches) -> ClientFigures {
        // The waits of a room are always there, and the others where they were measured.
        let waits =
            Wait::ALL.into_iter().filter(|wait| *wait <= Wait::Pause || measured.times(*wait).count() > 0);
        ClientFigures {
            clients,
            waits: waits.map(|wait| (wait, Distribution::new(measured.times(wait)))).collect(),
            tick_rate: measured.sums.tick_rate(),
            batch_rate: measured.sums.batch_rate(),
            bytes_per_player: measured.sums.bytes_per_player(),
            peak_bytes_per_player: measured.sums.peak_bytes_per_player(),
            errors: measured.error_count(),
            errors_by_cause: measured.errors.clone(),
            stalls: measured.stalls,
            reconnects: measured.reconnects,
            seats_lost: measured.seats_lost,
            shut_out: measured.shut_out,
            misdeeds: measured.misdeeds,
            matches_finished: matches.finished,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Distribution {
    pub(super) count: u64,
    pub(super) mean_ms: Option<f64>,
    pub(super) p50_ms: Option<f64>,
    pub(super) p90_ms: Option<f64>,
    pub(super) p99_ms: Option<f64>,
    pub(super) p999_ms: Option<f64>,
    pub(super) max_ms: Option<f64>,
    /// Nines (1 is 90%, 2 is 99%) and milliseconds, as far out as there are samples for.
    #[serde(skip)]
    pub(super) curve: Vec<(f64, Option<f64>)>,
}

impl Distribution {
    fn new(times: &TimeHistogram) -> Distribution {
        let [p50_ms, p90_ms, p99_ms, p999_ms, max_ms] =
            [50.0, 90.0, 99.0, 99.9, 100.0].map(|percentile| times.percentile_ms(percentile));
        let furthest = (times.count() as f64).log10().ceil().clamp(1.0, 5.0) as u32;
        let nines = (0..=furthest * POINTS_PER_NINE).map(|n| f64::from(n) / f64::from(POINTS_PER_NINE));
        let curve =
            nines.map(|nines| (nines, times.percentile_ms(100.0 - 100.0 / 10f64.powf(nines)))).collect();
        Distribution {
            count: times.count(),
            mean_ms: times.mean_ms(),
            p50_ms,
            p90_ms,
            p99_ms,
            p999_ms,
            max_ms,
            curve,
        }
    }
}

/// The tester's own health in the measured time.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct TesterHealth {
    pub(crate) bottleneck: bool,
    /// The share of the time that its threads were at work.
    pub(super) busy: f64,
    /// How late its own timers rang.
    pub(super) lag_p99_ms: Option<f64>,
    pub(super) out_of_sockets: bool,
}

impl TesterHealth {
    pub(super) fn new(
        busy: Duration,
        measured: Duration,
        lag: &TimeHistogram,
        out_of_sockets: bool,
    ) -> TesterHealth {
        let busy = if measured.is_zero() { 0.0 } else { share(busy.div_duration_f64(measured)) };
        let lag_p99_ms = lag.percentile_ms(99.0);
        let bottleneck =
            out_of_sockets || busy > MOST_BUSY || lag_p99_ms.is_some_and(|lag| lag > MOST_LAG_MS);
        TesterHealth { bottleneck, busy, lag_p99_ms, out_of_sockets }
    }
}

/// About a second of the run. The waits of a room and the rates are the leading cohort's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sample {
    /// When that second ended.
    pub(super) at_s: f64,
    /// Clients of every cohort.
    pub(super) online: usize,
    pub(super) join_p99_ms: Option<f64>,
    pub(super) ack_p50_ms: Option<f64>,
    pub(super) ack_p99_ms: Option<f64>,
    pub(super) gap_p50_ms: Option<f64>,
    pub(super) gap_p99_ms: Option<f64>,
    pub(super) gap_max_ms: Option<f64>,
    pub(super) page_p99_ms: Option<f64>,
    pub(super) api_p99_ms: Option<f64>,
    pub(super) tick_rate: Option<f64>,
    pub(super) bytes_per_player: Option<f64>,
    /// Of all who behave, as are the reconnects.
    pub(super) errors: u64,
    pub(super) reconnects: u64,
    pub(super) tester_busy: f64,
    pub(super) tester_lag_p99_ms: Option<f64>,
}

impl Sample {
    pub(crate) fn new(
        at: Elapsed,
        online: usize,
        measured: &Measurements,
        behaving: &Measurements,
        tester_busy: f64,
        tester_lag: &TimeHistogram,
    ) -> Sample {
        let ms = |wait, percentile| measured.times(wait).percentile_ms(percentile);
        Sample {
            at_s: seconds(at),
            online,
            join_p99_ms: ms(Wait::Join, 99.0),
            ack_p50_ms: ms(Wait::Ack, 50.0),
            ack_p99_ms: ms(Wait::Ack, 99.0),
            gap_p50_ms: ms(Wait::Gap, 50.0),
            gap_p99_ms: ms(Wait::Gap, 99.0),
            gap_max_ms: ms(Wait::Gap, 100.0),
            page_p99_ms: behaving.times(Wait::Page).percentile_ms(99.0),
            api_p99_ms: behaving.times(Wait::Api).percentile_ms(99.0),
            tick_rate: measured.sums.tick_rate(),
            bytes_per_player: measured.sums.bytes_per_player(),
            errors: behaving.error_count(),
            reconnects: behaving.reconnects,
            tester_busy: share(tester_busy),
            tester_lag_p99_ms: tester_lag.percentile_ms(99.0),
        }
    }

    /// Two testers' timelines as one. Counts add up, and each other figure is the worse of the two.
    pub(super) fn merge(one: &[Sample], other: &[Sample]) -> Vec<Sample> {
        let mut seconds = BTreeMap::<u64, (Sample, [usize; 2])>::new();
        for (tester, timeline) in [one, other].into_iter().enumerate() {
            for sample in timeline {
                let (second, online) = seconds.entry(sample.at_s.round() as u64).or_default();
                second.absorb(sample);
                online[tester] = online[tester].max(sample.online);
            }
        }
        let whole = |(at, (second, [one, other])): (u64, (Sample, [usize; 2]))| Sample {
            at_s: at as f64,
            online: one + other,
            ..second
        };
        seconds.into_iter().map(whole).collect()
    }

    fn absorb(&mut self, other: &Sample) {
        let higher = [
            (&mut self.join_p99_ms, other.join_p99_ms),
            (&mut self.ack_p50_ms, other.ack_p50_ms),
            (&mut self.ack_p99_ms, other.ack_p99_ms),
            (&mut self.gap_p50_ms, other.gap_p50_ms),
            (&mut self.gap_p99_ms, other.gap_p99_ms),
            (&mut self.gap_max_ms, other.gap_max_ms),
            (&mut self.page_p99_ms, other.page_p99_ms),
            (&mut self.api_p99_ms, other.api_p99_ms),
            (&mut self.bytes_per_player, other.bytes_per_player),
            (&mut self.tester_lag_p99_ms, other.tester_lag_p99_ms),
        ];
        for (own, other) in higher {
            *own = own.take().into_iter().chain(other).reduce(f64::max);
        }
        self.tick_rate = self.tick_rate.into_iter().chain(other.tick_rate).reduce(f64::min);
        self.tester_busy = self.tester_busy.max(other.tester_busy);
        self.errors += other.errors;
        self.reconnects += other.reconnects;
    }

    /// A line of progress. It leaves out what was not measured, to fit a narrow terminal.
    pub(crate) fn line(&self, part: &str) -> String {
        let figures = [
            Some(format!("{:>3.0} s {part}: {} online", self.at_s, self.online)),
            (self.errors > 0).then(|| format!("{} errors", self.errors)),
            self.gap_p99_ms.map(|ms| format!("p99 gap {ms:.0} ms")),
            self.ack_p99_ms.map(|ms| format!("ack {ms:.0} ms")),
            self.tick_rate.map(|rate| format!("{rate:.0} Hz")),
        ];
        figures.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

pub(super) fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1e3
}

/// Rounded to a thousandth.
pub(super) fn share(share: f64) -> f64 {
    (share.min(1.0) * 1e3).round() / 1e3
}
