//! Which rows a public table shows: the best scores, a day's scores or a leaderboard.
//!
//! Keys are free, so a table counts addresses. It shows the best few rows of each, and many more of the viewer's own,
//! so that a class sees all its pupils. A row's place is its position in the table as its own address sees it.

use std::collections::BTreeMap;

/// How many rows of one address everyone else is shown.
pub const SHARE: u32 = 3;
/// How many its own people are shown. It leaves half of the longest table to others.
pub const OWN_SHARE: u32 = 50;

/// Picks one viewer's rows. A source is a hash of an address, and a row that has none is always shown.
pub struct Listing {
    viewer: Option<u16>,
    shown: BTreeMap<u16, u32>,
}

impl Listing {
    pub fn new(viewer: Option<u16>) -> Listing {
        Listing { viewer, shown: BTreeMap::new() }
    }

    /// Whether the next best row is shown.
    pub fn admit(&mut self, source: Option<u16>) -> bool {
        let has_room = self.has_room_for(source);
        if let Some(source) = source.filter(|_| has_room) {
            *self.shown.entry(source).or_default() += 1;
        }
        has_room
    }

    pub fn has_room_for(&self, source: Option<u16>) -> bool {
        let share = if source == self.viewer { OWN_SHARE } else { SHARE };
        source.and_then(|source| self.shown.get(&source)).is_none_or(|&shown| shown < share)
    }

    /// The sources of which no more rows will be shown.
    pub fn full(&self) -> impl Iterator<Item = u16> {
        self.shown.keys().copied().filter(|&source| !self.has_room_for(Some(source)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn others_see_three_rows_of_an_address_and_its_own_people_see_fifty() {
        let shown = |viewer, source| {
            let mut listing = Listing::new(viewer);
            ((0..99).filter(|_| listing.admit(source)).count(), Vec::from_iter(listing.full()))
        };
        assert_eq!([shown(None, Some(7)), shown(Some(8), Some(7))], [(3, vec![7]), (3, vec![7])]);
        assert_eq!(shown(Some(7), Some(7)), (50, vec![7]));
        assert_eq!([shown(None, None), shown(Some(7), None)], [(99, vec![]), (99, vec![])]);
    }
}
