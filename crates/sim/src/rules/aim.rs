//! What bots play for: the bricks that a target needs, and then the exit towards the next of them.

use super::Rules;
use crate::board::Board;
use crate::mode::{Goal, IndexSet, Kind, MOST_LEVELS, Target};
use crate::play::Play;
use crate::{CellRole, Mode};
use serde::{Deserialize, Serialize};

const ANY_BRICK: u8 = 1;
const BONUS_BRICK: u8 = 2;
const NEEDED_BRICK: u8 = 3;
const WAY_ON: u8 = 4;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Aim {
    /// The neighbouring levels that lie on a shortest way to something worth doing.
    onward: IndexSet,
}

/// What one level offers as it stands.
#[derive(Clone, Copy, Default)]
struct Prospect {
    exits: IndexSet,
    /// The unmet targets that can be advanced there.
    targets: IndexSet,
}

impl Rules {
    /// How much bots should want to send a ball at this cell, which is not empty. 0 is not at all.
    pub(crate) fn worth_aiming_at(&self, board: Board, cell: u16) -> u8 {
        let kind = board.mode.kind(board.grid.kind[usize::from(cell)]);
        match (kind.role, kind.leads_to) {
            (CellRole::Brick, _) => {
                let level = self.levels.current();
                let helped = self.targets.unmet(board.mode).filter(|(_, target)| {
                    matches!(&target.goal, Goal::Break { bricks, .. } if bricks.admits(kind, level))
                });
                let worth =
                    helped.map(|(_, target)| if target.optional { BONUS_BRICK } else { NEEDED_BRICK });
                worth.max().unwrap_or(ANY_BRICK)
            }
            (_, Some(level)) if self.aim.onward.contains(level) => WAY_ON,
            _ => 0,
        }
    }

    /// Chooses the exits to aim for. Called whenever a brick, a target or the level has changed.
    pub(super) fn plan_aim(&mut self, play: &Play) {
        let mode = play.mode;
        if mode.levels.len() == 1 {
            return;
        }
        let mut prospects = [Prospect::default(); MOST_LEVELS];
        for (level, prospect) in (0..mode.levels.len() as u8).zip(&mut prospects) {
            *prospect = self.prospect(play, level);
        }
        // An optional target may be what opens the way, so those are tried when no other can be advanced.
        let way_to = |optional: bool| {
            let targets = self.targets.unmet(mode).filter(|(_, target)| target.optional == optional);
            first_steps(&prospects, self.levels.current(), targets.map(|(index, _)| index).collect())
        };
        self.aim.onward = way_to(false).or_else(|| way_to(true)).unwrap_or_default();
    }

    fn prospect(&self, play: &Play, level: u8) -> Prospect {
        let mode = play.mode;
        let grid = self.levels.grid(play, level);
        let cells = grid.into_iter().flat_map(|grid| mode.within_reach(grid, self.targets.done()));
        let kinds = cells.filter_map(|(_, kind)| kind).chain(grid.is_none().then_some(0));

        let mut prospect = Prospect::default();
        for kind in kinds.map(|kind| mode.kind(kind)) {
            prospect.exits = prospect.exits.joined_with(kind.leads_to.into_iter().collect());
            for (index, _) in
                self.targets.unmet(mode).filter(|(_, target)| advances(mode, target, kind, level))
            {
                prospect.targets.insert(index);
            }
        }
        for (index, target) in self.targets.unmet(mode).filter(|_| !self.levels.visited().contains(level)) {
            if matches!(target.goal, Goal::Visit { levels, .. } if levels.contains(level)) {
                prospect.targets.insert(index);
            }
        }
        prospect
    }
}

fn advances(mode: &Mode, target: &Target, kind: &Kind, level: u8) -> bool {
    match &target.goal {
        Goal::Break { bricks, .. } => bricks.admits(kind, level),
        Goal::Score { .. } => kind.role == CellRole::Brick && mode.brick_points(kind, 1) > 0,
        Goal::Visit { .. } | Goal::Survive { .. } => false,
    }
}

/// The exits that start a shortest way to a level where one of these targets can be advanced.
/// Empty if that can be done here, and `None` if it can be done nowhere.
fn first_steps(prospects: &[Prospect; MOST_LEVELS], here: u8, targets: IndexSet) -> Option<IndexSet> {
    let levels_where = |holds: &dyn Fn(&Prospect) -> bool| -> IndexSet {
        (0..).zip(prospects).filter(|(_, prospect)| holds(prospect)).map(|(level, _)| level).collect()
    };
    let mut near = levels_where(&|prospect| prospect.targets.meets(targets));
    if near.contains(here) {
        return Some(IndexSet::default());
    }
    let exits = prospects[usize::from(here)].exits;
    for _ in prospects {
        if exits.meets(near) {
            return Some(exits.shared_with(near));
        }
        near = near.joined_with(levels_where(&|prospect| prospect.exits.meets(near)));
    }
    None
}
