//! A request's body, as JSON.

use super::failure::Failure;
use brickpong_protocol::ErrorCode;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// The body must be an object. The content type is not checked, and no body at all counts as `{}`, so that plain
/// `curl` works.
pub(super) fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    let unreadable = |cause: serde_json::Error| {
        let cause = cause.to_string();
        Failure::new(
            ErrorCode::BadMessage,
            format!("The body cannot be read: {}.", cause.trim_end_matches('.')),
        )
    };
    let mut fields = match body.trim_ascii() {
        [] => Map::new(),
        json => serde_json::from_slice(json).map_err(unreadable)?,
    };
    // To JSON Schema `5.0` is an integer, and to serde it is not.
    for value in fields.values_mut().filter(|value| value.is_f64()) {
        if let Some(whole) =
            value.as_f64().filter(|number| number.fract() == 0.0 && (0.0..u64::MAX as f64).contains(number))
        {
            *value = (whole as u64).into();
        }
    }
    serde_json::from_value(Value::Object(fields)).map_err(unreadable)
}
