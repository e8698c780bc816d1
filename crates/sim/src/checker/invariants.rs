//! The checker: it rebuilds a match from its updates, and compares that with the match's state.

use super::extras::ExtrasTrack;
use super::run::RunTrack;
use super::violation::{Violation, ViolationKind, require};
use crate::board::quarter_turned;
use crate::geometry::{Disc, SeatSpace, Vector, scale, vector};
use crate::physics::BallState;
use crate::units::{LONGEST_MATCH_SECONDS, THOUSAND};
use crate::{BallId, BallTraits, EndCause, Event, Paddle, SEATS, Seat, Surface, Tick, Update, World};

/// No ball keeps one angle for this long without hitting a brick.
const LOOP_SECONDS: i64 = 90;

/// Follows one match. Give it every update, those of commands too, after each step.
#[derive(Clone, Debug)]
pub struct Checker {
    tick: Tick,
    tracks: Vec<Track>,
    /// Each seated player's paddle, and score.
    players: [Option<(Paddle, i32)>; SEATS],
    extras: ExtrasTrack,
    run: Option<RunTrack>,
    asymmetric: bool,
}

impl Checker {
    pub fn new(world: &World) -> Checker {
        let (tick, life) = (world.tick(), &world.grid().life);
        let track = |ball: &BallState| Track {
            centre: Some(ball.disc.centre),
            velocity: ball.velocity(),
            phasing: ball.is_phasing(),
            smashed: ball.is_smashed(),
            ..Track::new(ball.id, ball.owner, tick)
        };
        let player = |seat| world.state.player(seat).map(|player| (player.paddle, world.rules.score(seat)));
        let generated = world.state.elapsed == 0 && world.mode.levels[0].drawn.is_none();
        let turned = |cell| life[quarter_turned(cell, world.mode.arena.cells.into())];
        Checker {
            tick,
            tracks: world.state.balls.iter().map(track).collect(),
            players: Seat::ALL.map(player),
            extras: ExtrasTrack::new(world),
            run: RunTrack::new(world),
            asymmetric: generated && (0..life.len()).any(|cell| life[cell] != turned(cell)),
        }
    }

    /// `updates` are all those since the last check.
    pub fn check(&mut self, world: &World, updates: &[Update]) -> Result<(), Violation> {
        self.follow(world, updates)
            .and_then(|()| self.check_state(world))
            .and_then(|()| self.extras.check_state(world))
            .and_then(|()| self.run.as_mut().map_or(Ok(()), |run| run.check(world, updates)))
            .and_then(|()| check_sides(world))
            .map_err(|kind| Violation { tick: world.tick(), kind })
    }

    fn advance_to(&mut self, tick: Tick) {
        let ticks = (tick - self.tick).max(0) as i32;
        self.tick = self.tick.max(tick);
        self.extras.advance(ticks);
        for track in &mut self.tracks {
            let step = vector(track.velocity.x * ticks, track.velocity.y * ticks);
            track.centre = track.centre.map(|centre| centre + step);
        }
        for (paddle, _) in self.players.iter_mut().flatten() {
            paddle.position += paddle.velocity * ticks;
        }
    }

    fn track(&mut self, id: BallId) -> Result<&mut Track, ViolationKind> {
        self.tracks.iter_mut().find(|track| track.id == id).ok_or(ViolationKind::BallJumped(id))
    }

    fn follow(&mut self, world: &World, updates: &[Update]) -> Result<(), ViolationKind> {
        for &Update { tick, event } in updates {
            self.advance_to(tick);
            let paddles = |seat: Seat| self.players[seat.index()].map(|(paddle, _)| paddle.position);
            self.extras.follow(world, Update { tick, event }, paddles)?;
            match event {
                Event::Spawn { id, owner, .. } => self.tracks.push(Track::new(id, owner, tick)),
                Event::Owner { id, owner } => self.track(id)?.owner = owner,
                Event::Remove { id } => self.tracks.retain(|track| track.id != id),
                Event::Ball { id, x, y, vx, vy } => {
                    let met_cell = may_have_met_cell(world, id, vector(x, y), updates);
                    self.track(id)?.turn(tick, vector(x, y), vector(vx, vy), met_cell)?;
                }
                Event::Traits { id, traits } => self.change_traits(world, id, traits)?,
                Event::Bounce { id, seat, surface } => self.bounce(world, id, seat, surface)?,
                Event::Hit { id, cell, .. } => {
                    let track = self.track(id)?;
                    track.progress = tick;
                    check_hit(world, track, cell, updates)?;
                    (track.paddle, track.pinned) = (None, [false; SEATS]);
                }
                Event::Join { seat, score, .. } => {
                    let paddle = Paddle { position: world.mode.arena.size / 2, velocity: 0 };
                    self.players[seat.index()] = Some((paddle, score));
                }
                Event::Leave { seat } => {
                    self.players[seat.index()] = None;
                    // Whoever sits there next brings another paddle, which may meet the ball at once.
                    for track in &mut self.tracks {
                        track.paddle.take_if(|last| *last == seat);
                    }
                }
                Event::Paddle { seat, position, velocity } => match &mut self.players[seat.index()] {
                    Some((paddle, _))
                        if paddle.position == position && velocity.abs() <= world.motion.paddle_speed =>
                    {
                        paddle.velocity = velocity;
                    }
                    _ => return Err(ViolationKind::PaddleJumped(seat)),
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

    fn change_traits(&mut self, world: &World, id: BallId, traits: BallTraits) -> Result<(), ViolationKind> {
        let track = self.track(id)?;
        let (was_smashed, owner) = (track.smashed, track.owner);
        (track.phasing, track.smashed) =
            (traits.phasing_until.is_some(), traits.phasing_until == BallTraits::SMASHED);
        let is_new = track.smashed && !was_smashed;
        let is_earned = owner.is_some_and(|seat| self.extras.is_swinging(world, seat, self.tick));
        require(!is_new || is_earned, ViolationKind::Smash(id))
    }

    fn bounce(
        &mut self,
        world: &World,
        id: BallId,
        seat: Seat,
        surface: Surface,
    ) -> Result<(), ViolationKind> {
        let (arena, space) = (world.mode.arena, SeatSpace { seat, size: world.mode.arena.size });
        let paddle = self.players[seat.index()].map(|(paddle, _)| space.along(paddle.position));
        let track = self.track(id)?;
        let centre = track.centre.unwrap_or_default();
        for (seat, pinned) in Seat::ALL.into_iter().zip(&mut track.pinned) {
            *pinned &= SeatSpace { seat, ..space }.point(centre).y < 2 * arena.paddle_depth;
        }
        let last_paddle = std::mem::replace(&mut track.paddle, (surface == Surface::Paddle).then_some(seat));
        match surface {
            Surface::Paddle if last_paddle == Some(seat) && space.direction(track.velocity).y > 0 => {
                Err(ViolationKind::Trapped(id))
            }
            Surface::Goal | Surface::Shield => {
                let ball = space.point(centre);
                let is_fair = arena.is_in_goal(ball.x) && world.mode.can_score_on(track.owner, seat);
                require(is_fair, ViolationKind::UnfairGoal(id))?;
                let ends = [ball.x, ball.x + space.direction(track.velocity).x];
                let half = world.state.paddle_length(seat, world.mode.power_ups.narrow_length) / 2;
                let twin = scale(half, world.state.perks(Some(seat)).twin, THOUSAND as i32);
                let covers =
                    |middle: i32, half| half > 0 && ends.iter().all(|end| (end - middle).abs() <= half);
                let coming = space.direction(track.velocity).y < 0;
                if coming
                    && paddle.is_some_and(|paddle| covers(paddle, half) || covers(arena.size - paddle, twin))
                {
                    return Err(ViolationKind::ThroughPaddle(id));
                }
                let crushed = std::mem::replace(&mut track.pinned[seat.index()], true);
                if crushed { Err(ViolationKind::Crushed(id)) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    fn check_state(&self, world: &World) -> Result<(), ViolationKind> {
        let (state, hz) = (&world.state, world.physics_hz());
        require(!self.asymmetric, ViolationKind::AsymmetricBoard)?;
        require(
            world.is_over() || state.elapsed < LONGEST_MATCH_SECONDS * u32::from(hz),
            ViolationKind::Endless,
        )?;
        let count = state.balls.len();
        let least = usize::from(state.seated().next().is_some());
        let in_range = (least..=world.mode.ball.count_cap).contains(&count);
        require(in_range && count == self.tracks.len(), ViolationKind::BallCount(count))?;

        for (ball, track) in state.balls.iter().zip(&self.tracks) {
            let (id, Disc { centre, velocity, radius }) = (ball.id, ball.disc);
            let told = (track.id, track.centre, track.velocity) == (id, Some(centre), ball.velocity());
            require(told, ViolationKind::BallJumped(id))?;
            let inside = |part: i32| (radius..=world.mode.arena.size - radius).contains(&part);
            require(inside(centre.x) && inside(centre.y), ViolationKind::Escaped(id))?;
            require(world.board().has_room_for(ball.disc, ball.is_phasing()), ViolationKind::Embedded(id))?;
            let capped = velocity.is_shorter_than(world.motion.speed_cap + 1);
            require(capped && radius <= world.mode.ball.radius_cap, ViolationKind::OverCap(id))?;
            require(velocity.x != 0 && velocity.y != 0, ViolationKind::AlongWall(id))?;
            require(self.tick - track.progress < LOOP_SECONDS * i64::from(hz), ViolationKind::Looping(id))?;
        }
        for seat in Seat::ALL {
            let (paddle, score) = self.players[seat.index()].unzip();
            require(
                paddle == state.player(seat).map(|player| player.paddle),
                ViolationKind::PaddleJumped(seat),
            )?;
            require(score.is_none_or(|score| score == world.rules.score(seat)), ViolationKind::Score(seat))?;
        }
        Ok(())
    }
}

/// What holds of the sides, and of sudden death.
fn check_sides(world: &World) -> Result<(), ViolationKind> {
    let (mode, state, rules) = (&world.mode, &world.state, &world.rules);
    if mode.seats().len() < 4 || mode.is_played_by_sides() {
        for seat in state.seated() {
            let first = *mode.sides().of(seat).first().ok_or(ViolationKind::OutOfPlay(seat))?;
            require(rules.score(seat) == rules.score(first), ViolationKind::SideScore(seat))?;
        }
    }
    let is_decisive =
        |cause| matches!(cause, EndCause::TimeUp | EndCause::BoardCleared | EndCause::TargetsMet);
    let must_be_level = match rules.ended {
        Some(cause) if mode.sudden_death && is_decisive(cause) => false,
        None if rules.sudden_death.is_some() => true,
        _ => return Ok(()),
    };
    // Who stayed in longest counts before the score, so only those who are in can be level.
    let Some(best) = state.active_seats().map(|seat| rules.score(seat)).max() else { return Ok(()) };
    let leads =
        |side: &&[_]| side.iter().any(|&seat| state.active(seat).is_some() && rules.score(seat) == best);
    let is_level = mode.sides().iter().filter(leads).count() > 1;
    // A cost for each second left can bring the winner back to a rival's score.
    require(is_level == must_be_level || mode.scoring.second_left.0 < 0, ViolationKind::SuddenDeath)
}

/// One ball's state, rebuilt from its updates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    pub id: BallId,
    /// `None` between its spawn and its first course.
    pub centre: Option<Vector>,
    pub velocity: Vector,
    pub owner: Option<Seat>,
    pub phasing: bool,
    pub smashed: bool,
    /// When it last changed its angle or hit a brick.
    pub progress: Tick,
    /// The paddle that it last bounced off, if it has met nothing since.
    pub paddle: Option<Seat>,
    /// Whether it has scored on each wall, and has neither got away from that wall nor met a cell since.
    pub pinned: [bool; SEATS],
}

impl Track {
    pub(super) fn new(id: BallId, owner: Option<Seat>, tick: Tick) -> Track {
        let (centre, velocity) = (None, Vector::default());
        Track {
            id,
            centre,
            velocity,
            owner,
            phasing: false,
            smashed: false,
            progress: tick,
            paddle: None,
            pinned: [false; SEATS],
        }
    }

    fn turn(
        &mut self,
        tick: Tick,
        centre: Vector,
        velocity: Vector,
        met_cell: bool,
    ) -> Result<(), ViolationKind> {
        require(
            self.centre.replace(centre).is_none_or(|led_to| led_to == centre),
            ViolationKind::BallJumped(self.id),
        )?;
        let old = std::mem::replace(&mut self.velocity, velocity);
        if (old.x.abs(), old.y.abs()) != (velocity.x.abs(), velocity.y.abs()) {
            self.progress = tick;
        }
        if met_cell {
            (self.paddle, self.pinned) = (None, [false; SEATS]);
        }
        Ok(())
    }
}

/// A ball that hits bricks must turn, and one that hits a single brick must leave by a face that is open.
fn check_hit(world: &World, track: &Track, cell: u16, updates: &[Update]) -> Result<(), ViolationKind> {
    let (id, board) = (track.id, world.board());
    let Some(index) = world.state.ball_index(id).filter(|_| !track.phasing) else { return Ok(()) };
    let ball = world.state.balls[index].disc;
    let across = track.velocity.x.signum() != ball.velocity.x.signum();
    let down = track.velocity.y.signum() != ball.velocity.y.signum();
    if (across && down) || has_bounced(id, updates) {
        return Ok(());
    }
    require(across || down, ViolationKind::NotReflected(id))?;

    let square = board.square(cell);
    let gap = board.rect(square).gap_from(ball.centre);
    let face = if across { vector(gap.x.signum(), 0) } else { vector(0, gap.y.signum()) };
    let neighbour = board.cell(square - face);
    let is_new = |update: &Update| match update.event {
        Event::Cell { cell, .. } => Some(cell) == neighbour,
        _ => false,
    };
    let covered = board.is_solid(square - face, false) && !updates.iter().any(is_new);
    require(face != Vector::default() && !covered, ViolationKind::Sideways(id))
}

/// Whether a ball that has turned here may have done so off a cell. A wall or gate cell emits no update, so it is
/// inferred: nothing else explains the turn, or one lies within a step and may have turned the ball a second time.
fn may_have_met_cell(world: &World, id: BallId, centre: Vector, updates: &[Update]) -> bool {
    let board = world.board();
    let radius = world.state.ball_index(id).map_or(0, |index| world.state.balls[index].disc.radius);
    let reach = Disc { centre, velocity: Vector::default(), radius: radius + world.motion.speed_cap };
    let is_obstacle = |square| board.cell(square).is_some() && board.is_solid(square, true);
    !has_bounced(id, updates)
        || board
            .squares_near(centre, reach.radius)
            .any(|square| is_obstacle(square) && reach.overlaps(board.rect(square)))
}

fn has_bounced(ball: BallId, updates: &[Update]) -> bool {
    updates.iter().any(|update| matches!(update.event, Event::Bounce { id, .. } if id == ball))
}
