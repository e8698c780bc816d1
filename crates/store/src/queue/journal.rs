//! A room's journal is stored as pieces, so that a checkpoint writes only what is new.

/// Replaces everything from `start` on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(crate) start: u32,
    pub(crate) bytes: Vec<u8>,
    /// Stored pieces may lie past `start`, and must go.
    pub(crate) cuts: bool,
}

impl Piece {
    /// The one piece that does what this and then `later` would.
    pub(crate) fn then(mut self, later: Piece) -> Piece {
        let cuts = self.cuts || later.cuts;
        if later.start <= self.start {
            return Piece { cuts, ..later };
        }
        apply(&mut self.bytes, (later.start - self.start) as usize, &later.bytes);
        Piece { cuts, ..self }
    }

    pub(crate) fn changes_nothing(&self) -> bool {
        self.bytes.is_empty() && !self.cuts
    }
}

pub(crate) fn apply(journal: &mut Vec<u8>, start: usize, bytes: &[u8]) {
    journal.truncate(start);
    journal.extend_from_slice(bytes);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn piece(start: u32, bytes: &str, cuts: bool) -> Piece {
        Piece { start, bytes: bytes.into(), cuts }
    }

    #[test]
    fn pieces_that_follow_each_other_are_joined() {
        assert_eq!(piece(3, "de", false).then(piece(5, "fg", false)), piece(3, "defg", false));
    }

    #[test]
    fn a_later_piece_replaces_what_it_overlaps() {
        assert_eq!(piece(3, "def", false).then(piece(4, "X", true)), piece(3, "dX", true));
        assert_eq!(piece(3, "def", false).then(piece(0, "X", true)), piece(0, "X", true));
    }

    #[test]
    fn a_cut_is_not_forgotten() {
        assert_eq!(piece(0, "", true).then(piece(0, "a", false)), piece(0, "a", true));
    }
}
