//! The level in play, and the boards of the other levels as play left them.

use crate::mode::{BrickFilter, IndexSet, Kind};
use crate::physics::{Physics, PhysicsState};
use crate::{Grid, Mode, Seat};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Levels {
    pub current: u8,
    pub visited: IndexSet,
    /// Each cell's life when its brick came, which is what a plain brick pays.
    pub starting_life: Vec<u8>,
    pub bricks_here: u32,
    /// On all levels, visited or not.
    pub bricks_left: u32,
    /// By level, and empty if there is only one, and in a run. They are all made at the start, so no exit allocates.
    pub stored: Vec<StoredLevel>,
    /// The level that an exit has led to on this tick, and whose ball reached it. `None` between ticks.
    pub exit: Option<(u8, Option<Seat>)>,
}

/// A level as play last left it. It is blank until then.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StoredLevel {
    pub grid: Grid,
    pub starting_life: Vec<u8>,
}

impl Levels {
    pub(crate) fn new(mode: &Mode) -> Levels {
        let blank = vec![0; usize::from(mode.arena.cells).pow(2)];
        let grid = Grid { life: blank.clone(), kind: blank.clone() };
        Levels {
            stored: vec![StoredLevel { grid, starting_life: blank.clone() }; stored_levels(mode)],
            starting_life: blank,
            bricks_left: mode.count_at_start(&BrickFilter::default()),
            ..Levels::default()
        }
    }

    /// A level's cells as they stand. `None` if they are yet to be generated.
    pub(crate) fn grid<'a>(&'a self, physics: &'a Physics, level: u8) -> Option<&'a Grid> {
        match usize::from(level) {
            _ if level == self.current => Some(&physics.state.grid),
            index if self.visited.contains(level) => Some(&self.stored[index].grid),
            index => physics.mode.levels[index].drawn.as_ref(),
        }
    }

    pub(crate) fn add_brick(&mut self, cell: u16, life: u8) {
        self.starting_life[usize::from(cell)] = life;
        self.bricks_here = self.bricks_here.saturating_add(1);
        self.bricks_left = self.bricks_left.saturating_add(1);
    }

    /// Returns the life that the brick started with.
    pub(crate) fn remove_brick(&mut self, cell: u16) -> u8 {
        self.bricks_here = self.bricks_here.saturating_sub(1);
        self.bricks_left = self.bricks_left.saturating_sub(1);
        self.starting_life[usize::from(cell)]
    }

    /// The exit is taken at the end of the tick, so that all else that happened on this board still counts.
    pub(crate) fn note_exit(&mut self, exit: &Kind, owner: Option<Seat>) {
        let elsewhere = exit.leads_to.filter(|&level| level != self.current);
        self.exit = self.exit.or(elsewhere.map(|level| (level, owner)));
    }

    /// In a campaign, a level with no bricks left leads to the next.
    pub(crate) fn note_if_cleared(&mut self, mode: &Mode, owner: Option<Seat>) {
        if self.bricks_here == 0 && self.exit.is_none() {
            self.exit = mode.levels[usize::from(self.current)].next.map(|next| (next, owner));
        }
    }

    pub(crate) fn validate(&self, mode: &Mode, state: &PhysicsState) -> Result<(), &'static str> {
        let cells = state.grid.life.len();
        let is_valid = |StoredLevel { grid, starting_life }: &StoredLevel| {
            [&grid.life, &grid.kind, starting_life].iter().all(|part| part.len() == cells)
                && grid.kind.iter().all(|&kind| usize::from(kind) < mode.kinds.len())
        };
        let valid = usize::from(self.current) < mode.levels.len()
            && self.starting_life.len() == cells
            && self.stored.len() == stored_levels(mode)
            && self.stored.iter().all(is_valid);
        if valid { Ok(()) } else { Err("the levels") }
    }

    /// Swaps the board in play with the one that is stored for the current level.
    pub(crate) fn swap_boards(&mut self, state: &mut PhysicsState) {
        let kept = &mut self.stored[usize::from(self.current)];
        std::mem::swap(&mut kept.grid, &mut state.grid);
        std::mem::swap(&mut kept.starting_life, &mut self.starting_life);
    }
}

fn stored_levels(mode: &Mode) -> usize {
    if mode.levels.len() > 1 && mode.run.is_none() { mode.levels.len() } else { 0 }
}
