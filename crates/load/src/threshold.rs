//! Limits on a run's figures, such as `gap_p99<50ms`.

use crate::checks::Matches;
use crate::measurements::{Cohort, Measurements, Wait};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::str::FromStr;

/// In place of a group's name: every client that behaves.
pub(crate) const EVERY_GROUP: &str = "all";

/// A limit on one figure, parsed from text such as `gap_p99<50ms`, `tick_rate>=119` or `spectators.errors==0`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Threshold {
    text: String,
    /// A group, a cohort or [`EVERY_GROUP`].
    pub(crate) group: Option<String>,
    figure: Figure,
    /// An index into `COMPARISONS`.
    comparison: usize,
    /// In milliseconds, for a time.
    limit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Figure {
    Percentile(Wait, f64),
    Mean(Wait),
    /// An index into `NUMBERS`.
    Number(usize),
}

type Reading = fn(&Measurements, &Matches) -> Option<f64>;

/// The figures that are not times.
const NUMBERS: [(&str, Reading); 9] = [
    ("tick_rate", |measured, _| measured.sums.tick_rate()),
    ("batch_rate", |measured, _| measured.sums.batch_rate()),
    ("bytes_per_player", |measured, _| measured.sums.bytes_per_player()),
    ("peak_bytes_per_player", |measured, _| measured.sums.peak_bytes_per_player()),
    ("errors", |measured, _| Some(measured.error_count() as f64)),
    ("reconnects", |measured, _| Some(measured.reconnects as f64)),
    ("seats_lost", |measured, _| Some(measured.seats_lost as f64)),
    ("matches_finished", |_, matches| Some(matches.finished as f64)),
    ("matches_lost", |_, matches| Some(matches.lost as f64)),
];

/// Each before any that it begins with.
const COMPARISONS: [&str; 5] = ["<=", ">=", "==", "<", ">"];

/// Whether a threshold was met, and by what value.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ThresholdResult {
    pub(crate) threshold: String,
    /// Null if nothing was measured.
    pub(crate) value: Option<f64>,
    pub(crate) unit: &'static str,
    pub(crate) met: bool,
}

impl ThresholdResult {
    /// The value with its unit.
    pub(crate) fn value_text(&self) -> String {
        self.value.map_or("nothing measured".into(), |value| format!("{value}{}", self.unit))
    }
}

impl Threshold {
    /// The cohort that it is about if it names no group, in a run that this cohort leads.
    pub(crate) fn usual_cohort(&self, leading: Cohort) -> Cohort {
        match self.figure {
            Figure::Percentile(wait, _) | Figure::Mean(wait) if wait.is_a_visitors() => Cohort::Visitors,
            _ => leading,
        }
    }

    pub(crate) fn judge(&self, measured: &Measurements, matches: &Matches) -> ThresholdResult {
        let (value, unit) = match self.figure {
            // Nobody was interrupted, so nobody waited.
            Figure::Percentile(Wait::Pause, _) | Figure::Mean(Wait::Pause)
                if measured.times(Wait::Pause).count() == 0 =>
            {
                (Some(0.0), "ms")
            }
            Figure::Percentile(wait, percentile) => (measured.times(wait).percentile_ms(percentile), "ms"),
            Figure::Mean(wait) => (measured.times(wait).mean_ms(), "ms"),
            Figure::Number(index) => (NUMBERS[index].1(measured, matches), ""),
        };
        let met = value.is_some_and(|value| match COMPARISONS[self.comparison] {
            "<" => value < self.limit,
            "<=" => value <= self.limit,
            ">" => value > self.limit,
            ">=" => value >= self.limit,
            _ => value == self.limit,
        });
        ThresholdResult { threshold: self.text.clone(), value, unit, met }
    }
}

impl FromStr for Threshold {
    type Err = String;

    fn from_str(typed: &str) -> Result<Threshold, String> {
        let text = typed.split_whitespace().collect::<String>().to_lowercase();
        let (name, comparison, limit) = COMPARISONS
            .into_iter()
            .enumerate()
            .find_map(|(index, sign)| text.split_once(sign).map(|(name, limit)| (name, index, limit)))
            .ok_or("a threshold is a figure, one of < <= > >= ==, and a limit, as in 'gap_p99<50ms'")?;
        // A percentile may have a point too.
        let named = name.split_once('.').filter(|_| figure(name).is_none());
        let (group, name) = named.map_or((None, name), |(group, name)| (Some(group.to_owned()), name));
        let figure = figure(name).ok_or_else(|| {
            format!(
                "there is no figure {name:?}; there are {}, each followed by _mean, _max or a \
                 percentile such as _p99 or _p99.9, and {}",
                Wait::ALL.map(Wait::name).join(", "),
                NUMBERS.map(|(name, _)| name).join(", ")
            )
        })?;
        let limit = match figure {
            Figure::Number(_) => number(limit).ok_or_else(|| format!("{name} needs a plain number"))?,
            Figure::Percentile(..) | Figure::Mean(_) => {
                millis(limit).ok_or_else(|| format!("{name} needs a time in us, ms or s, such as 50ms"))?
            }
        };
        Ok(Threshold { text, group, figure, comparison, limit })
    }
}

impl TryFrom<String> for Threshold {
    type Error = String;

    fn try_from(text: String) -> Result<Threshold, String> {
        text.parse()
    }
}

impl From<Threshold> for String {
    fn from(threshold: Threshold) -> String {
        threshold.text
    }
}

impl JsonSchema for Threshold {
    fn schema_name() -> Cow<'static, str> {
        "Threshold".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "format": "threshold", "maxLength": 200 })
    }
}

fn figure(name: &str) -> Option<Figure> {
    if let Some(index) = NUMBERS.iter().position(|(known, _)| *known == name) {
        return Some(Figure::Number(index));
    }
    let (wait, statistic) = name.split_once('_')?;
    let wait = Wait::ALL.into_iter().find(|known| known.name() == wait)?;
    let percentile = match statistic {
        "mean" => return Some(Figure::Mean(wait)),
        "max" => 100.0,
        "p999" => 99.9,
        _ => number(statistic.strip_prefix('p')?).filter(|percentile| *percentile <= 100.0)?,
    };
    Some(Figure::Percentile(wait, percentile))
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

fn millis(text: &str) -> Option<f64> {
    let units = [("us", 1e-3), ("µs", 1e-3), ("ms", 1.0), ("s", 1e3)];
    units.into_iter().find_map(|(unit, scale)| Some(number(text.strip_suffix(unit)?)? * scale))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    /// Gaps of 0.01 to 1 ms, two errors, and one lost match.
    fn met(threshold: &str) -> bool {
        let mut measured = Measurements::default();
        (1..=100).for_each(|n| measured.times_mut(Wait::Gap).record(Duration::from_micros(10 * n)));
        measured.errors.insert("dropped".into(), 2);
        let matches = Matches { lost: 1, ..Matches::default() };
        threshold.parse::<Threshold>().unwrap().judge(&measured, &matches).met
    }

    #[test]
    fn each_comparison_holds_up_to_its_limit_and_no_further() {
        for (holds, fails) in [
            ("gap_p99<0.991ms", "gap_p99<0.99ms"),
            ("gap_p50<=0.5ms", "gap_p50<=499us"),
            (" GAP_max >= 0.001 s", "gap_max>0.001s"),
            ("gap_p99.9>0.99ms", "gap_p999<1ms"),
            ("gap_mean==0.505ms", "gap_mean==0.5ms"),
            ("errors==2", "players.errors<2"),
            ("matches_lost<=1", "matches_lost==0"),
        ] {
            assert!(met(holds), "{holds}");
            assert!(!met(fails), "{fails}");
        }
    }

    #[test]
    fn what_was_never_measured_misses_but_no_pause_is_a_short_one() {
        assert!(!met("ack_p99<50ms") && !met("tick_rate<500"));
        assert!(met("pause_p99<500ms"));
    }

    #[test]
    fn a_group_may_be_named() {
        let groups = ["Side-Games.join_p99.9<1s", "join_p99.9<1s"]
            .map(|typed| typed.parse::<Threshold>().unwrap().group);
        assert_eq!(groups, [Some("side-games".into()), None]);
    }

    #[test]
    fn a_bad_threshold_is_refused_with_its_cause() {
        for (typed, cause) in [
            ("gap_p99", "as in"),
            ("gap_p99=5ms", "as in"),
            ("lag_p99<5ms", "no figure \"lag_p99\""),
            ("gap_p101<5ms", "no figure"),
            ("gap_p99<50", "needs a time"),
            ("gap_p99<NaNms", "needs a time"),
            ("errors<5ms", "plain number"),
            ("errors<-1", "plain number"),
        ] {
            let message = typed.parse::<Threshold>().unwrap_err();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }
}
