//! The level in play, the exits between levels, and the boards that wait for play to come back.

use super::Rules;
use super::gates;
use super::scoring::Payment;
use crate::mode::{BrickFilter, IndexSet, Kind};
use crate::play::Play;
use crate::table::Table;
use crate::{CellRole, Event, Grid, Mode, ScoreCause, Seat};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Levels {
    current: u8,
    visited: IndexSet,
    /// Each cell's life when its brick came, which is what a plain brick pays.
    starting_life: Vec<u8>,
    bricks_here: u32,
    /// On all levels, visited or not.
    bricks_left: u32,
    /// By level, and empty if there is only one. They are all made at the start, so no exit allocates.
    left_behind: Vec<LeftBehind>,
    /// The level that an exit has led to on this tick, and whose ball reached it.
    #[serde(skip)]
    exit: Option<(u8, Option<Seat>)>,
}

/// A level as play last left it. It means nothing before that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct LeftBehind {
    grid: Grid,
    starting_life: Vec<u8>,
}

impl Levels {
    pub(super) fn new(mode: &Mode) -> Levels {
        let blank = vec![0; usize::from(mode.arena.cells).pow(2)];
        let grid = Grid { life: blank.clone(), kind: blank.clone() };
        Levels {
            left_behind: vec![LeftBehind { grid, starting_life: blank.clone() }; boards_kept(mode)],
            starting_life: blank,
            bricks_left: mode.count_at_start(&BrickFilter::default()),
            ..Levels::default()
        }
    }

    pub(super) fn current(&self) -> u8 {
        self.current
    }

    pub(super) fn visited(&self) -> IndexSet {
        self.visited
    }

    pub(super) fn bricks_here(&self) -> u32 {
        self.bricks_here
    }

    pub(super) fn bricks_left(&self) -> u32 {
        self.bricks_left
    }

    /// A level's cells as they stand. `None` if they are yet to be generated.
    pub(super) fn grid<'a>(&'a self, play: &'a Play, level: u8) -> Option<&'a Grid> {
        match usize::from(level) {
            _ if level == self.current => Some(&play.table.grid),
            index if self.visited.contains(level) => Some(&self.left_behind[index].grid),
            index => play.mode.levels[index].drawn.as_ref(),
        }
    }

    pub(super) fn add_brick(&mut self, cell: u16, life: u8) {
        self.starting_life[usize::from(cell)] = life;
        self.bricks_here = self.bricks_here.saturating_add(1);
        self.bricks_left = self.bricks_left.saturating_add(1);
    }

    /// Returns the life that the brick started with.
    pub(super) fn remove_brick(&mut self, cell: u16) -> u8 {
        self.bricks_here = self.bricks_here.saturating_sub(1);
        self.bricks_left = self.bricks_left.saturating_sub(1);
        self.starting_life[usize::from(cell)]
    }

    /// The exit is taken at the end of the tick, so that all else that happened on this board still counts.
    pub(super) fn note_exit(&mut self, exit: &Kind, owner: Option<Seat>) {
        let elsewhere = exit.leads_to.filter(|&level| level != self.current);
        self.exit = self.exit.or(elsewhere.map(|level| (level, owner)));
    }

    pub(super) fn forget_exit(&mut self) {
        self.exit = None;
    }

    pub(super) fn validate(&self, mode: &Mode, table: &Table) -> Result<(), &'static str> {
        let cells = table.grid.life.len();
        let is_sound = |LeftBehind { grid, starting_life }: &LeftBehind| {
            [&grid.life, &grid.kind, starting_life].iter().all(|part| part.len() == cells)
                && grid.kind.iter().all(|&kind| usize::from(kind) < mode.kinds.len())
        };
        let sound = usize::from(self.current) < mode.levels.len()
            && self.starting_life.len() == cells
            && self.left_behind.len() == boards_kept(mode)
            && self.left_behind.iter().all(is_sound);
        if sound { Ok(()) } else { Err("the levels") }
    }

    /// Trades the board in play for the one that is kept for the current level.
    fn swap_boards(&mut self, table: &mut Table) {
        let kept = &mut self.left_behind[usize::from(self.current)];
        std::mem::swap(&mut kept.grid, &mut table.grid);
        std::mem::swap(&mut kept.starting_life, &mut self.starting_life);
    }
}

fn boards_kept(mode: &Mode) -> usize {
    if mode.levels.len() > 1 { mode.levels.len() } else { 0 }
}

impl Rules {
    pub(super) fn take_exit(&mut self, play: &mut Play) {
        let Some((level, owner)) = self.levels.exit.take() else { return };
        let is_new = !self.levels.visited.contains(level);
        self.levels.swap_boards(play.table);
        play.emit(Event::Level { index: level });
        self.lay_out_level(play, level);
        if is_new {
            let bonus = Payment::new(play.mode.scoring.level_visit.0, ScoreCause::LevelVisit);
            self.scores.pay(play, owner, bonus);
            self.count_visits(play, owner);
            if play.mode.timer.is_some_and(|timer| timer.per_level) {
                self.wind_timer(play);
            }
        }
        self.finale.bring_to_new_board(play);
        self.plan_aim(play);
        self.meters_changed = true;
    }

    /// Every ball is served afresh from the clear rim, so none can be left inside the new board's bricks.
    pub(super) fn lay_out_level(&mut self, play: &mut Play, level: u8) {
        let levels = &mut self.levels;
        levels.current = level;
        if levels.visited.insert(level) {
            play.load_level(level);
            levels.starting_life.copy_from_slice(&play.table.grid.life);
        } else {
            levels.swap_boards(play.table);
            play.serve_afresh();
        }
        let cells = play.table.grid.life.iter().zip(&play.table.grid.kind);
        let bricks = cells.filter(|&(&life, &kind)| life > 0 && play.mode.kind(kind).role == CellRole::Brick);
        levels.bricks_here = bricks.count() as u32;
        gates::open(play, self.targets.done());
    }
}
