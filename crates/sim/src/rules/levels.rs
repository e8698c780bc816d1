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
    left_behind: Vec<LeftBehind>,
    /// The level that an exit has led to on this tick, and whose ball reached it.
    #[serde(skip)]
    exit: Option<(u8, Option<Seat>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct LeftBehind {
    level: u8,
    grid: Grid,
    starting_life: Vec<u8>,
}

impl Levels {
    pub(super) fn new(mode: &Mode) -> Levels {
        Levels { bricks_left: mode.count_at_start(&BrickFilter::default()), ..Levels::default() }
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
        match self.left_behind.iter().find(|board| board.level == level) {
            _ if level == self.current => Some(&play.table.grid),
            Some(board) => Some(&board.grid),
            None => play.mode.levels[usize::from(level)].drawn.as_ref(),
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
        self.exit = self.exit.or(exit.leads_to.map(|level| (level, owner)));
    }

    pub(super) fn forget_exit(&mut self) {
        self.exit = None;
    }

    pub(super) fn validate(&self, mode: &Mode, table: &Table) -> Result<(), &'static str> {
        let cells = table.grid.life.len();
        let exists = |level: u8| usize::from(level) < mode.levels.len();
        let is_sound = |LeftBehind { level, grid, starting_life }: &LeftBehind| {
            exists(*level)
                && [&grid.life, &grid.kind, starting_life].iter().all(|part| part.len() == cells)
                && grid.kind.iter().all(|&kind| usize::from(kind) < mode.kinds.len())
        };
        let sound = exists(self.current) && self.starting_life.len() == cells;
        if sound && self.left_behind.iter().all(is_sound) { Ok(()) } else { Err("the levels") }
    }
}

impl Rules {
    pub(super) fn take_exit(&mut self, play: &mut Play) {
        let Some((level, owner)) = self.levels.exit.take() else { return };
        let levels = &mut self.levels;
        let is_new = !levels.visited.contains(level);
        let starting_life = std::mem::take(&mut levels.starting_life);
        levels.left_behind.push(LeftBehind {
            level: levels.current,
            grid: play.table.grid.clone(),
            starting_life,
        });
        play.emit(Event::Level { index: level });
        self.lay_out_level(play, level);
        if is_new {
            self.scores.pay(
                play,
                owner,
                Payment::new(play.mode.scoring.level_visit.0, ScoreCause::LevelVisit),
            );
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
        match levels.left_behind.iter().position(|board| board.level == level) {
            Some(index) => {
                let board = levels.left_behind.remove(index);
                (play.table.grid, levels.starting_life) = (board.grid, board.starting_life);
                play.serve_afresh();
            }
            None => {
                play.load_level(level);
                levels.starting_life.clone_from(&play.table.grid.life);
            }
        }
        levels.current = level;
        levels.visited.insert(level);
        let cells = play.table.grid.life.iter().zip(&play.table.grid.kind);
        let bricks = cells.filter(|&(&life, &kind)| life > 0 && play.mode.kind(kind).role == CellRole::Brick);
        levels.bricks_here = bricks.count() as u32;
        gates::open(play, self.targets.done());
    }
}
