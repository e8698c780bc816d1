//! Counting towards targets, and what follows when one is met: its bonus, open gates and a new aim.

use super::state::{Payment, Rules};
use crate::mode::{Goal, IndexSet};
use crate::physics::Physics;
use crate::{Event, Progress, ScoreCause, Seat};

/// Who is paid for meeting a target.
#[derive(Clone, Copy)]
enum Credit {
    Owner(Option<Seat>),
    Everyone,
}

impl Rules {
    pub(super) fn set_goals(&mut self, physics: &mut Physics) {
        let players = physics.state.seated().count();
        self.recount(physics, Credit::Everyone, |goal, progress| {
            if let Goal::Break { count: Some(count), .. } = goal {
                progress.goal = count.with(players) as i32;
            }
        });
    }

    pub(super) fn count_broken(&mut self, physics: &mut Physics, kind: u8, owner: Option<Seat>) {
        let (kind, level) = (physics.mode.kind(kind), self.levels.current);
        self.recount(physics, Credit::Owner(owner), |goal, progress| {
            if matches!(goal, Goal::Break { bricks, .. } if bricks.admits(kind, level)) {
                progress.count = progress.count.saturating_add(1);
            }
        });
    }

    /// A brick that arrives is one more to break, where all must be broken.
    pub(super) fn count_arrived(&mut self, physics: &mut Physics) {
        let (plain, level) = (physics.mode.kind(0), self.levels.current);
        self.recount(physics, Credit::Everyone, |goal, progress| {
            if matches!(goal, Goal::Break { bricks, count: None } if bricks.admits(plain, level)) {
                progress.goal = progress.goal.saturating_add(1);
            }
        });
    }

    pub(super) fn count_visits(&mut self, physics: &mut Physics, owner: Option<Seat>) {
        let visited = self.levels.visited;
        self.recount(physics, Credit::Owner(owner), |goal, progress| {
            if let Goal::Visit { levels, .. } = goal {
                progress.count = levels.intersection(visited).len() as i32;
            }
        });
    }

    pub(super) fn count_seconds(&mut self, physics: &mut Physics) {
        let seconds = physics.state.elapsed / u32::from(physics.state.physics_hz);
        self.recount(physics, Credit::Everyone, |goal, progress| {
            if let Goal::Survive { .. } = goal {
                progress.count = seconds as i32;
            }
        });
    }

    /// The bonus for one score target can meet the next.
    pub(super) fn count_score(&mut self, physics: &mut Physics) {
        let mode = physics.mode;
        for _ in mode.targets.iter().filter(|target| matches!(target.goal, Goal::Score { .. })) {
            let Some(best) = physics.state.seated().map(|seat| self.score(seat)).max() else { return };
            let mut leaders = physics.state.seated().filter(|&seat| self.score(seat) == best);
            // A tie for the lead favours no seat.
            let are_allies = |one, other| mode.is_played_by_sides() && mode.sides().are_allies(one, other);
            let leader = leaders.next().filter(|&first| leaders.all(|other| are_allies(first, other)));
            drop(leaders);
            self.recount(physics, Credit::Owner(leader), |goal, progress| {
                if let Goal::Score { .. } = goal {
                    progress.count = best.max(0).min(progress.goal);
                }
            });
        }
    }

    /// Lets `update` change each target that is not done, and deals with those that now are.
    fn recount(&mut self, physics: &mut Physics, credit: Credit, update: impl Fn(&Goal, &mut Progress)) {
        let mode = physics.mode;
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
            physics.emit(Event::Target { index, count, goal, done });
            if done {
                let bonus = Payment::new(mode.scoring.target_complete.0, ScoreCause::TargetComplete);
                match credit {
                    Credit::Owner(owner) => self.scores.pay(physics, owner, bonus),
                    Credit::Everyone => self.scores.pay_everyone(physics, bonus),
                }
                open_gates(physics, self.targets.done());
                self.plan_aim(physics);
            }
        }
    }
}

/// Brings the board up to date with these targets: a gate opens or turns into an exit, and an exit may go. Nothing
/// becomes solid, so no ball can be caught.
pub(super) fn open_gates(physics: &mut Physics, done: IndexSet) {
    for cell in 0..physics.state.grid.kind.len() {
        let kind = physics.state.grid.kind[cell];
        match physics.mode.kind_after(kind, done) {
            Some(same) if same == kind => {}
            Some(exit) => physics.set_cell(cell as u16, 1, exit),
            None => physics.set_cell(cell as u16, 0, 0),
        }
    }
}
