//! Progress towards the mode's targets. The players share it, and a target that is done stays done.

use crate::mode::{BrickFilter, Goal, IndexSet, Target};
use crate::{EndCause, Mode, Progress};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Targets(pub Vec<Progress>);

impl Targets {
    pub(crate) fn new(mode: &Mode) -> Targets {
        let goals = mode.targets.iter().map(|target| mode.needed_for(&target.goal, 1) as i32);
        Targets(goals.map(|goal| Progress { count: 0, goal, done: false }).collect())
    }

    pub(crate) fn done(&self) -> IndexSet {
        (0..).zip(&self.0).filter(|(_, progress)| progress.done).map(|(index, _)| index).collect()
    }

    pub(crate) fn unmet<'a>(&self, mode: &'a Mode) -> impl Iterator<Item = (u8, &'a Target)> {
        let targets = (0..).zip(&mode.targets).zip(&self.0);
        targets.filter(|(_, progress)| !progress.done).map(|(target, _)| target)
    }

    pub(crate) fn victory(&self, mode: &Mode) -> Option<EndCause> {
        let mut needed = mode.targets.iter().zip(&self.0).filter(|(target, _)| !target.optional);
        if !needed.clone().all(|(_, progress)| progress.done) {
            return None;
        }
        let clear_all = Goal::Break { bricks: BrickFilter::default(), count: None };
        Some(if needed.all(|(target, _)| target.goal == clear_all) {
            EndCause::BoardCleared
        } else {
            EndCause::TargetsMet
        })
    }

    pub(crate) fn validate(&self, mode: &Mode) -> Result<(), &'static str> {
        if self.0.len() == mode.targets.len() { Ok(()) } else { Err("the targets") }
    }
}
