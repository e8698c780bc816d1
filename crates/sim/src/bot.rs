//! Bots. They see what a player sees, steer as a player does, and are late and imprecise by their strength.

use crate::board::Board;
use crate::contact::PaddleCollider;
use crate::geometry::{Angle, Disc, SeatSpace, Vector, scale, vector};
use crate::mode::Millis;
use crate::physics::{BotState, Physics, PhysicsState};
use crate::random::Random;
use crate::units::THOUSAND;
use crate::{BallId, BotLevel, CellRole, Mode, Pickup, Seat, Smash, Steering, Strength, Tick};

struct Skill {
    /// A bot looks this often, and acts on a look when it takes the next. It mistimes a swing by up to as much.
    reaction: Millis,
    /// The most that it misplaces its paddle by, in thousandths of the paddle's reach.
    error: i32,
    /// How far off centre it will take a ball in order to aim, in the same unit.
    aim_offset: i32,
    /// The chance that it thinks of smashing a ball, in thousandths.
    smashes: u32,
    /// How many pickups in four it notices.
    pickups: u32,
}

/// Replays hold levels, so none of these figures may change within a version of the simulation.
const SKILLS: [(BotLevel, Skill); 5] = [
    (BotLevel::LOWEST, Skill { reaction: Millis(390), error: 3400, aim_offset: 260, smashes: 0, pickups: 1 }),
    (
        Strength::Easy.level(),
        Skill { reaction: Millis(250), error: 1300, aim_offset: 400, smashes: 200, pickups: 2 },
    ),
    (
        Strength::Normal.level(),
        Skill { reaction: Millis(150), error: 450, aim_offset: 700, smashes: 500, pickups: 3 },
    ),
    (
        Strength::Hard.level(),
        Skill { reaction: Millis(70), error: 80, aim_offset: 850, smashes: 800, pickups: 4 },
    ),
    (BotLevel::HIGHEST, Skill { reaction: Millis(40), error: 20, aim_offset: 850, smashes: 950, pickups: 4 }),
];

/// A level between two of [`SKILLS`] has each figure in proportion.
fn skill(level: BotLevel) -> Skill {
    let above = SKILLS[1..].iter().take_while(|(each, _)| *each < level).count() + 1;
    let ((from, weaker), (to, stronger)) = (&SKILLS[above - 1], &SKILLS[above]);
    let (up, down) = (u32::from(level.number() - from.number()), u32::from(to.number() - level.number()));
    let blend = |figure: fn(&Skill) -> u32| (figure(weaker) * down + figure(stronger) * up) / (up + down);
    Skill {
        reaction: Millis(blend(|skill| skill.reaction.0)),
        error: blend(|skill| skill.error as u32) as i32,
        aim_offset: blend(|skill| skill.aim_offset as u32) as i32,
        smashes: blend(|skill| skill.smashes),
        pickups: blend(|skill| skill.pickups),
    }
}

/// Plays one tick for the bot at this seat, if there is one. `worth` rates a cell as a thing to aim at.
pub(crate) fn steer(physics: &mut Physics, seat: Seat, worth: impl Fn(Board, u16) -> u8) {
    let (space, tick) = (physics.seat_space(seat), physics.state.tick());
    let Some(player) = &mut physics.state.players[seat.index()] else { return };
    let Some(bot) = player.bot.as_mut().filter(|_| !player.standing.out) else { return };
    let swings = bot.swing_at.take_if(|at| *at <= tick).is_some();
    if bot.wait > 0 {
        bot.wait -= 1;
    } else {
        let (mut bot, mut random) = (*bot, physics.state.random.clone());
        player.steering = bot.plan;
        let (paddle, paddle_speed) = (player.collider(space), physics.motion.paddle_speed);
        let sight = Sight { mode: physics.mode, state: physics.state, space, paddle, paddle_speed };
        look(&mut bot, sight, physics.smash, &mut random, worth);
        physics.state.random = random;
        if let Some(player) = &mut physics.state.players[seat.index()] {
            player.bot = Some(bot);
        }
    }
    if swings {
        physics.swing(seat);
    }
}

/// Plans the next move, unless the present plan is still good for the most urgent ball.
fn look(
    bot: &mut BotState,
    sight: Sight,
    smash: Option<Smash>,
    random: &mut Random,
    worth: impl Fn(Board, u16) -> u8,
) {
    let (skill, space) = (skill(bot.strength.level()), sight.space);
    let reaction = skill.reaction.ticks(sight.state.physics_hz) as i32;
    bot.wait = reaction as u16 - 1;

    let urgent = sight.most_urgent();
    let notices = |pickup: Pickup| pickup.id.0 % 4 < skill.pickups;
    let detour = detour(sight, urgent, 2 * reaction, notices);
    let Some(intercept) = urgent.filter(|_| detour.is_none()) else {
        let place = detour.map_or(space.size / 2, |place| space.along(place));
        (bot.plan, bot.chase, bot.swing_at) = (Steering::Target(place), None, None);
        return;
    };

    let reach = sight.paddle.reach(intercept.ball.radius);
    let planned = match bot.plan {
        Steering::Target(position) => space.along(position.clamp(0, space.size)),
        Steering::Stop | Steering::Lower | Steering::Raise => sight.paddle.position,
    };
    // One error for each approach: a fresh one at each look would average out.
    let slack = scale(reach, skill.error + skill.aim_offset, THOUSAND as i32);
    if bot.chase == Some(intercept.approach()) && (planned - intercept.along).abs() <= slack {
        if smash.is_some_and(|smash| !is_safe_to_smash(sight, intercept, smash)) {
            bot.swing_at.take_if(|at| *at - sight.state.tick() >= reaction.into());
        }
        return;
    }

    let smash = smash.filter(|_| random.chance(skill.smashes));
    bot.swing_at = smash.and_then(|smash| time_swing(sight, intercept, smash, reaction, random));
    let widest = scale(Angle::WIDEST, skill.aim_offset, THOUSAND as i32);
    let from = vector(intercept.along, sight.mode.arena.paddle_depth + intercept.ball.radius);
    let board = Board { mode: sight.mode, grid: &sight.state.grid };
    let at_goal = bot.swing_at.and_then(|_| open_goal(sight, from)).filter(|angle| angle.0.abs() <= widest);
    let aim = at_goal.or_else(|| best_angle(board, space, from, widest, worth));
    let angle = aim.unwrap_or_else(|| Angle(random.between(-widest, widest)));
    let error = triangular(random, skill.error);
    let offset = scale(reach, angle.0, Angle::WIDEST) + scale(reach, error, THOUSAND as i32);
    (bot.plan, bot.chase) =
        (Steering::Target(space.along(intercept.along - offset)), Some(intercept.approach()));
}

/// When to press, unless that is unsafe or sooner than the bot can react.
fn time_swing(
    sight: Sight,
    ball: Intercept,
    smash: Smash,
    reaction: i32,
    random: &mut Random,
) -> Option<Tick> {
    let wait = ball.ticks - swing_lead(smash) + triangular(random, reaction);
    (wait >= reaction && is_safe_to_smash(sight, ball, smash)).then(|| sight.state.tick() + wait as u32)
}

/// Up to `most` either way, and more often small than large.
fn triangular(random: &mut Random, most: i32) -> i32 {
    (random.between(-most, most) + random.between(-most, most)) / 2
}

/// Where to go for now instead of to the ball: under a prize, or out from under a trap. The ball comes first
/// unless there would be `spare` ticks in hand. Pickups that `notices` turns down are left to chance.
pub(crate) fn detour(
    sight: Sight,
    ball: Option<Intercept>,
    spare: i32,
    notices: impl Fn(Pickup) -> bool,
) -> Option<i32> {
    let usual = ball.map_or(sight.space.size / 2, |ball| ball.along);
    let has_time = |place: i32, busy_for: i32| {
        ball.is_none_or(|ball| busy_for + sight.ticks_between(place, ball.along) + spare < ball.ticks)
    };
    let place_for = |landing: Landing| {
        if !landing.pickup.kind.is_trap() {
            let is_in_range =
                sight.ticks_between(sight.paddle.position, landing.along) <= landing.ticks_to_wall;
            return (is_in_range && has_time(landing.along, landing.ticks)).then_some(landing.along);
        }
        let clear = landing.reach * 3 / 2;
        let aside = landing.along + if usual < landing.along { -clear } else { clear };
        ((usual - landing.along).abs() < clear && has_time(aside, landing.ticks_to_wall)).then_some(aside)
    };
    // Until a pickup is a second away, the paddle is better off where the balls are.
    let is_near = |landing: &Landing| landing.ticks <= i32::from(sight.state.physics_hz);
    let noticed = sight.landings().filter(|landing| is_near(landing) && notices(landing.pickup));
    noticed.filter_map(|landing| Some((landing.ticks, place_for(landing)?))).min().map(|(_, place)| place)
}

/// Whether the paddle would have recovered from smashing this ball before another needs it.
pub(crate) fn is_safe_to_smash(sight: Sight, ball: Intercept, smash: Smash) -> bool {
    let recovered = ball.ticks + (smash.window + smash.recovery) as i32;
    let mut others = sight
        .intercepts()
        .filter(|other| other.id != ball.id && !other.is_spare && other.ticks >= ball.ticks);
    others.all(|other| other.ticks > recovered + sight.ticks_between(ball.along, other.along))
}

/// How long before a ball arrives the ideal press comes.
pub(crate) fn swing_lead(smash: Smash) -> i32 {
    smash.window as i32 / 3
}

/// The angle from `from` to the end of the facing goal that its paddle is farther from, if a rival guards it.
fn open_goal(sight: Sight, from: Vector) -> Option<Angle> {
    let (arena, facing) = (sight.mode.arena, sight.space.seat.opposite());
    let rival =
        sight.state.active(facing).filter(|_| !sight.mode.sides().are_allies(sight.space.seat, facing))?;
    let post = arena.corner + arena.cell;
    let end =
        if sight.space.along(rival.paddle.position) < arena.size / 2 { arena.size - post } else { post };
    Some(Angle::towards(vector(end, arena.size) - from))
}

/// The angle to the cell with the highest `worth` that a ball from `from` can hit; the nearest if several tie.
fn best_angle(
    board: Board,
    space: SeatSpace,
    from: Vector,
    widest: i32,
    worth: impl Fn(Board, u16) -> u8,
) -> Option<Angle> {
    let has_obstacles = board.mode.kinds.iter().any(|kind| kind.role != CellRole::Brick);
    let mut best = None;
    for (cell, _) in (0..=u16::MAX).zip(&board.grid.life).filter(|(_, life)| **life > 0) {
        let worth = worth(board, cell);
        let target = space.point(board.rect(board.square(cell)).centre());
        let way = target - from;
        let rank = (u8::MAX - worth, way.length_squared(), way.x);
        if worth == 0 || way.y <= 0 || best.is_some_and(|(best, _)| best < rank) {
            continue;
        }
        let angle = Angle::towards(way);
        let is_clear = || !has_obstacles || is_in_sight(board, space.point(from), space.point(target));
        if angle.0.abs() <= widest && is_clear() {
            best = Some((rank, angle));
        }
    }
    best.map(|(_, angle)| angle)
}

/// Whether no wall or gate lies between the two points.
fn is_in_sight(board: Board, from: Vector, to: Vector) -> bool {
    let way = to - from;
    let steps = 3 * way.x.abs().max(way.y.abs()) / board.mode.arena.cell + 1;
    (1..steps).all(|step| !board.is_solid(board.square_at(from + way.scaled(step, steps)), true))
}

/// A match as one player sees it. Places are in that seat's space.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub mode: &'a Mode,
    pub state: &'a PhysicsState,
    pub space: SeatSpace,
    pub paddle: PaddleCollider,
    pub paddle_speed: i32,
}

/// Where and when a ball will reach the paddle's face, if it meets only side walls on its way.
#[derive(Clone, Copy)]
pub(crate) struct Intercept {
    pub id: BallId,
    pub ball: Disc,
    pub along: i32,
    pub ticks: i32,
    /// Missing it costs nothing.
    pub is_spare: bool,
}

/// Where and when a pickup will reach the paddle's face.
#[derive(Clone, Copy)]
pub(crate) struct Landing {
    pub pickup: Pickup,
    pub along: i32,
    pub ticks: i32,
    /// The ticks until it is gone.
    pub ticks_to_wall: i32,
    /// How far from it the paddle's centre can be and still catch it.
    pub reach: i32,
}

impl Intercept {
    /// The same for as long as the ball meets nothing but side walls.
    pub(crate) fn approach(self) -> (BallId, i32) {
        (self.id, self.ball.velocity.y)
    }
}

impl Sight<'_> {
    /// The balls that are on their way to the goal, or to within a cell of it.
    fn intercepts(self) -> impl Iterator<Item = Intercept> {
        let (arena, space) = (self.mode.arena, self.space);
        self.state.balls.iter().filter_map(move |live| {
            let ball = space.disc(live.disc.moving(live.velocity()));
            if ball.velocity.y >= 0 || !self.mode.can_score_on(live.owner, space.seat) {
                return None;
            }
            let ticks = (ball.centre.y - arena.paddle_depth - ball.radius).max(0) / -ball.velocity.y;
            let span = i64::from(space.size - 2 * ball.radius).max(1);
            let straight =
                i64::from(ball.centre.x - ball.radius) + i64::from(ball.velocity.x) * i64::from(ticks);
            let along = ball.radius + (span - (straight.rem_euclid(2 * span) - span).abs()) as i32;
            let is_threat = along.min(space.size - along) + arena.cell >= arena.corner;
            is_threat.then_some(Intercept {
                id: live.id,
                ball,
                along,
                ticks,
                is_spare: self.state.is_spare(live),
            })
        })
    }

    /// The first ball to arrive of those that the paddle can get to, or else of all. A spare ball counts only
    /// if it leaves half a second in hand for each of the others.
    pub(crate) fn most_urgent(self) -> Option<Intercept> {
        let leaves_time = |spare: &Intercept| {
            let free_at = spare.ticks + i32::from(self.state.physics_hz) / 2;
            self.intercepts()
                .all(|it| it.is_spare || free_at + self.ticks_between(spare.along, it.along) < it.ticks)
        };
        self.intercepts().filter(|it| !it.is_spare || leaves_time(it)).min_by_key(|intercept| {
            let distance =
                (intercept.along - self.paddle.position).abs() - self.paddle.reach(intercept.ball.radius);
            (distance > intercept.ticks.saturating_mul(self.paddle_speed), intercept.ticks)
        })
    }

    pub(crate) fn landings(self) -> impl Iterator<Item = Landing> {
        let radius = self.mode.pickups.map_or(0, |settings| settings.radius);
        self.state.pickups.iter().filter(move |pickup| pickup.seat == self.space.seat).map(move |&pickup| {
            let place = self.space.point(vector(pickup.course.x, pickup.course.y));
            let fall = self.space.direction(vector(pickup.course.vx, pickup.course.vy));
            let ticks = (place.y - self.mode.arena.paddle_depth - radius).max(0) / -fall.y;
            Landing {
                pickup,
                along: place.x + fall.x * ticks,
                ticks,
                ticks_to_wall: place.y / -fall.y,
                reach: self.paddle.reach(radius),
            }
        })
    }

    /// The ticks that the paddle takes from one place to another, at full speed.
    fn ticks_between(self, from: i32, to: i32) -> i32 {
        (to - from).abs() / self.paddle_speed
    }
}
