//! Invariants that hold on every tick of every match, judged from the outside.
//!
//! The checker follows the updates as a client would, and shares no contact code with the simulation.

use crate::board::{Board, quarter_turned};
use crate::geometry::{Disc, Vector, vector};
use crate::side::Side;
use crate::table::LiveBall;
use crate::world::LONGEST_MATCH_SECONDS;
use crate::{BallId, Event, Paddle, SEATS, Seat, Surface, Tick, Update, World};

/// No ball keeps one angle for this long without hitting a brick.
const LOOP_SECONDS: i64 = 90;

/// An invariant that does not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("on tick {tick}, {fault}")]
pub struct Violation {
    tick: Tick,
    pub(crate) fault: Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("{0:?} is not where its updates put it")]
    BallJumped(BallId),
    #[error("the paddle of seat {0} is not where its updates put it, or is too fast")]
    PaddleJumped(Seat),
    #[error("the score of seat {0} is not the sum of its updates")]
    Score(Seat),
    #[error("{0:?} is over the cap on speed or radius")]
    OverCap(BallId),
    #[error("there are {0} balls")]
    BallCount(usize),
    #[error("{0:?} has left the arena")]
    Escaped(BallId),
    #[error("{0:?} is inside something solid")]
    Embedded(BallId),
    #[error("{0:?} has passed through a paddle")]
    ThroughPaddle(BallId),
    #[error("{0:?} has hit a brick and not turned from it")]
    NotReflected(BallId),
    #[error("{0:?} has bounced sideways off a seam")]
    Sideways(BallId),
    #[error("{0:?} has bounced off one paddle twice in one touch")]
    Trapped(BallId),
    #[error("{0:?} has been crushed against a wall for several points")]
    Crushed(BallId),
    #[error("{0:?} runs parallel to a wall")]
    AlongWall(BallId),
    #[error("{0:?} is in a loop")]
    Looping(BallId),
    #[error("the match has outlasted its limit")]
    Endless,
    #[error("the generated board favours a seat")]
    Lopsided,
}

/// Follows one match. Give it every update, those of commands too, after each step.
#[derive(Clone, Debug)]
pub struct Checker {
    tick: Tick,
    tracks: Vec<Track>,
    /// Each seated player's paddle, and score.
    players: [Option<(Paddle, i32)>; SEATS],
    lopsided: bool,
}

/// One ball as its updates tell it.
#[derive(Clone, Copy, Debug)]
struct Track {
    id: BallId,
    /// `None` between its spawn and its first course.
    centre: Option<Vector>,
    velocity: Vector,
    phasing: bool,
    /// When it last changed its angle or hit a brick.
    progress: Tick,
    /// The paddle that it last bounced off, if it has met nothing since.
    paddle: Option<Seat>,
    /// Whether it has scored on each wall, and has neither got away from that wall nor met a cell since.
    pinned: [bool; SEATS],
}

impl Track {
    fn new(id: BallId, tick: Tick) -> Track {
        let (centre, velocity) = (None, Vector::default());
        Track { id, centre, velocity, phasing: false, progress: tick, paddle: None, pinned: [false; SEATS] }
    }
}

impl Checker {
    pub fn new(world: &World) -> Checker {
        let (tick, life) = (world.tick(), &world.grid().life);
        let track = |ball: &LiveBall| Track {
            centre: Some(ball.disc.centre),
            velocity: ball.disc.velocity,
            phasing: ball.is_phasing(),
            ..Track::new(ball.id, tick)
        };
        let player = |seat| world.table.guard(seat).map(|guard| (guard.paddle, world.rules.score(seat)));
        let generated = world.table.elapsed == 0 && world.mode.levels[0].drawn.is_none();
        let turned = |cell| life[quarter_turned(cell, world.mode.arena.cells.into())];
        Checker {
            tick,
            tracks: world.table.balls.iter().map(track).collect(),
            players: Seat::ALL.map(player),
            lopsided: generated && (0..life.len()).any(|cell| life[cell] != turned(cell)),
        }
    }

    /// `updates` are all those since the last check.
    pub fn check(&mut self, world: &World, updates: &[Update]) -> Result<(), Violation> {
        self.follow(world, updates)
            .and_then(|()| self.judge_state(world))
            .map_err(|fault| Violation { tick: world.tick(), fault })
    }

    fn advance_to(&mut self, tick: Tick) {
        let ticks = (tick - self.tick).max(0) as i32;
        self.tick = self.tick.max(tick);
        for track in &mut self.tracks {
            let step = vector(track.velocity.x * ticks, track.velocity.y * ticks);
            track.centre = track.centre.map(|centre| centre + step);
        }
        for (paddle, _) in self.players.iter_mut().flatten() {
            paddle.position += paddle.velocity * ticks;
        }
    }

    fn track(&mut self, id: BallId) -> Result<&mut Track, Fault> {
        self.tracks.iter_mut().find(|track| track.id == id).ok_or(Fault::BallJumped(id))
    }

    fn follow(&mut self, world: &World, updates: &[Update]) -> Result<(), Fault> {
        for &Update { tick, event } in updates {
            self.advance_to(tick);
            match event {
                Event::Spawn { id, .. } => self.tracks.push(Track::new(id, tick)),
                Event::Remove { id } => self.tracks.retain(|track| track.id != id),
                Event::Ball { id, x, y, vx, vy } => {
                    self.track(id)?.turn(tick, vector(x, y), vector(vx, vy), has_bounced(id, updates))?;
                }
                Event::Traits { id, traits } => self.track(id)?.phasing = traits.phasing_until.is_some(),
                Event::Bounce { id, seat, surface } => self.bounce(world, id, seat, surface)?,
                Event::Hit { id, cell, .. } => {
                    let track = self.track(id)?;
                    track.progress = tick;
                    judge_hit(world, track, cell, updates)?;
                    (track.paddle, track.pinned) = (None, [false; SEATS]);
                }
                Event::Join { seat, score, .. } => {
                    let paddle = Paddle { position: world.mode.arena.size / 2, velocity: 0 };
                    self.players[seat.index()] = Some((paddle, score));
                }
                Event::Leave { seat } => self.players[seat.index()] = None,
                Event::Paddle { seat, position, velocity } => match &mut self.players[seat.index()] {
                    Some((paddle, _))
                        if paddle.position == position && velocity.abs() <= world.motion.paddle_speed =>
                    {
                        paddle.velocity = velocity;
                    }
                    _ => return Err(Fault::PaddleJumped(seat)),
                },
                Event::Score { seat, points, .. } => {
                    let earners =
                        Seat::ALL.into_iter().filter(|&each| world.mode.is_team() || seat == Some(each));
                    for each in earners {
                        if let Some((_, score)) = &mut self.players[each.index()] {
                            *score = score.saturating_add(points);
                        }
                    }
                }
                _ => {}
            }
        }
        self.advance_to(world.tick());
        Ok(())
    }

    fn bounce(&mut self, world: &World, id: BallId, seat: Seat, surface: Surface) -> Result<(), Fault> {
        let (arena, side) = (world.mode.arena, Side { seat, size: world.mode.arena.size });
        let paddle = self.players[seat.index()].map(|(paddle, _)| side.along(paddle.position));
        let track = self.track(id)?;
        let centre = track.centre.unwrap_or_default();
        for (seat, pinned) in Seat::ALL.into_iter().zip(&mut track.pinned) {
            *pinned &= Side { seat, ..side }.place(centre).y < 2 * arena.paddle_depth;
        }
        let last_paddle = std::mem::replace(&mut track.paddle, (surface == Surface::Paddle).then_some(seat));
        match surface {
            Surface::Paddle if last_paddle == Some(seat) && side.turn(track.velocity).y > 0 => {
                Err(Fault::Trapped(id))
            }
            Surface::Goal | Surface::Shield => {
                let ball = side.place(centre);
                let ends = [ball.x, ball.x + side.turn(track.velocity).x];
                let half = world.mode.paddle.length.min(world.mode.power_ups.wide_length) / 2;
                let coming = side.turn(track.velocity).y < 0;
                if coming && paddle.is_some_and(|paddle| ends.iter().all(|end| (end - paddle).abs() <= half))
                {
                    return Err(Fault::ThroughPaddle(id));
                }
                let crushed = std::mem::replace(&mut track.pinned[seat.index()], true);
                if crushed { Err(Fault::Crushed(id)) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    fn judge_state(&self, world: &World) -> Result<(), Fault> {
        let (table, hz) = (&world.table, world.physics_hz());
        require(!self.lopsided, Fault::Lopsided)?;
        require(world.is_over() || table.elapsed < LONGEST_MATCH_SECONDS * u32::from(hz), Fault::Endless)?;
        let count = table.balls.len();
        let least = usize::from(table.seated().next().is_some());
        let in_range = (least..=world.mode.ball.count_cap).contains(&count);
        require(in_range && count == self.tracks.len(), Fault::BallCount(count))?;

        for (ball, track) in table.balls.iter().zip(&self.tracks) {
            let (id, Disc { centre, velocity, radius }) = (ball.id, ball.disc);
            let told = (track.id, track.centre, track.velocity) == (id, Some(centre), velocity);
            require(told, Fault::BallJumped(id))?;
            let inside = |part: i32| (radius..=world.mode.arena.size - radius).contains(&part);
            require(inside(centre.x) && inside(centre.y), Fault::Escaped(id))?;
            require(board(world).has_room_for(ball.disc, ball.is_phasing()), Fault::Embedded(id))?;
            let capped = velocity.is_shorter_than(world.motion.speed_cap + 1);
            require(capped && radius <= world.mode.ball.radius_cap, Fault::OverCap(id))?;
            require(velocity.x != 0 && velocity.y != 0, Fault::AlongWall(id))?;
            require(self.tick - track.progress < LOOP_SECONDS * i64::from(hz), Fault::Looping(id))?;
        }
        for seat in Seat::ALL {
            let (paddle, score) = self.players[seat.index()].unzip();
            require(paddle == table.guard(seat).map(|guard| guard.paddle), Fault::PaddleJumped(seat))?;
            require(score.is_none_or(|score| score == world.rules.score(seat)), Fault::Score(seat))?;
        }
        Ok(())
    }
}

impl Track {
    fn turn(&mut self, tick: Tick, centre: Vector, velocity: Vector, at_edge: bool) -> Result<(), Fault> {
        require(
            self.centre.replace(centre).is_none_or(|led_to| led_to == centre),
            Fault::BallJumped(self.id),
        )?;
        let old = std::mem::replace(&mut self.velocity, velocity);
        if (old.x.abs(), old.y.abs()) != (velocity.x.abs(), velocity.y.abs()) {
            self.progress = tick;
        }
        if !at_edge {
            (self.paddle, self.pinned) = (None, [false; SEATS]);
        }
        Ok(())
    }
}

/// A ball that hits bricks must turn, and one that hits a single brick must leave by a face that is open.
fn judge_hit(world: &World, track: &Track, cell: u16, updates: &[Update]) -> Result<(), Fault> {
    let (id, board) = (track.id, board(world));
    let Some(index) = world.table.ball_index(id).filter(|_| !track.phasing) else { return Ok(()) };
    let ball = world.table.balls[index].disc;
    let across = track.velocity.x.signum() != ball.velocity.x.signum();
    let down = track.velocity.y.signum() != ball.velocity.y.signum();
    if (across && down) || has_bounced(id, updates) {
        return Ok(());
    }
    require(across || down, Fault::NotReflected(id))?;

    let square = board.square(cell);
    let gap = board.rect(square).gap_from(ball.centre);
    let face = if across { vector(gap.x.signum(), 0) } else { vector(0, gap.y.signum()) };
    let neighbour = board.cell(square - face);
    let is_new = |update: &Update| match update.event {
        Event::Cell { cell, .. } => Some(cell) == neighbour,
        _ => false,
    };
    let covered = board.is_solid(square - face, false) && !updates.iter().any(is_new);
    require(face != Vector::default() && !covered, Fault::Sideways(id))
}

fn has_bounced(ball: BallId, updates: &[Update]) -> bool {
    updates.iter().any(|update| matches!(update.event, Event::Bounce { id, .. } if id == ball))
}

fn board(world: &World) -> Board<'_> {
    Board { mode: &world.mode, grid: world.grid() }
}

fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}
