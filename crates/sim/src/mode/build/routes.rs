//! Plays a mode's levels in the best case, to find what can be reached at all.
//!
//! Doing more never hurts: bricks only break and gates only open. So wherever the players can come and go
//! freely they do all that there is, and the only choices left are the exits with no way back.

use crate::SEATS;
use crate::mode::{Goal, IndexSet, Level, MOST_LEVELS, Mode};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// After this many one-way choices the search gives up, and the mode is accepted.
const MOST_STATES: usize = 5000;
/// The same for its work, in looks at a level. The first look with certain gates open counts once for each cell.
const MOST_WORK: usize = 1_000_000;

/// The most that any route achieves.
#[derive(Debug, Default)]
pub(super) struct Findings {
    pub levels: IndexSet,
    /// By level: the targets that can be done while play is there.
    pub done_in: [IndexSet; MOST_LEVELS],
    /// Each target's highest count, and the count that it needs.
    pub counts: Vec<(i64, i64)>,
    /// One route meets all the targets that are not optional.
    pub winnable: bool,
}

/// `None` if the mode has too many routes to try.
pub(super) fn explore(mode: &Mode) -> Option<Findings> {
    let mut search = Search { mode, yields: BTreeMap::new(), work: 0 };
    let most_needed = |goal| (1..=SEATS).map(|players| mode.needed_for(goal, players)).fold(0, u32::max);
    let counts = mode.targets.iter().map(|target| (0, most_needed(&target.goal).into())).collect();
    let mut findings = Findings { counts, ..Findings::default() };
    let start = State { level: 0, done: IndexSet::default(), worked: vec![None; mode.levels.len()] };
    let (mut open, mut seen) = (vec![start], BTreeSet::new());
    while let Some(mut state) = open.pop() {
        let onward = search.exhaust_region(&mut state, &mut findings.counts);
        findings.levels = findings.levels.union(state.visited());
        for (most, done) in findings.done_in.iter_mut().zip(&state.worked) {
            *most = most.union(done.unwrap_or_default());
        }
        findings.winnable |=
            (0..).zip(&mode.targets).all(|(index, it)| it.optional || state.done.contains(index));
        let next = onward.iter().map(|level| State { level, ..state.clone() });
        open.extend(next.filter(|state| seen.insert(state.clone())));
        if seen.len() > MOST_STATES || search.work > MOST_WORK {
            return None;
        }
    }
    Some(findings)
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    level: u8,
    done: IndexSet,
    /// For each level that has been entered: the targets that were done when play was last there.
    worked: Vec<Option<IndexSet>>,
}

impl State {
    fn visited(&self) -> IndexSet {
        (0..).zip(&self.worked).filter(|(_, done)| done.is_some()).map(|(level, _)| level).collect()
    }
}

/// What a ball can get at in one level while certain gates are open.
#[derive(Default)]
struct LevelYield {
    /// By target.
    bricks: Vec<i64>,
    all_bricks: i64,
    points: i64,
    exits: IndexSet,
}

struct Search<'a> {
    mode: &'a Mode,
    yields: BTreeMap<(u8, IndexSet), Rc<LevelYield>>,
    work: usize,
}

impl Search<'_> {
    /// Meets every target that can be met without a one-way exit.
    /// Returns the levels that an exit with no way back leads to.
    fn exhaust_region(&mut self, state: &mut State, counts: &mut [(i64, i64)]) -> IndexSet {
        loop {
            let done = state.done;
            let ahead = self.reachable(state.level, done);
            let around: IndexSet =
                ahead.iter().filter(|&level| self.reachable(level, done).contains(state.level)).collect();
            around.iter().for_each(|level| state.worked[usize::from(level)] = Some(done));
            for (index, (best, needed)) in (0..).zip(&mut *counts) {
                let count = self.count(index, state);
                *best = count.max(*best);
                if count >= *needed {
                    state.done.insert(index);
                }
            }
            if state.done == done {
                let exits = around.iter().flat_map(|level| self.level_yield(level, done).exits.iter());
                return exits.filter(|&level| !around.contains(level)).collect();
            }
        }
    }

    fn reachable(&mut self, from: u8, done: IndexSet) -> IndexSet {
        let (mut reached, mut open) = (IndexSet::from_iter([from]), vec![from]);
        while let Some(level) = open.pop() {
            open.extend(self.level_yield(level, done).exits.iter().filter(|&next| reached.insert(next)));
        }
        reached
    }

    fn count(&mut self, index: u8, state: &State) -> i64 {
        let mode = self.mode;
        let visited = state.visited();
        let yields =
            (0..).zip(&state.worked).filter_map(|(level, done)| Some(self.level_yield(level, (*done)?)));
        match &mode.targets[usize::from(index)].goal {
            Goal::Break { bricks, count: Some(_) }
                if mode.has_arrivals()
                    && visited.iter().any(|level| bricks.admits(&mode.kinds[0], level)) =>
            {
                i64::MAX
            }
            Goal::Break { .. } => yields.map(|level_yield| level_yield.bricks[usize::from(index)]).sum(),
            Goal::Visit { levels, .. } => visited.intersection(*levels).len().into(),
            Goal::Survive { .. } | Goal::Run { .. } => i64::MAX,
            Goal::Score { .. } if has_endless_points(mode) => i64::MAX,
            Goal::Score { .. } => {
                let scoring = &mode.scoring;
                let rivals = if mode.is_team() || mode.lives.is_none() { 0 } else { SEATS as u32 - 1 };
                let others = state.done.iter().filter(|&other| other != index).count() as u32;
                let bonuses = [
                    (scoring.level_visit, visited.len() - 1),
                    (scoring.target_complete, others),
                    (scoring.knockout, rivals),
                ];
                let bonuses = bonuses.map(|(points, times)| i64::from(points.0.max(0)) * i64::from(times));
                yields
                    .map(|level_yield| level_yield.points)
                    .chain(bonuses)
                    .chain([mode.starting_score.into()])
                    .sum()
            }
        }
    }

    fn level_yield(&mut self, level: u8, done: IndexSet) -> Rc<LevelYield> {
        let mode = self.mode;
        self.work += 1;
        Rc::clone(self.yields.entry((level, done)).or_insert_with(|| {
            self.work += usize::from(mode.arena.cells).pow(2);
            Rc::new(survey(mode, level, done))
        }))
    }
}

fn has_endless_points(mode: &Mode) -> bool {
    let scoring = &mode.scoring;
    let arrivals_pay = scoring.brick.is_none_or(|points| points.0 > 0) || scoring.power_up.0 > 0;
    scoring.save.0 > 0
        || scoring.concede.0 > 0
        || (scoring.goal.0 > 0 && !mode.is_team())
        || (mode.has_arrivals() && arrivals_pay)
}

fn survey(mode: &Mode, level: u8, done: IndexSet) -> LevelYield {
    let mut level_yield = LevelYield { bricks: vec![0; mode.targets.len()], ..LevelYield::default() };
    let Level { drawn, next, .. } = &mode.levels[usize::from(level)];
    let Some(grid) = drawn else {
        mode.bricks_at_start(level).for_each(|bricks| level_yield.add(mode, level, bricks));
        level_yield.exits = next.iter().copied().collect();
        return level_yield;
    };
    for (cell, kind) in mode.within_reach(grid, done) {
        let Some(kind) = kind else { continue };
        match mode.kind(kind).leads_to {
            Some(next) => _ = level_yield.exits.insert(next),
            None => level_yield.add(mode, level, (kind, grid.life[usize::from(cell)], 1)),
        }
    }
    if let Some(next) = next.filter(|_| level_yield.all_bricks == mode.bricks_at_start(level).count() as i64)
    {
        level_yield.exits.insert(next);
    }
    level_yield
}

impl LevelYield {
    fn add(&mut self, mode: &Mode, level: u8, (kind, life, count): (u8, u8, u32)) {
        let (kind, count) = (mode.kind(kind), i64::from(count));
        let multiplier = mode.finale.map_or(1, |finale| i64::from(finale.multiplier));
        let pay = i64::from(mode.brick_points(kind, life).max(0)) * multiplier;
        self.all_bricks += count;
        self.points += count * (pay + i64::from(mode.scoring.power_up.0.max(0)));
        for (target, bricks) in mode.targets.iter().zip(&mut self.bricks) {
            if matches!(&target.goal, Goal::Break { bricks, .. } if bricks.admits(kind, level)) {
                *bricks += count;
            }
        }
    }
}
