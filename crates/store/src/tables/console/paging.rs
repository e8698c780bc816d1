//! Lists that run from the highest id down.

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
    pub(super) fn rows(self) -> i64 {
        i64::from(self.limit) + 1
    }

    pub(super) fn page<T>(self, mut items: Vec<T>, id: impl Fn(&T) -> i64) -> Page<T> {
        let has_more = items.len() > self.limit as usize;
        items.truncate(self.limit as usize);
        let next = items.last().filter(|_| has_more).map(|last| id(last).to_string());
        (items, next)
    }
}
