//! Tallies boiled down to the numbers that reports hold.

use super::Findings;
use crate::Moment;
use crate::tally::{Tally, Times, Wait};
use serde::Serialize;
use std::collections::BTreeMap;
use std::time::Duration;

/// The cause of an error that comes of the tester's running out of ports or open files.
pub(crate) const TESTER_LIMIT: &str = "tester_limit";
/// Past either of these, the tester's own delays show in what it measures.
const MOST_BUSY: f64 = 0.9;
const MOST_LAG_MS: f64 = 10.0;
/// Points of a percentile plot for each further nine, as from 90% to 99%.
const POINTS_PER_NINE: u32 = 10;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Figures {
    pub(super) clients: usize,
    #[serde(flatten)]
    pub(super) waits: BTreeMap<Wait, Spread>,
    pub(super) tick_rate: Option<f64>,
    pub(super) batch_rate: Option<f64>,
    pub(super) bytes_per_player: Option<f64>,
    pub(super) errors: u64,
    pub(super) errors_by_cause: BTreeMap<String, u64>,
    pub(super) reconnects: u64,
    pub(super) seats_lost: u64,
    pub(super) shut_out: u64,
    pub(super) misdeeds: u64,
}

impl Figures {
    pub(super) fn new(clients: usize, tally: &Tally) -> Figures {
        Figures {
            clients,
            waits: Wait::ALL.map(|wait| (wait, Spread::new(tally.times(wait)))).into(),
            tick_rate: tally.flow.tick_rate(),
            batch_rate: tally.flow.batch_rate(),
            bytes_per_player: tally.flow.bytes_per_player(),
            errors: tally.error_count(),
            errors_by_cause: tally.errors.clone(),
            reconnects: tally.reconnects,
            seats_lost: tally.seats_lost,
            shut_out: tally.shut_out,
            misdeeds: tally.misdeeds,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Spread {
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

impl Spread {
    fn new(times: &Times) -> Spread {
        let [p50_ms, p90_ms, p99_ms, p999_ms, max_ms] =
            [50.0, 90.0, 99.0, 99.9, 100.0].map(|percentile| times.percentile_ms(percentile));
        let furthest = (times.count() as f64).log10().ceil().clamp(1.0, 5.0) as u32;
        let nines = (0..=furthest * POINTS_PER_NINE).map(|n| f64::from(n) / f64::from(POINTS_PER_NINE));
        let curve =
            nines.map(|nines| (nines, times.percentile_ms(100.0 - 100.0 / 10f64.powf(nines)))).collect();
        Spread {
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
pub(crate) struct Tester {
    pub(crate) bottleneck: bool,
    /// The share of the time that its threads were at work.
    pub(super) busy: f64,
    /// How late its own timers rang.
    pub(super) lag_p99_ms: Option<f64>,
    pub(super) out_of_sockets: bool,
}

impl Tester {
    pub(super) fn new(findings: &Findings, measured: Duration) -> Tester {
        let busy =
            if measured.is_zero() { 0.0 } else { share(findings.tester_busy.div_duration_f64(measured)) };
        let lag_p99_ms = findings.tester_lag.percentile_ms(99.0);
        let out_of_sockets =
            findings.cohorts.values().any(|(_, tally)| tally.errors.contains_key(TESTER_LIMIT));
        let bottleneck =
            out_of_sockets || busy > MOST_BUSY || lag_p99_ms.is_some_and(|lag| lag > MOST_LAG_MS);
        Tester { bottleneck, busy, lag_p99_ms, out_of_sockets }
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
        at: Moment,
        online: usize,
        tally: &Tally,
        tester_busy: f64,
        tester_lag: &Times,
    ) -> Sample {
        let ms = |wait, percentile| tally.times(wait).percentile_ms(percentile);
        Sample {
            at_s: seconds(at),
            online,
            join_p99_ms: ms(Wait::Join, 99.0),
            ack_p50_ms: ms(Wait::Ack, 50.0),
            ack_p99_ms: ms(Wait::Ack, 99.0),
            gap_p50_ms: ms(Wait::Gap, 50.0),
            gap_p99_ms: ms(Wait::Gap, 99.0),
            gap_max_ms: ms(Wait::Gap, 100.0),
            tick_rate: tally.flow.tick_rate(),
            bytes_per_player: tally.flow.bytes_per_player(),
            errors: tally.error_count(),
            reconnects: tally.reconnects,
            tester_busy: share(tester_busy),
            tester_lag_p99_ms: tester_lag.percentile_ms(99.0),
        }
    }
}

pub(super) fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1e3
}

fn share(share: f64) -> f64 {
    (share.min(1.0) * 1e3).round() / 1e3
}
