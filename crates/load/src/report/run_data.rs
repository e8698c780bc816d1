//! What a report is made from.

use super::sample::Sample;
use crate::cohort::Cohort;
use crate::cross_checker::Matches;
use crate::elapsed::Elapsed;
use crate::measurements::{Measurements, TimeHistogram};
use crate::violations::Violations;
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
