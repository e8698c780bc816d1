//! One point of a run's timeline.

use crate::elapsed::Elapsed;
use crate::measurements::{Measurements, TimeHistogram, Wait};
use serde::Serialize;
use std::time::Duration;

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
