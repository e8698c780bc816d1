//! Progress towards the mode's targets. The players share it, and a target that is done stays done.

use super::Rules;
use super::gates;
use super::scoring::Payment;
use crate::mode::{BrickFilter, Goal, IndexSet, Target};
use crate::play::Play;
use crate::{EndCause, Event, Mode, Progress, ScoreCause, Seat};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Targets(Vec<Progress>);

/// Who is paid for meeting a target.
#[derive(Clone, Copy)]
enum Credit {
    Owner(Option<Seat>),
    Everyone,
}

impl Targets {
    pub(super) fn new(mode: &Mode) -> Targets {
        let goals = mode.targets.iter().map(|target| mode.needed_for(&target.goal, 1) as i32);
        Targets(goals.map(|goal| Progress { count: 0, goal, done: false }).collect())
    }

    pub(super) fn done(&self) -> IndexSet {
        (0..).zip(&self.0).filter(|(_, progress)| progress.done).map(|(index, _)| index).collect()
    }

    pub(super) fn unmet<'a>(&self, mode: &'a Mode) -> impl Iterator<Item = (u8, &'a Target)> {
        let targets = (0..).zip(&mode.targets).zip(&self.0);
        targets.filter(|(_, progress)| !progress.done).map(|(target, _)| target)
    }

    pub(super) fn victory(&self, mode: &Mode) -> Option<EndCause> {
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

    pub(super) fn validate(&self, mode: &Mode) -> Result<(), &'static str> {
        if self.0.len() == mode.targets.len() { Ok(()) } else { Err("the targets") }
    }
}

impl Rules {
    pub(crate) fn targets(&self) -> Vec<Progress> {
        self.targets.0.clone()
    }

    pub(super) fn set_goals(&mut self, play: &mut Play) {
        let players = play.table.seated().count();
        self.recount(play, Credit::Everyone, |goal, progress| {
            if let Goal::Break { count: Some(count), .. } = goal {
                progress.goal = count.with(players) as i32;
            }
        });
    }

    pub(super) fn count_broken(&mut self, play: &mut Play, kind: u8, owner: Option<Seat>) {
        let (kind, level) = (play.mode.kind(kind), self.levels.current());
        self.recount(play, Credit::Owner(owner), |goal, progress| {
            if matches!(goal, Goal::Break { bricks, .. } if bricks.admits(kind, level)) {
                progress.count = progress.count.saturating_add(1);
            }
        });
    }

    /// A brick that arrives is one more to break, where all must be broken.
    pub(super) fn count_arrived(&mut self, play: &mut Play) {
        let (plain, level) = (play.mode.kind(0), self.levels.current());
        self.recount(play, Credit::Everyone, |goal, progress| {
            if matches!(goal, Goal::Break { bricks, count: None } if bricks.admits(plain, level)) {
                progress.goal = progress.goal.saturating_add(1);
            }
        });
    }

    pub(super) fn count_visits(&mut self, play: &mut Play, owner: Option<Seat>) {
        let visited = self.levels.visited();
        self.recount(play, Credit::Owner(owner), |goal, progress| {
            if let Goal::Visit { levels, .. } = goal {
                progress.count = levels.shared_with(visited).len() as i32;
            }
        });
    }

    pub(super) fn count_seconds(&mut self, play: &mut Play) {
        let seconds = play.table.elapsed / u32::from(play.table.physics_hz);
        self.recount(play, Credit::Everyone, |goal, progress| {
            if let Goal::Survive { .. } = goal {
                progress.count = seconds as i32;
            }
        });
    }

    /// The bonus for one score target can meet the next.
    pub(super) fn count_score(&mut self, play: &mut Play) {
        let mode = play.mode;
        for _ in mode.targets.iter().filter(|target| matches!(target.goal, Goal::Score { .. })) {
            let Some(best) = play.table.seated().map(|seat| self.score(seat)).max() else { return };
            let mut leaders = play.table.seated().filter(|&seat| self.score(seat) == best);
            // A tie for the lead favours no seat.
            let leader = leaders.next().filter(|_| leaders.next().is_none());
            drop(leaders);
            self.recount(play, Credit::Owner(leader), |goal, progress| {
                if let Goal::Score { .. } = goal {
                    progress.count = best.max(0).min(progress.goal);
                }
            });
        }
    }

    /// Lets `update` change each target that is not done, and deals with those that now are.
    fn recount(&mut self, play: &mut Play, credit: Credit, update: impl Fn(&Goal, &mut Progress)) {
        let mode = play.mode;
        for (index, target) in (0..).zip(&mode.targets) {
            let progress = &mut self.targets.0[usize::from(index)];
            let before = *progress;
            if !before.done {
                update(&target.goal, progress);
            }
            if *progress == before {
                continue;
            }
            progress.done = progress.count >= progress.goal;
            let Progress { count, goal, done } = *progress;
            play.emit(Event::Target { index, count, goal, done });
            if done {
                let bonus = Payment::new(mode.scoring.target_complete.0, ScoreCause::TargetComplete);
                match credit {
                    Credit::Owner(owner) => self.scores.pay(play, owner, bonus),
                    Credit::Everyone => self.scores.pay_everyone(play, bonus),
                }
                gates::open(play, self.targets.done());
                self.plan_aim(play);
            }
        }
    }
}
