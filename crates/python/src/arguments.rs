//! Checks of what Python hands in. Each failure is a `ValueError` that says what is allowed.

use crate::controls::Action;
use crate::scene::Court;
use pyo3::PyResult;
use pyo3::exceptions::PyValueError;
use std::ops::RangeInclusive;

pub(crate) fn within(name: &str, value: i64, allowed: RangeInclusive<u32>) -> PyResult<u32> {
    u32::try_from(value).ok().filter(|value| allowed.contains(value)).ok_or_else(|| {
        let (least, most) = allowed.into_inner();
        PyValueError::new_err(format!("{name} must be from {least} to {most}, not {value}"))
    })
}

pub(crate) fn action(number: i64, court: &Court) -> PyResult<Action> {
    let all = Action::all_in(court);
    Ok(all[within("an action", number, 0..=all.len() as u32 - 1)? as usize])
}

pub(crate) fn invalid(cause: impl ToString) -> pyo3::PyErr {
    PyValueError::new_err(cause.to_string())
}
