//! How far apart two runs of the same thing may be expected to lie.

/// Three standard errors and not two, since a run's seconds are not quite independent.
const STANDARD_ERRORS: f64 = 3.0;
/// Fewer seconds than this say nothing of their spread.
const FEWEST_SECONDS: usize = 3;

/// One run's value of a figure.
#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    pub(super) value: f64,
    /// The same figure in each measured second, if the timeline has it.
    pub(super) each_second: Vec<f64>,
}

impl Reading {
    /// The square of the standard error of the seconds' mean.
    fn variance(&self) -> f64 {
        if self.each_second.len() < FEWEST_SECONDS {
            return 0.0;
        }
        let count = self.each_second.len() as f64;
        let mean = self.each_second.iter().sum::<f64>() / count;
        self.each_second.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0) / count
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Noise {
    /// The most of: a share of the smaller value, a fixed amount, and what the runs' seconds varied by. A run cannot
    /// show how the machine differs from one run to the next, so the first two allow for that.
    Measured { share: f64, least: f64 },
    /// Events that come by chance. To have any, or none, is always a change.
    Counted,
}

impl Noise {
    pub(super) fn between(self, before: &Reading, now: &Reading) -> f64 {
        let smaller = before.value.min(now.value);
        match self {
            Noise::Measured { share, least } => (STANDARD_ERRORS
                * (before.variance() + now.variance()).sqrt())
            .max(share * smaller)
            .max(least),
            Noise::Counted if smaller == 0.0 => 0.0,
            Noise::Counted => STANDARD_ERRORS * (before.value + now.value).sqrt(),
        }
    }
}
