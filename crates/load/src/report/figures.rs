//! What a run measured, and the figures made of that: for each cohort, for each second, and for the tester itself.

use crate::checks::{Matches, Violations};
use crate::measurements::{Cohort, Elapsed, Measurements, TESTER_LIMIT, TimeHistogram, Wait};
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

/// All that a run measured and checked.
#[derive(Default)]
pub(crate) struct RunData {
    /// How many clients each has, and what they measured.
    pub(crate) cohorts: BTreeMap<Cohort, (usize, Measurements)>,
    /// `None` if the run ended before measuring began.
    pub(crate) measured: Option<Range<Elapsed>>,
    pub(crate) interrupted: bool,
    pub(crate) matches: Matches,
    pub(crate) violations: Violations,
    pub(crate) tester_busy: Duration,
    pub(crate) tester_lag: TimeHistogram,
    pub(crate) timeline: Vec<Sample>,
}

/// Past either of these, the tester's own delays show in what it measures.
const MOST_BUSY: f64 = 0.9;
const MOST_LAG_MS: f64 = 10.0;
/// Points of a percentile plot for each further nine, as from 90% to 99%.
const POINTS_PER_NINE: u32 = 10;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct CohortFigures {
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
}

impl CohortFigures {
    pub(super) fn new(clients: usize, measured: &Measurements) -> CohortFigures {
        CohortFigures {
            clients,
            waits: Wait::ALL.map(|wait| (wait, Distribution::new(measured.times(wait)))).into(),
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
    pub(super) fn new(data: &RunData, measured: Duration) -> TesterHealth {
        let busy = if measured.is_zero() { 0.0 } else { share(data.tester_busy.div_duration_f64(measured)) };
        let lag_p99_ms = data.tester_lag.percentile_ms(99.0);
        let out_of_sockets =
            data.cohorts.values().any(|(_, measured)| measured.errors.contains_key(TESTER_LIMIT));
        let bottleneck =
            out_of_sockets || busy > MOST_BUSY || lag_p99_ms.is_some_and(|lag| lag > MOST_LAG_MS);
        TesterHealth { bottleneck, busy, lag_p99_ms, out_of_sockets }
    }
}

/// About a second of the leading cohort's run.
#[derive(Clone, Debug, Serialize)]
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
    pub(super) tick_rate: Option<f64>,
    pub(super) bytes_per_player: Option<f64>,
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
            tick_rate: measured.sums.tick_rate(),
            bytes_per_player: measured.sums.bytes_per_player(),
            errors: measured.error_count(),
            reconnects: measured.reconnects,
            tester_busy: share(tester_busy),
            tester_lag_p99_ms: tester_lag.percentile_ms(99.0),
        }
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
