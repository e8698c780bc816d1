//! What bots play for: the bricks that a target needs, and then the exit towards the next of them.

use super::state::Rules;
use crate::board::Board;
use crate::mode::{Goal, IndexSet, Kind, MOST_LEVELS, Target};
use crate::physics::Physics;
use crate::{CellRole, Mode};

const ANY_BRICK: u8 = 1;
const BONUS_BRICK: u8 = 2;
const NEEDED_BRICK: u8 = 3;
const NEEDED_EXIT: u8 = 4;

/// What one level offers as it stands.
#[derive(Clone, Copy, Default)]
struct LevelSurvey {
    exits: IndexSet,
    /// The unmet targets that can be advanced there.
    targets: IndexSet,
}

impl Rules {
    /// How much bots should want to send a ball at this cell, which is not empty. 0 is not at all.
    pub(crate) fn worth_aiming_at(&self, board: Board, cell: u16) -> u8 {
        let kind = board.mode.kind(board.grid.kind[usize::from(cell)]);
        match (kind.role, kind.leads_to) {
            (CellRole::Brick, _) if board.mode.run.is_some() && kind.label.is_some() => NEEDED_BRICK,
            (CellRole::Brick, _) => {
                let level = self.levels.current;
                let helped = self.targets.unmet(board.mode).filter(|(_, target)| {
                    matches!(&target.goal, Goal::Break { bricks, .. } if bricks.admits(kind, level))
                });
                let worth =
                    helped.map(|(_, target)| if target.optional { BONUS_BRICK } else { NEEDED_BRICK });
                worth.max().unwrap_or(ANY_BRICK)
            }
            (_, Some(level)) if self.aim_exits.contains(level) => NEEDED_EXIT,
            _ => 0,
        }
    }

    /// Chooses the exits to aim for. Called whenever a brick, a target or the level has changed.
    pub(super) fn plan_aim(&mut self, physics: &Physics) {
        let mode = physics.mode;
        if mode.kinds.iter().all(|kind| kind.leads_to.is_none()) {
            return;
        }
        // Most bricks fall with more to do on the same level, and then the other levels need no look.
        let here = self.survey(physics, self.levels.current);
        if self.targets.unmet(mode).any(|(index, target)| !target.optional && here.targets.contains(index)) {
            self.aim_exits = IndexSet::default();
            return;
        }
        let mut surveys = [LevelSurvey::default(); MOST_LEVELS];
        for (level, survey) in (0..mode.levels.len() as u8).zip(&mut surveys) {
            *survey = self.survey(physics, level);
        }
        // An optional target may be what opens the way, so those are tried when no other can be advanced.
        let way_to = |optional: bool| {
            let targets = self.targets.unmet(mode).filter(|(_, target)| target.optional == optional);
            first_steps(&surveys, self.levels.current, targets.map(|(index, _)| index).collect())
        };
        self.aim_exits = way_to(false).or_else(|| way_to(true)).unwrap_or_default();
    }

    fn survey(&self, physics: &Physics, level: u8) -> LevelSurvey {
        let mode = physics.mode;
        let grid = self.levels.grid(physics, level);
        let cells = grid.into_iter().flat_map(|grid| mode.within_reach(grid, self.targets.done()));
        let kinds = cells.filter_map(|(_, kind)| kind).chain(grid.is_none().then_some(0));

        let (mut survey, mut seen) = (LevelSurvey::default(), [false; 256]);
        let distinct = kinds.filter(|&kind| !std::mem::replace(&mut seen[usize::from(kind)], true));
        for kind in distinct.map(|kind| mode.kind(kind)) {
            survey.exits = survey.exits.union(kind.leads_to.into_iter().collect());
            for (index, _) in
                self.targets.unmet(mode).filter(|(_, target)| advances(mode, target, kind, level))
            {
                survey.targets.insert(index);
            }
        }
        for (index, target) in self.targets.unmet(mode).filter(|_| !self.levels.visited.contains(level)) {
            if matches!(target.goal, Goal::Visit { levels, .. } if levels.contains(level)) {
                survey.targets.insert(index);
            }
        }
        survey
    }
}

fn advances(mode: &Mode, target: &Target, kind: &Kind, level: u8) -> bool {
    match &target.goal {
        Goal::Break { bricks, .. } => bricks.admits(kind, level),
        Goal::Score { .. } => kind.role == CellRole::Brick && mode.brick_points(kind, 1) > 0,
        Goal::Visit { .. } | Goal::Survive { .. } | Goal::Run { .. } => false,
    }
}

/// The exits that start a shortest way to a level where one of these targets can be advanced.
/// Empty if that can be done here, and `None` if it can be done nowhere.
fn first_steps(surveys: &[LevelSurvey; MOST_LEVELS], here: u8, targets: IndexSet) -> Option<IndexSet> {
    let levels_where = |holds: &dyn Fn(&LevelSurvey) -> bool| -> IndexSet {
        (0..).zip(surveys).filter(|(_, survey)| holds(survey)).map(|(level, _)| level).collect()
    };
    let mut near = levels_where(&|survey| survey.targets.intersects(targets));
    if near.contains(here) {
        return Some(IndexSet::default());
    }
    let exits = surveys[usize::from(here)].exits;
    for _ in surveys {
        if exits.intersects(near) {
            return Some(exits.intersection(near));
        }
        near = near.union(levels_where(&|survey| survey.exits.intersects(near)));
    }
    None
}
