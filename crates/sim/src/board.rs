//! The cells: where they lie, what they are, and how a board is generated.

use crate::geometry::{Disc, Rect, Vector, vector};
use crate::random::Random;
use crate::{Arena, CellRole, Grid, Mode, Seat};

/// A column and a row. Those beyond the grid are the arena's walls, so one rule bounces off both.
pub(crate) type Square = Vector;

/// A grid, with the mode that gives its cells their size and kinds.
#[derive(Clone, Copy)]
pub(crate) struct Board<'a> {
    pub mode: &'a Mode,
    pub grid: &'a Grid,
}

impl Board<'_> {
    pub(crate) fn square(self, cell: u16) -> Square {
        let cells = self.mode.arena.cells;
        vector(i32::from(cell % cells), i32::from(cell / cells))
    }

    /// `None` beyond the grid.
    pub(crate) fn cell(self, square: Square) -> Option<u16> {
        let cells = i32::from(self.mode.arena.cells);
        let inside = (0..cells).contains(&square.x) && (0..cells).contains(&square.y);
        inside.then(|| (square.y * cells + square.x) as u16)
    }

    /// The seat whose wall this square is part of.
    pub(crate) fn wall(self, square: Square) -> Option<Seat> {
        let cells = i32::from(self.mode.arena.cells);
        let beyond = [square.x >= cells, square.y < 0, square.x < 0, square.y >= cells];
        Seat::ALL.into_iter().find(|seat| beyond[seat.index()])
    }

    pub(crate) fn rect(self, square: Square) -> Rect {
        let side = self.mode.arena.cell;
        let min = vector(square.x * side, square.y * side);
        Rect { min, max: min + vector(side, side) }
    }

    /// `None` for an empty cell.
    pub(crate) fn role(self, square: Square) -> Option<CellRole> {
        let Some(cell) = self.cell(square).map(usize::from) else { return Some(CellRole::Wall) };
        (self.grid.life[cell] > 0).then(|| self.mode.kinds[usize::from(self.grid.kind[cell])].role)
    }

    pub(crate) fn is_solid(self, square: Square, phasing: bool) -> bool {
        match self.role(square) {
            None | Some(CellRole::Exit) => false,
            Some(CellRole::Brick) => !phasing,
            Some(_) => true,
        }
    }

    /// The squares within `reach` of a point along both axes, row by row.
    pub(crate) fn squares_near(self, point: Vector, reach: i32) -> Squares {
        let corner = vector(reach, reach);
        let (first, last) = (self.square_at(point - corner), self.square_at(point + corner));
        Squares { next: first, first_column: first.x, last }
    }

    pub(crate) fn square_at(self, point: Vector) -> Square {
        let side = self.mode.arena.cell;
        vector(point.x.div_euclid(side), point.y.div_euclid(side))
    }

    /// Whether all of [`Board::squares_near`] are empty cells.
    pub(crate) fn is_open_around(self, point: Vector, reach: i32) -> bool {
        let Arena { size, cell, cells, .. } = self.mode.arena;
        if point.x.min(point.y) < reach || point.x.max(point.y) + reach >= size {
            return false;
        }
        let line = |place: i32| (place as u32 / cell as u32) as usize;
        let (left, right) = (line(point.x - reach), line(point.x + reach));
        (line(point.y - reach)..line(point.y + reach) + 1).all(|row| {
            let start = row * usize::from(cells);
            self.grid.life[start + left..start + right + 1].iter().all(|&life| life == 0)
        })
    }

    /// Whether the disc, where it stands, overlaps nothing solid.
    pub(crate) fn has_room_for(self, disc: Disc, phasing: bool) -> bool {
        self.squares_near(disc.centre, disc.radius)
            .all(|square| !self.is_solid(square, phasing) || !disc.overlaps(self.rect(square)))
    }

    /// Whether the disc overlaps nothing solid, where it stands and all along its next step.
    pub(crate) fn is_path_clear(self, disc: Disc, phasing: bool) -> bool {
        self.has_room_for(disc, phasing)
            && disc.path().all(|place| self.has_room_for(disc.at(place), phasing))
    }
}

pub(crate) struct Squares {
    next: Square,
    first_column: i32,
    last: Square,
}

impl Iterator for Squares {
    type Item = Square;

    fn next(&mut self) -> Option<Square> {
        let square = self.next;
        let row_ends = square.x == self.last.x;
        self.next = if row_ends { vector(self.first_column, square.y + 1) } else { square + vector(1, 0) };
        (square.y <= self.last.y).then_some(square)
    }
}

/// The cell that a quarter turn of the arena takes this one to.
pub(crate) fn quarter_turned(cell: usize, cells: usize) -> usize {
    (cells - 1 - cell % cells) * cells + cell / cells
}

/// Fills an empty grid with plain bricks that look the same from every seat.
pub(crate) fn generate(grid: &mut Grid, mode: &Mode, random: &mut Random) {
    let (cells, settings) = (usize::from(mode.arena.cells), mode.board);
    let margin = usize::from(settings.margin);
    let quarter = (margin..cells.div_ceil(2))
        .flat_map(|row| (margin..cells / 2).map(move |column| (row, column)))
        .filter(|&(row, column)| settings.holds((row * cells + column) as u16, mode.arena.cells));

    // Drawing without replacement gives the exact share, and so never an empty board by bad luck.
    let mut left = quarter.clone().count() as u32;
    let mut wanted = settings.bricks(mode.arena.cells) / 4;
    for (row, column) in quarter {
        if random.below(left) < wanted {
            wanted -= 1;
            let life = random.between(settings.life_min.into(), settings.life_max.into()) as u8;
            let mut cell = row * cells + column;
            for _ in Seat::ALL {
                grid.life[cell] = life;
                cell = quarter_turned(cell, cells);
            }
        }
        left -= 1;
    }
}

/// Fills the grid afresh with at least this many plain bricks, if there is room, and returns how many. They lie in
/// bands of one shape, such as rings or diagonals, and look the same from every seat.
pub(crate) fn generate_pattern(
    grid: &mut Grid,
    mode: &Mode,
    bricks: u32,
    most_life: u8,
    random: &mut Random,
) -> u32 {
    const BANDS: usize = 32;
    let (cells, shape) = (mode.arena.cells, random.below(6));
    let bands: [_; BANDS] = std::array::from_fn(|_| {
        (random.below(u32::MAX), random.between(most_life.div_ceil(2).into(), most_life.into()) as u8)
    });
    // Mirror images share a rank, and the bands fill in the order of their tickets.
    let rank = |cell: u16| {
        let [x, y] = [cell % cells, cell / cells].map(|line| usize::from((2 * line + 1).abs_diff(cells) / 2));
        let band =
            [x.max(y), x + y, x.min(y), x.abs_diff(y), x.div_ceil(2) * y.div_ceil(2), x ^ y][shape as usize];
        (bands[band % BANDS], x.max(y), x.min(y))
    };
    let places = (0..cells * cells).filter(|&cell| mode.board.holds(cell, cells));
    grid.life.fill(0);
    grid.kind.fill(0);
    let mut count = 0;
    while count < bricks
        && let Some(next) = places.clone().filter(|&cell| grid.life[usize::from(cell)] == 0).map(rank).min()
    {
        let ((_, life), ..) = next;
        for cell in places.clone().filter(|&cell| rank(cell) == next) {
            grid.life[usize::from(cell)] = life;
            count += 1;
        }
    }
    count
}
