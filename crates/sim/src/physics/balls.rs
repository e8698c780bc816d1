//! Balls coming into play, changing hands, and going: who serves, when, and from where.

use super::Physics;
use super::state::BallState;
use crate::geometry::{Angle, Disc, Vector, vector};
use crate::setup::Version;
use crate::{Arena, BallId, Course, Event, Seat, Serve, Tick};

/// From 11 to 53 degrees off straight.
const SERVE_ANGLE: (i32, i32) = (96, 512);
/// From 22 to 67 degrees: well away from both axes.
const DIAGONAL_ANGLE: (i32, i32) = (200, 680);
/// How many places and directions are drawn in search of a clear way.
const TRIES: usize = 32;

impl Physics<'_> {
    /// Puts a permanent ball in play from this seat.
    pub(crate) fn serve(&mut self, seat: Seat, brought_by: Option<Seat>) {
        let disc = self.place_serve(seat);
        self.spawn(disc, brought_by, brought_by, None);
    }

    /// A ball in front of this seat's paddle, or as near as there is room.
    pub(super) fn place_serve(&mut self, seat: Seat) -> Disc {
        let (arena, radius, space) = (self.mode.arena, self.mode.ball.radius, self.seat_space(seat));
        let paddle = self.state.player(seat).map_or(arena.size / 2, |player| player.collider(space).position);
        let mut ball = self.random_serve(paddle);
        for _ in 1..TRIES {
            if self.board().is_path_clear(space.disc(ball), false) {
                break;
            }
            let along = self.state.random.between(radius, arena.size - radius);
            ball = self.random_serve(along);
        }
        if self.state.version >= Version::V2 && !self.board().is_path_clear(space.disc(ball), false) {
            ball = serve_from_wall(arena, paddle, ball);
        }
        space.disc(ball)
    }

    /// A ball on a paddle's face at this place along the wall, in the seat's space.
    fn random_serve(&mut self, along: i32) -> Disc {
        let (speed, radius) = (self.serve_speed(), self.mode.ball.radius);
        let random = &mut self.state.random;
        let angle = Angle(random.sign() * random.between(SERVE_ANGLE.0, SERVE_ANGLE.1));
        Disc {
            centre: vector(along, self.mode.arena.paddle_depth + radius),
            velocity: angle.velocity(speed),
            radius,
        }
    }

    /// Puts a temporary ball in play at the first of these places that has room for one.
    pub(super) fn spawn_extra(&mut self, places: [Vector; 2], owner: Option<Seat>, expires: Tick) {
        for centre in places.into_iter().flat_map(|place| [place; TRIES / 2]) {
            let speed = self.serve_speed();
            let signs = vector(self.state.random.sign(), self.state.random.sign());
            let disc =
                Disc { centre, velocity: self.random_velocity(speed, signs), radius: self.mode.ball.radius };
            if self.board().is_path_clear(disc, false) {
                return self.spawn(disc, owner, None, Some(expires));
            }
        }
    }

    fn serve_speed(&mut self) -> i32 {
        let (settings, hz) = (self.mode.ball, self.state.physics_hz);
        let (low, high) = (settings.serve_speed_min.per_tick(hz), settings.serve_speed_max.per_tick(hz));
        self.state.random.between(low, high).min(self.motion.speed_cap)
    }

    /// A random velocity of this speed, in the same quadrant as `like`.
    pub(super) fn random_velocity(&mut self, speed: i32, like: Vector) -> Vector {
        let random = &mut self.state.random;
        let Vector { x, y } = Angle(random.between(DIAGONAL_ANGLE.0, DIAGONAL_ANGLE.1)).velocity(speed);
        let (x, y) = if random.sign() < 0 { (y, x) } else { (x, y) };
        vector(if like.x < 0 { -x } else { x }, if like.y < 0 { -y } else { y })
    }

    pub(crate) fn spawn(
        &mut self,
        disc: Disc,
        owner: Option<Seat>,
        brought_by: Option<Seat>,
        expires: Option<Tick>,
    ) {
        let held_until = self.state.run.as_ref().and_then(|run| run.choosing_until).map(|until| until + 1);
        let served_at = held_until.or(self.mode.serves.warning.map(|warning| self.after(warning)));
        self.spawn_at(served_at, disc, owner, brought_by, expires);
    }

    /// With no `served_at` the ball moves at once.
    pub(super) fn spawn_at(
        &mut self,
        served_at: Option<Tick>,
        disc: Disc,
        owner: Option<Seat>,
        brought_by: Option<Seat>,
        expires: Option<Tick>,
    ) {
        let id = self.state.next_ball;
        self.state.next_ball = BallId(id.0 + 1);
        let ball = BallState {
            id,
            disc,
            owner,
            brought_by,
            mass: self.mode.ball.mass,
            fast: false,
            phasing_until: None,
            expires,
            served_at,
            growth_due: 0,
            boosts_due: 0,
            idle: Default::default(),
            turned: false,
        };
        self.state.balls.push(ball);
        self.emit(Event::Spawn { id, owner, traits: ball.traits() });
        self.emit_course(self.state.balls.len() - 1);
        if let Some(Serve { id, at, vx, vy }) = ball.serve() {
            self.emit(Event::Serve { id, at, vx, vy });
        }
    }

    /// Takes the ball at this index out of play. The last ball stays instead, ownerless and permanent.
    pub(super) fn remove_unless_last(&mut self, index: usize) {
        if self.state.balls.len() > 1 {
            return self.remove(index);
        }
        self.set_owner(index, None);
        let ball = &mut self.state.balls[index];
        ball.brought_by = None;
        if ball.expires.take().is_some() {
            self.emit_traits(index);
        }
    }

    pub(super) fn remove(&mut self, index: usize) {
        let id = self.state.balls.remove(index).id;
        self.emit(Event::Remove { id });
    }

    pub(crate) fn set_owner(&mut self, index: usize, owner: Option<Seat>) {
        let ball = &mut self.state.balls[index];
        if std::mem::replace(&mut ball.owner, owner) != owner {
            let id = ball.id;
            self.emit(Event::Owner { id, owner });
        }
    }

    pub(super) fn emit_traits(&mut self, index: usize) {
        let ball = &self.state.balls[index];
        self.emit(Event::Traits { id: ball.id, traits: ball.traits() });
    }

    fn emit_course(&mut self, index: usize) {
        let ball = &self.state.balls[index];
        let Course { x, y, vx, vy } = ball.course();
        self.emit(Event::Ball { id: ball.id, x, y, vx, vy });
    }

    /// Emits one update for each ball that has turned on this tick, with its final course.
    pub(crate) fn emit_courses(&mut self) {
        for index in 0..self.state.balls.len() {
            if std::mem::take(&mut self.state.balls[index].turned) {
                self.emit_course(index);
            }
        }
    }
}

/// A serve whose first step is clear on every board. Cells may begin just beyond a ball that lies on a paddle's
/// face, so this one starts at the wall and gains at most half the paddle's depth. It keeps the speed of `blocked`.
fn serve_from_wall(arena: Arena, along: i32, blocked: Disc) -> Disc {
    let Disc { velocity, radius, .. } = blocked;
    let outwards = velocity.y.min(arena.paddle_depth / 2);
    let sideways = (velocity.length_squared() - i64::from(outwards).pow(2)).isqrt() as i32;
    let centre = vector(along.clamp(radius + sideways, arena.size - radius - sideways), radius);
    Disc { centre, velocity: vector(sideways * velocity.x.signum(), outwards), radius }
}

impl Physics<'_> {
    /// Serves the ball that this seat's player brings, unless the mode sets the number of balls.
    pub(super) fn serve_own_ball(&mut self, seat: Seat) {
        if self.mode.ball.count.is_some() {
            return;
        }
        let balls = &self.state.balls;
        if balls.len() >= self.mode.ball.count_cap
            && let Some(spare) = balls.iter().rposition(|ball| ball.brought_by.is_none())
        {
            self.remove(spare);
        }
        self.serve(seat, Some(seat));
    }

    /// After a join, in a mode that sets the number of balls. Before play they are all served afresh, so that it
    /// does not matter who joined first.
    pub(super) fn deal_balls(&mut self) {
        while self.mode.ball.count.is_some() && self.state.elapsed == 0 && !self.state.balls.is_empty() {
            self.remove(0);
        }
        self.serve_missing_balls();
    }

    /// Brings the permanent balls up to the mode's number, if it sets one.
    pub(crate) fn serve_missing_balls(&mut self) {
        let Some(count) = self.mode.ball.count else { return };
        let permanent = self.state.balls.iter().filter(|ball| ball.expires.is_none()).count();
        for _ in permanent..count.with(self.state.seated().count()) as usize {
            self.serve_one_more();
        }
    }

    /// Serves a permanent ball, if there is room for one. It goes to the side with the fewest, and chance settles
    /// a tie, so that no seat is favoured.
    pub(crate) fn serve_one_more(&mut self) {
        if self.state.balls.len() >= self.mode.ball.count_cap {
            return;
        }
        let tickets = Seat::ALL.map(|_| self.state.random.below(u32::MAX));
        let owned_by = |seats: &[Seat]| {
            self.state
                .balls
                .iter()
                .filter(|ball| ball.owner.is_some_and(|owner| seats.contains(&owner)))
                .count()
        };
        let claim =
            |&seat: &Seat| (owned_by(self.mode.sides().of(seat)), owned_by(&[seat]), tickets[seat.index()]);
        let owner = self.state.active_seats().min_by_key(claim);
        if let Some(seat) = owner.or_else(|| self.state.seated().next()) {
            let disc = self.place_serve(seat);
            self.spawn(disc, owner, None, None);
        }
    }

    /// Takes away a ball that has scored on this seat, which then serves a new one, if the mode says so.
    pub(crate) fn serve_after_goal(&mut self, id: BallId, seat: Seat) {
        let Some(index) = self.state.ball_index(id).filter(|_| self.mode.serves.after_goal) else { return };
        let ball = self.state.balls[index];
        if ball.expires.is_some() && self.state.balls.len() > 1 {
            return self.remove(index);
        }
        self.remove(index);
        let disc = self.place_serve(seat);
        self.spawn(disc, self.state.active(seat).map(|_| seat), ball.brought_by, None);
    }
}
