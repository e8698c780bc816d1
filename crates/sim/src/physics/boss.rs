//! A run's boss: a square of cells that wanders, walls itself in, and shoots at the paddles.

use super::{Physics, PhysicsEvent};
use crate::board::Square;
use crate::geometry::{Vector, vector};
use crate::mode::{BOSS_KIND, Boss, Decimal, Millis, Speed};
use crate::{BossAct, Event, PickupKind, Seat, Standing, UNIT};

/// Shown on each of its cells, and never lost: the boss's life is the board's target.
const CELL_LIFE: u8 = 9;
pub(crate) const BOLT_SPEED: Speed = Speed(300 * UNIT);
/// A parried bolt counts as this many hits.
const PARRY_HITS: u32 = 3;

/// The squares of a body with this top left corner.
fn body(corner: Square, size: i32) -> impl Iterator<Item = Square> + Clone {
    (0..size * size).map(move |index| corner + vector(index % size, index / size))
}

impl Physics<'_> {
    /// Puts the boss in the middle of a new board, and tells nobody.
    pub(crate) fn place_boss(&mut self, boss: &Boss) {
        let start = (i32::from(self.mode.arena.cells) - i32::from(boss.size)) / 2;
        for square in body(vector(start, start), boss.size.into()) {
            let cell = usize::from(self.board().cell(square).expect("the mode's check has made room for it"));
            (self.state.grid.life[cell], self.state.grid.kind[cell]) = (CELL_LIFE, BOSS_KIND);
        }
    }

    /// The cell of the boss's top left corner.
    pub(crate) fn boss_cell(&self) -> Option<u16> {
        self.state.grid.kind.iter().position(|&kind| kind == BOSS_KIND).map(|cell| cell as u16)
    }

    /// Does whatever is due after this many ticks of the fight. The bricks that it builds have this life.
    pub(crate) fn play_boss(&mut self, boss: &Boss, ticks: u32, brick_life: u8) {
        let hz = self.state.physics_hz;
        let is_due =
            |every: Option<Decimal>| every.is_some_and(|it| ticks.is_multiple_of(Millis(it.0).ticks(hz)));
        let [shoots, builds, moves] = [boss.shoots, boss.builds, boss.moves].map(is_due);
        let Some(cell) = (shoots || builds || moves).then(|| self.boss_cell()).flatten() else { return };
        let (corner, size) = (self.board().square(cell), i32::from(boss.size));
        if shoots {
            self.shoot(corner + vector(size / 2, size / 2));
        }
        if builds {
            self.emit(Event::Boss { act: BossAct::Builds, cell });
            for square in body(corner - vector(1, 1), size + 2) {
                if let Some(cell) = self.cell_inside_margin(square).filter(|&cell| self.is_vacant(cell)) {
                    self.set_cell(cell, brick_life, 0);
                }
            }
        }
        if moves {
            self.step_boss(corner, size);
        }
    }

    fn cell_inside_margin(&self, square: Square) -> Option<u16> {
        let (margin, cells) = (i32::from(self.mode.board.margin), i32::from(self.mode.arena.cells));
        let is_inside = square.x.min(square.y) >= margin && square.x.max(square.y) < cells - margin;
        self.board().cell(square).filter(|_| is_inside)
    }

    /// It tramples bricks. At a ball or the margin it stops, and turns at random.
    fn step_boss(&mut self, corner: Square, size: i32) {
        let heading = self.state.run.as_ref().map_or(Vector::default(), |run| run.boss_heading);
        let has_room = |square| {
            let cell = self.cell_inside_margin(square);
            cell.is_some_and(|cell| self.state.grid.life[usize::from(cell)] > 0 || self.is_vacant(cell))
        };
        let (from, to) = (body(corner, size), body(corner + heading, size));
        if heading == Vector::default() || !to.clone().all(has_room) {
            let heading = vector(self.state.random.between(-1, 1), self.state.random.between(-1, 1));
            self.state.run_mut().boss_heading = heading;
            return;
        }
        for square in from.clone().chain(to.clone()) {
            let is_covered = to.clone().any(|each| each == square);
            if let Some(cell) =
                self.board().cell(square).filter(|&cell| self.state.is_boss(cell) != is_covered)
            {
                self.set_cell(cell, if is_covered { CELL_LIFE } else { 0 }, BOSS_KIND);
            }
        }
    }

    /// At where one of the paddles is now.
    fn shoot(&mut self, from: Square) {
        let ticket = self.state.random.below(self.state.active_seats().count() as u32);
        let seat = self.state.active_seats().nth(ticket as usize);
        let (Some(seat), Some(cell)) = (seat, self.board().cell(from)) else { return };
        let space = self.seat_space(seat);
        let along = self.state.active(seat).map_or(0, |player| player.collider(space).position);
        let way = vector(along, 0) - space.point(self.board().rect(from).centre());
        let velocity = way.scaled(BOLT_SPEED.per_tick(self.state.physics_hz), way.length());
        self.emit(Event::Boss { act: BossAct::Shoots, cell });
        self.send_pickup(PickupKind::Bolt, seat, cell, vector(velocity.x, velocity.y.min(-1)));
    }

    /// A bolt has met this seat's paddle.
    pub(super) fn take_bolt(&mut self, seat: Seat) {
        let Some(&player) = self.state.active(seat).filter(|_| self.state.run.is_some()) else { return };
        let (tick, cell) = (self.state.tick(), self.cell_of(seat, None));
        if self.smash.zip(player.swing).is_some_and(|(smash, swing)| smash.is_swinging(swing, tick)) {
            self.emit(Event::Boss { act: BossAct::Parried, cell });
            self.state.run_mut().progress += PARRY_HITS * u32::from(self.state.perks(Some(seat)).damage);
            return self.emit(Event::Boss { act: BossAct::Hurt, cell: self.boss_cell().unwrap_or(cell) });
        }
        self.emit(Event::Boss { act: BossAct::Struck, cell });
        if player.standing.shield {
            self.set_standing(seat, Standing { shield: false, ..player.standing });
        } else {
            self.pending.push_back(PhysicsEvent::Struck);
        }
    }
}
