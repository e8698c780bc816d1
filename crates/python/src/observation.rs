//! A seat's observation: the named features, the cells, and in a run the upgrades. `docs/reference/observations.md` explains
//! them.

use crate::controls::Controls;
use crate::scene::{Court, Scene, turn};
use brickpong_protocol::{
    Ball, BallTraits, Build, CellRole, Course, Grid, OPTIONS, Perks, PickupKind, SEATS, Seat,
};

/// No number in an observation is further from 0.
pub(crate) const BOUND: f32 = 30.0;

const MATCH: [&str; 17] = [
    "heading",
    "delay",
    "elapsed",
    "time_left",
    "sudden_death",
    "lives",
    "morale",
    "backlog",
    "progress",
    "level",
    "corner",
    "paddle_depth",
    "offer",
    "damage",
    "speed",
    "twin",
    "magnet",
];
/// Anticlockwise, as seats are numbered.
const WALLS: [&str; SEATS] = ["own", "right", "facing", "left"];
const PADDLE: [&str; 9] =
    ["present", "position", "velocity", "length", "shield", "cooldown", "lives", "score", "ally"];
const BALLS: usize = 8;
const BALL: [&str; 12] =
    ["present", "x", "y", "vx", "vy", "radius", "wait", "own", "harmless", "phasing", "smashed", "temporary"];
const PICKUPS: usize = 4;
const PICKUP: [&str; 10] =
    ["present", "x", "y", "vx", "vy", "extra_ball", "wide", "shield", "narrow", "bolt"];
const FEATURES: usize = MATCH.len() + SEATS * PADDLE.len() + BALLS * BALL.len() + PICKUPS * PICKUP.len();

/// In order.
pub(crate) fn feature_names() -> Vec<String> {
    let mut names = Vec::from(MATCH.map(str::to_owned));
    names.extend(WALLS.iter().flat_map(|wall| PADDLE.map(|name| format!("{wall}.{name}"))));
    names.extend((0..BALLS).flat_map(|index| BALL.map(|name| format!("ball{index}.{name}"))));
    names.extend((0..PICKUPS).flat_map(|index| PICKUP.map(|name| format!("pickup{index}.{name}"))));
    names
}

pub(crate) fn observation_size(court: &Court) -> usize {
    let upgrades = court.rules.run.as_ref().map_or(0, |run| run.upgrades.len());
    FEATURES + usize::from(court.arena.cells).pow(2) + (1 + OPTIONS) * upgrades
}

/// Makes one match's observations. Few cells change in a step, so it keeps them as each seat sees them.
pub(crate) struct Observer {
    grid: Grid,
    /// By seat, in tenths.
    cells: [Vec<i8>; SEATS],
    /// Balls or pickups by index, each with its urgency. Kept for its capacity.
    order: Vec<(f32, usize)>,
}

impl Observer {
    pub(crate) fn new(court: &Court) -> Observer {
        let cells = usize::from(court.arena.cells).pow(2);
        Observer {
            grid: Grid { life: vec![0; cells], kind: vec![0; cells] },
            cells: std::array::from_fn(|_| vec![0; cells]),
            order: Vec::new(),
        }
    }

    /// Fills `out` with one observation for each of these seats.
    pub(crate) fn observe(&mut self, court: &Court, scene: Scene, seats: &[Controls], out: &mut [f32]) {
        if self.grid != *scene.grid {
            self.follow(court, scene.grid);
        }
        for (controls, out) in seats.iter().zip(out.chunks_exact_mut(observation_size(court))) {
            let sight = Sight::new(court, scene, controls.seat);
            let (features, rest) = out.split_at_mut(FEATURES);
            let (cells, upgrades) = rest.split_at_mut(self.grid.life.len());
            let (overall, rest) = features.split_at_mut(MATCH.len());
            let (paddles, rest) = rest.split_at_mut(SEATS * PADDLE.len());
            let (balls, pickups) = rest.split_at_mut(BALLS * BALL.len());

            overall.copy_from_slice(&sight.overall(controls));
            fill(paddles, (0..SEATS).map(|turns| sight.paddle(turns)));
            self.sort(scene.snapshot.balls.iter().map(|ball| Some(sight.urgency(ball))));
            fill(balls, self.order.iter().map(|&(_, index)| sight.ball(&scene.snapshot.balls[index])));
            let own = scene.extras.pickups.iter().map(|pickup| (pickup.seat == sight.seat).then_some(pickup));
            self.sort(own.map(|pickup| Some(sight.course(pickup?.course)[1])));
            fill(pickups, self.order.iter().map(|&(_, index)| sight.pickup(index)));
            for feature in features {
                *feature = feature.clamp(-BOUND, BOUND);
            }
            for (out, &tenths) in cells.iter_mut().zip(&self.cells[sight.seat.index()]) {
                *out = f32::from(tenths) * 0.1;
            }
            sight.upgrades(upgrades);
        }
    }

    /// Leaves out what has no key.
    fn sort(&mut self, keys: impl Iterator<Item = Option<f32>>) {
        self.order.clear();
        self.order.extend(keys.enumerate().filter_map(|(index, key)| Some((key?, index))));
        self.order.sort_by(|one, other| one.0.total_cmp(&other.0));
    }

    fn follow(&mut self, court: &Court, grid: &Grid) {
        let side = i32::from(court.arena.cells);
        let known = self.grid.life.iter_mut().zip(&mut self.grid.kind);
        for (cell, (known, (&life, &kind))) in (0..).zip(known.zip(grid.life.iter().zip(&grid.kind))) {
            if (*known.0, *known.1) == (life, kind) {
                continue;
            }
            (*known.0, *known.1) = (life, kind);
            let tenths = match court.role(kind) {
                _ if life == 0 => 0,
                CellRole::Brick => life.min(10) as i8 + if kind == 0 { 0 } else { 10 },
                CellRole::Exit => -5,
                _ => -10,
            };
            for seat in Seat::ALL {
                let (x, y) = turn(seat, cell % side, cell / side, side - 1);
                self.cells[seat.index()][((side - 1 - y) * side + x) as usize] = tenths;
            }
        }
    }
}

/// As many rows as fit, and then zeros.
fn fill<const N: usize>(out: &mut [f32], mut rows: impl Iterator<Item = [f32; N]>) {
    for out in out.as_chunks_mut().0 {
        *out = rows.next().unwrap_or([0.0; N]);
    }
}

/// A count of any size, between -1 and 1.
fn squash(count: f32) -> f32 {
    count / (count.abs() + 10.0)
}

/// The scene from one seat, in an observation's units.
struct Sight<'a> {
    court: &'a Court,
    scene: Scene<'a>,
    seat: Seat,
    /// Of one position unit, in walls.
    length: f32,
    /// Of one tick.
    seconds: f32,
}

impl<'a> Sight<'a> {
    fn new(court: &'a Court, scene: Scene<'a>, seat: Seat) -> Sight<'a> {
        let (length, seconds) = (1.0 / court.arena.size as f32, 1.0 / f32::from(court.physics_hz));
        Sight { court, scene, seat, length, seconds }
    }

    fn overall(&self, controls: &Controls) -> [f32; MATCH.len()] {
        let (meters, targets) = (self.scene.snapshot.meters, &self.scene.snapshot.targets);
        let count = |meter: Option<u32>| squash(meter.unwrap_or(0) as f32);
        let shares = targets.iter().map(|target| target.count as f32 / target.goal.max(1) as f32);
        let perk = |read: fn(Perks) -> f32| self.build().map_or(0.0, |build| read(build.perks));
        let offer = self.build().and_then(|build| build.offer);
        [
            controls.heading(self.scene, self.court).unwrap_or(0.0) * self.length,
            controls.lag() as f32 * self.seconds,
            meters.elapsed as f32 * self.seconds / 60.0,
            meters.time_left.unwrap_or(0) as f32 * self.seconds / 60.0,
            self.scene.extras.sudden_death.into(),
            count(meters.lives),
            count(meters.morale),
            count(meters.backlog),
            shares.sum::<f32>() / targets.len().max(1) as f32,
            squash(meters.level.into()),
            self.court.arena.corner as f32 * self.length,
            self.court.arena.paddle_depth as f32 * self.length,
            offer.map_or(0, |offer| (offer.until - self.scene.tick).max(1)) as f32 * self.seconds / 60.0,
            perk(|perks| perks.damage.into()),
            perk(|perks| perks.speed as f32 / 1000.0),
            perk(|perks| perks.twin as f32 / 1000.0),
            perk(|perks| perks.magnet as f32) * self.length,
        ]
    }

    fn build(&self) -> Option<&Build> {
        self.scene.extras.builds.get(self.seat.index())
    }

    /// A row that counts the seat's picks, and then one for each option of its offer.
    fn upgrades(&self, out: &mut [f32]) {
        out.fill(0.0);
        let Some(build) = self.build() else { return };
        let row = out.len() / (1 + OPTIONS);
        let picked = build.upgrades.iter().map(|&upgrade| (0, upgrade));
        let offered = (1..).zip(build.offer.into_iter().flat_map(|offer| offer.options));
        for (number, upgrade) in picked.chain(offered).filter(|&(_, upgrade)| usize::from(upgrade) < row) {
            out[number * row + usize::from(upgrade)] += 1.0;
        }
    }

    fn paddle(&self, turns: usize) -> [f32; PADDLE.len()] {
        let seat = Seat::ALL[(self.seat.index() + turns) % SEATS];
        let Some(player) = self.scene.snapshot.players[seat.index()] else { return Default::default() };
        let (position, velocity) = (player.paddle.position, player.paddle.velocity);
        let [x, y, vx, vy] = self.course(Course { x: position, y: position, vx: velocity, vy: velocity });
        let (position, velocity) = if turns.is_multiple_of(2) { (x, vx) } else { (y, vy) };
        let swing = self.court.rules.smash.zip(self.scene.extras.swings[seat.index()]);
        let cooldown = swing.map_or(0, |(smash, swing)| smash.ready_at(swing) - self.scene.tick - 1);
        [
            (!player.standing.out).into(),
            position,
            velocity,
            player.standing.length as f32 * self.length,
            player.standing.shield.into(),
            cooldown.max(0) as f32 * self.seconds,
            squash(player.standing.lives.unwrap_or(0).into()),
            squash(player.score as f32),
            self.court.on_one_side(self.seat, seat).into(),
        ]
    }

    fn course(&self, Course { x, y, vx, vy }: Course) -> [f32; 4] {
        let ((x, y), (vx, vy)) = (turn(self.seat, x, y, self.court.arena.size), turn(self.seat, vx, vy, 0));
        let speed = self.length * f32::from(self.court.physics_hz);
        [x as f32 * self.length, y as f32 * self.length, vx as f32 * speed, vy as f32 * speed]
    }

    /// The course that it has or will be served with, and the seconds until then.
    fn flight(&self, ball: &Ball) -> ([f32; 4], f32) {
        let Some(serve) = self.scene.extras.serves.iter().find(|serve| serve.id == ball.id) else {
            return (self.course(ball.course), 0.0);
        };
        let wait = (serve.at - self.scene.tick).max(0) as f32 * self.seconds;
        (self.course(Course { vx: serve.vx, vy: serve.vy, ..ball.course }), wait)
    }

    /// In a match of sides, an ally's ball cannot score.
    fn is_harmless(&self, ball: &Ball) -> bool {
        let is_ally = |owner| owner != self.seat && self.court.on_one_side(self.seat, owner);
        !self.court.rules.team && ball.owner.is_some_and(is_ally)
    }

    /// Balls that threaten come first, by when they arrive, and then the others by their distance.
    fn urgency(&self, ball: &Ball) -> f32 {
        const LATEST: f32 = 1000.0;
        let ([_, y, _, vy], wait) = self.flight(ball);
        if vy < 0.0 && !self.is_harmless(ball) { (wait - y / vy).min(LATEST) } else { LATEST + 1.0 + y }
    }

    fn ball(&self, ball: &Ball) -> [f32; BALL.len()] {
        let ([x, y, vx, vy], wait) = self.flight(ball);
        [
            1.0,
            x,
            y,
            vx,
            vy,
            ball.traits.radius as f32 * self.length,
            wait,
            (ball.owner == Some(self.seat)).into(),
            self.is_harmless(ball).into(),
            ball.traits.phasing_until.is_some().into(),
            (ball.traits.phasing_until == BallTraits::SMASHED).into(),
            (!ball.traits.permanent).into(),
        ]
    }

    fn pickup(&self, index: usize) -> [f32; PICKUP.len()] {
        use PickupKind::{Bolt, ExtraBall, Narrow, Shield, Wide};
        let pickup = self.scene.extras.pickups[index];
        let [x, y, vx, vy] = self.course(pickup.course);
        let is = |kind| f32::from(pickup.kind == kind);
        [1.0, x, y, vx, vy, is(ExtraBall), is(Wide), is(Shield), is(Narrow), is(Bolt)]
    }
}
