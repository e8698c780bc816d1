//! A board's place in its journey, and the feats that earn its stars.

use crate::{BoardResult, BoardSheet, Outcome, Progress};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    pub sheet: BoardSheet,
    /// One for each of the sheet's stars.
    pub feats: Vec<Feat>,
}

/// Each counts only in a match that is won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feat {
    Win,
    Within { seconds: u32 },
    MissAtMost(u32),
    Score(u32),
    Target(usize),
}

impl Stage {
    pub(crate) fn judge(&self, outcome: &Outcome, physics_hz: u16, targets: &[Progress]) -> BoardResult {
        let is_done = |feat: Feat| match feat {
            Feat::Win => true,
            Feat::Within { seconds } => outcome.ticks <= seconds * u32::from(physics_hz),
            Feat::MissAtMost(most) => outcome.stats.iter().flatten().all(|stats| stats.misses <= most),
            Feat::Score(points) => outcome.scores.iter().any(|&score| score >= points as i32),
            Feat::Target(index) => targets[index].done,
        };
        let stars = self.feats.iter().map(|&feat| outcome.won == Some(true) && is_done(feat)).collect();
        BoardResult { number: self.sheet.number, name: self.sheet.name.clone(), stars }
    }
}
