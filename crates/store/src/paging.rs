//! Lists that are read a page at a time: from the highest id down, or from the newest time.

use crate::error::StoreError;

/// Which part of such a list is wanted.
#[derive(Clone, Copy)]
pub struct Slice {
    /// Only lower ids.
    pub below: i64,
    pub limit: u32,
}

/// Some items, and as a cursor the id below which the next ones are.
pub type Page<T> = (Vec<T>, Option<String>);

impl Slice {
    /// One more than is given out, which shows whether a page follows.
    pub(crate) fn rows(self) -> i64 {
        i64::from(self.limit) + 1
    }

    pub(crate) fn page<T>(self, mut items: Vec<T>, id: impl Fn(&T) -> i64) -> Page<T> {
        let has_more = items.len() > self.limit as usize;
        items.truncate(self.limit as usize);
        let next = items.last().filter(|_| has_more).map(|last| id(last).to_string());
        (items, next)
    }
}

/// A place in a list of matches: a time and an id. It tells nothing of the private ones between its neighbours.
pub(crate) fn cursor(before: Option<&str>) -> Result<(i64, &str), StoreError> {
    let Some(before) = before else { return Ok((i64::MAX, "")) };
    let (time, id) = before.split_once('.').ok_or(StoreError::BadCursor)?;
    Ok((time.parse().map_err(|_| StoreError::BadCursor)?, id))
}
