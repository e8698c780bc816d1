//! A plain picture of a match, in the page's colours.

use crate::scene::{Court, Scene};
use brickpong_protocol::{CellRole, Course, SEATS, Seat};

/// In pixels.
pub(crate) const PICTURE_SIDE: usize = 450;

type Colour = [u8; 3];

const INK: Colour = [0x1b, 0x1a, 0x24];
const PAPER: Colour = [0xf6, 0xef, 0xdf];
const STONE: Colour = [0x8d, 0x86, 0x78];
const QUEST: Colour = [0x9b, 0x30, 0xc9];
const SEAT_COLOURS: [Colour; SEATS] =
    [[0xf0, 0x45, 0x2f], [0xff, 0xb4, 0x00], [0x10, 0xac, 0x74], [0x2f, 0x74, 0xff]];

/// Red, green and blue, row by row from the top left.
pub(crate) fn picture(court: &Court, scene: Scene) -> Vec<u8> {
    let (arena, side) = (court.arena, i32::from(court.arena.cells));
    let mut canvas = Canvas { pixels: vec![PAPER; PICTURE_SIDE.pow(2)], size: arena.size };
    for (cell, (&life, &kind)) in (0..).zip(scene.grid.life.iter().zip(&scene.grid.kind)) {
        let colour = match court.role(kind) {
            _ if life == 0 => continue,
            CellRole::Brick if kind == 0 => STONE.map(|part| part + 60 - 15 * life.min(9)),
            CellRole::Wall => INK,
            _ => QUEST,
        };
        let centre = |index| index * arena.cell + arena.cell / 2;
        let half = arena.cell * 9 / 20;
        canvas.rectangle((centre(cell % side), centre(cell / side)), (half, half), colour);
    }
    for (seat, player) in Seat::ALL.into_iter().zip(scene.snapshot.players) {
        let edge = arena.paddle_depth / 4;
        canvas.on_wall(seat, arena.size / 2, arena.size, edge, INK);
        let Some(player) = player.filter(|player| !player.standing.out) else { continue };
        let colour = SEAT_COLOURS[seat.index()];
        let goal = if player.standing.shield { colour } else { PAPER };
        canvas.on_wall(seat, arena.size / 2, arena.size - 2 * arena.corner, edge, goal);
        canvas.on_wall(seat, player.paddle.position, player.standing.length, arena.paddle_depth, colour);
        let twin = scene.extras.builds.get(seat.index()).map_or(0, |build| build.perks.twin);
        let length = (i64::from(player.standing.length) * i64::from(twin) / 1000) as i32;
        canvas.on_wall(seat, arena.size - player.paddle.position, length, arena.paddle_depth, colour);
    }
    for pickup in &scene.extras.pickups {
        let half = court.rules.pickup_radius.unwrap_or(0);
        let colour = if pickup.kind.is_trap() { INK } else { SEAT_COLOURS[pickup.seat.index()] };
        canvas.rectangle((pickup.course.x, pickup.course.y), (half, half), colour);
    }
    for ball in &scene.snapshot.balls {
        let colour = ball.owner.map_or(INK, |owner| SEAT_COLOURS[owner.index()]);
        canvas.disc(ball.course, ball.traits.radius, colour);
    }
    canvas.pixels.into_flattened()
}

/// Its methods take the arena's units.
struct Canvas {
    pixels: Vec<Colour>,
    size: i32,
}

impl Canvas {
    fn on_wall(&mut self, seat: Seat, along: i32, length: i32, depth: i32, colour: Colour) {
        let across = if matches!(seat, Seat::TOP | Seat::LEFT) { depth / 2 } else { self.size - depth / 2 };
        if seat.moves_along_x() {
            self.rectangle((along, across), (length / 2, depth / 2), colour);
        } else {
            self.rectangle((across, along), (depth / 2, length / 2), colour);
        }
    }

    fn rectangle(&mut self, centre: (i32, i32), half: (i32, i32), colour: Colour) {
        self.paint(centre, half, colour, |_, _| true);
    }

    fn disc(&mut self, at: Course, radius: i32, colour: Colour) {
        self.paint((at.x, at.y), (radius, radius), colour, |x, y| x.hypot(y) <= radius as f32);
    }

    /// Paints the pixels of a rectangle for which `covers` holds, given their offset from its centre.
    fn paint(
        &mut self,
        centre: (i32, i32),
        half: (i32, i32),
        colour: Colour,
        covers: impl Fn(f32, f32) -> bool,
    ) {
        let pixel = self.size as f32 / PICTURE_SIDE as f32;
        let edge = |place: i32| ((place as f32 / pixel).round() as usize).min(PICTURE_SIDE);
        let offset = |index: usize, centre: i32| (index as f32 + 0.5) * pixel - centre as f32;
        for row in edge(centre.1 - half.1)..edge(centre.1 + half.1) {
            for column in edge(centre.0 - half.0)..edge(centre.0 + half.0) {
                if covers(offset(column, centre.0), offset(row, centre.1)) {
                    self.pixels[row * PICTURE_SIDE + column] = colour;
                }
            }
        }
    }
}
