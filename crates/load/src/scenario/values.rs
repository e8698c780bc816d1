//! Times and shares, which flags and files write alike.

use humantime::{format_duration, parse_duration};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::borrow::Cow;
use std::time::Duration;

pub(super) const MAX_TIME: Duration = Duration::from_secs(30 * 24 * 3600);

/// A bare number is seconds.
pub fn time(typed: &str) -> Result<Duration, String> {
    let seconds = typed.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    match seconds.or_else(|| parse_duration(typed).ok()) {
        Some(time) if time <= MAX_TIME => Ok(time),
        Some(_) => Err("no time may be longer than 30 days".into()),
        None => Err("a time looks like 500ms, 30s or 10m".into()),
    }
}

/// A number that is not negative, plain or as a percentage.
pub fn factor(typed: &str) -> Result<f64, String> {
    let (number, whole) = typed.trim().strip_suffix('%').map_or((typed, 1.0), |number| (number, 100.0));
    let factor = number.trim().parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
    factor.map(|number| number / whole).ok_or_else(|| "a share looks like 10% or 0.1".into())
}

/// A number as it would be written in quotes.
fn written(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "String")]
pub(crate) struct Time(pub(crate) Duration);

impl Time {
    pub(crate) const fn seconds(seconds: u64) -> Time {
        Time(Duration::from_secs(seconds))
    }
}

impl TryFrom<Value> for Time {
    type Error = String;

    fn try_from(value: Value) -> Result<Time, String> {
        time(&written(&value)).map(Time)
    }
}

impl From<Time> for String {
    fn from(time: Time) -> String {
        format_duration(time.0).to_string()
    }
}

impl JsonSchema for Time {
    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let most = MAX_TIME.as_secs();
        json_schema!({ "type": ["string", "number"], "format": "time", "minimum": 0, "maximum": most })
    }
}

/// From 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct Share(pub(crate) f64);

impl TryFrom<Value> for Share {
    type Error = String;

    fn try_from(value: Value) -> Result<Share, String> {
        let share = factor(&written(&value))?;
        if share <= 1.0 { Ok(Share(share)) } else { Err("a share is at most 100%, or 1".into()) }
    }
}

impl JsonSchema for Share {
    fn schema_name() -> Cow<'static, str> {
        "Share".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["number", "string"], "format": "share", "minimum": 0, "maximum": 1 })
    }
}
