//! Bots. They see what a player sees, steer as a player does, and are late and imprecise by their strength.

use crate::board::Board;
use crate::contact::paddle::PaddleCollider;
use crate::geometry::{Angle, Disc, Vector, scale, vector};
use crate::mode::Millis;
use crate::physics::{BotState, Physics};
use crate::seat_space::SeatSpace;
use crate::units::THOUSAND;
use crate::{BallId, CellRole, Seat, Steering, Strength};

struct Skill {
    /// A bot looks this often, and acts on a look when it takes the next.
    reaction: Millis,
    /// The most that it misplaces its paddle by, in thousandths of the paddle's reach.
    error: i32,
    /// How far off centre it will take a ball in order to aim, in the same unit.
    aim_offset: i32,
}

fn skill(strength: Strength) -> Skill {
    match strength {
        Strength::Easy => Skill { reaction: Millis(250), error: 1300, aim_offset: 400 },
        Strength::Normal => Skill { reaction: Millis(150), error: 450, aim_offset: 700 },
        Strength::Hard => Skill { reaction: Millis(70), error: 80, aim_offset: 850 },
    }
}

/// Where and when a ball will reach the paddle's face, if it meets only side walls on its way.
struct Intercept {
    id: BallId,
    ball: Disc,
    along: i32,
    ticks: i32,
}

/// Plays one tick for the bot at this seat, if there is one. `worth` rates a cell as a thing to aim at.
pub(crate) fn steer(physics: &mut Physics, seat: Seat, worth: impl Fn(Board, u16) -> u8) {
    let space = physics.seat_space(seat);
    let Some(player) = &mut physics.state.players[seat.index()] else { return };
    let Some(bot) = player.bot.as_mut().filter(|_| !player.standing.out) else { return };
    if bot.wait > 0 {
        bot.wait -= 1;
        return;
    }
    let mut bot = *bot;
    player.steering = bot.plan;
    let paddle = player.collider(space);
    bot.wait = skill(bot.strength).reaction.ticks(physics.state.physics_hz) as u16 - 1;
    look(&mut bot, physics, space, paddle, worth);
    if let Some(player) = &mut physics.state.players[seat.index()] {
        player.bot = Some(bot);
    }
}

/// Plans the next move, unless the present plan is still good for the most urgent ball.
fn look(
    bot: &mut BotState,
    physics: &mut Physics,
    space: SeatSpace,
    paddle: PaddleCollider,
    worth: impl Fn(Board, u16) -> u8,
) {
    let Some(intercept) = most_urgent(physics, space, paddle) else {
        (bot.plan, bot.chase) = (Steering::Target(space.size / 2), None);
        return;
    };
    let skill = skill(bot.strength);
    let reach = paddle.reach(intercept.ball.radius);
    let chase = Some((intercept.id, intercept.ball.velocity.y));
    let planned = match bot.plan {
        Steering::Target(position) => space.along(position.clamp(0, space.size)),
        _ => paddle.position,
    };
    // One error for each approach: a fresh one at each look would average out.
    let slack = scale(reach, skill.error + skill.aim_offset, THOUSAND as i32);
    if bot.chase == chase && (planned - intercept.along).abs() <= slack {
        return;
    }
    let widest = scale(Angle::WIDEST, skill.aim_offset, THOUSAND as i32);
    let from = vector(intercept.along, physics.mode.arena.paddle_depth + intercept.ball.radius);
    let aim = best_angle(physics.board(), space, from, widest, worth);
    let random = &mut physics.state.random;
    let angle = aim.unwrap_or_else(|| Angle(random.between(-widest, widest)));
    let error = (random.between(-skill.error, skill.error) + random.between(-skill.error, skill.error)) / 2;
    let offset = scale(reach, angle.0, Angle::WIDEST) + scale(reach, error, THOUSAND as i32);
    (bot.plan, bot.chase) = (Steering::Target(space.along(intercept.along - offset)), chase);
}

/// The first ball to arrive of those that the paddle can get to, or else of all.
fn most_urgent(physics: &Physics, space: SeatSpace, paddle: PaddleCollider) -> Option<Intercept> {
    let intercepts = physics.state.balls.iter().filter_map(|live| {
        let ball = space.disc(live.disc);
        if ball.velocity.y >= 0 {
            return None;
        }
        let ticks = (ball.centre.y - physics.mode.arena.paddle_depth - ball.radius).max(0) / -ball.velocity.y;
        let span = i64::from(space.size - 2 * ball.radius).max(1);
        let straight = i64::from(ball.centre.x - ball.radius) + i64::from(ball.velocity.x) * i64::from(ticks);
        let folded = span - (straight.rem_euclid(2 * span) - span).abs();
        Some(Intercept { id: live.id, ball, along: ball.radius + folded as i32, ticks })
    });
    intercepts.min_by_key(|intercept| {
        let distance = (intercept.along - paddle.position).abs() - paddle.reach(intercept.ball.radius);
        (distance > intercept.ticks.saturating_mul(physics.motion.paddle_speed), intercept.ticks)
    })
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
