//! Bots. They see what a player sees, steer as a player does, and are late and imprecise by their strength.

use crate::board::Board;
use crate::contact::paddle::Bat;
use crate::geometry::{Disc, Slant, Vector, scale, vector};
use crate::mode::{Millis, THOUSAND};
use crate::play::Play;
use crate::side::Side;
use crate::{BallId, CellRole, Seat, Steering, Strength};
use serde::{Deserialize, Serialize};

struct Skill {
    /// A bot looks this often, and acts on a look when it takes the next.
    reaction: Millis,
    /// The most that it misplaces its paddle by, in thousandths of the paddle's reach.
    error: i32,
    /// How far off centre it dares to take a ball in order to aim, in the same measure.
    daring: i32,
}

fn skill(strength: Strength) -> Skill {
    match strength {
        Strength::Easy => Skill { reaction: Millis(250), error: 1300, daring: 400 },
        Strength::Normal => Skill { reaction: Millis(150), error: 450, daring: 700 },
        Strength::Hard => Skill { reaction: Millis(70), error: 80, daring: 850 },
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bot {
    strength: Strength,
    /// Ticks until it next acts and looks.
    wait: u16,
    /// What it will do then.
    plan: Steering,
    /// The ball that the plan is for, and that ball's velocity towards the wall.
    chase: Option<(BallId, i32)>,
}

/// Where and when a ball will reach the paddle's face, if it meets only side walls on its way.
struct Arrival {
    id: BallId,
    ball: Disc,
    along: i32,
    ticks: i32,
}

impl Bot {
    pub(crate) fn new(strength: Strength) -> Bot {
        Bot { strength, wait: 0, plan: Steering::Stop, chase: None }
    }

    /// Plays one tick for the bot at this seat, if there is one. `worth` rates a cell as a thing to aim at.
    pub(crate) fn play(play: &mut Play, seat: Seat, worth: impl Fn(Board, u16) -> u8) {
        let side = play.side(seat);
        let Some(guard) = &mut play.table.guards[seat.index()] else { return };
        let Some(bot) = guard.bot.as_mut().filter(|_| !guard.standing.out) else { return };
        if bot.wait > 0 {
            bot.wait -= 1;
            return;
        }
        let mut bot = *bot;
        guard.steering = bot.plan;
        let bat = guard.bat(side);
        bot.wait = skill(bot.strength).reaction.ticks(play.table.physics_hz) as u16 - 1;
        bot.look(play, side, bat, worth);
        if let Some(guard) = &mut play.table.guards[seat.index()] {
            guard.bot = Some(bot);
        }
    }

    fn look(&mut self, play: &mut Play, side: Side, bat: Bat, worth: impl Fn(Board, u16) -> u8) {
        let Some(arrival) = most_urgent(play, side, bat) else {
            (self.plan, self.chase) = (Steering::Target(side.size / 2), None);
            return;
        };
        let skill = skill(self.strength);
        let reach = bat.reach(arrival.ball.radius);
        let chase = Some((arrival.id, arrival.ball.velocity.y));
        let planned = match self.plan {
            Steering::Target(position) => side.along(position.clamp(0, side.size)),
            _ => bat.position,
        };
        // One error for each approach: a fresh one at each look would average out.
        let slack = scale(reach, skill.error + skill.daring, THOUSAND as i32);
        if self.chase == chase && (planned - arrival.along).abs() <= slack {
            return;
        }
        let widest = scale(Slant::WIDEST, skill.daring, THOUSAND as i32);
        let from = vector(arrival.along, play.mode.arena.paddle_depth + arrival.ball.radius);
        let aim = best_slant(play.board(), side, from, widest, worth);
        let random = &mut play.table.random;
        let slant = aim.unwrap_or_else(|| Slant(random.between(-widest, widest)));
        let error =
            (random.between(-skill.error, skill.error) + random.between(-skill.error, skill.error)) / 2;
        let offset = scale(reach, slant.0, Slant::WIDEST) + scale(reach, error, THOUSAND as i32);
        (self.plan, self.chase) = (Steering::Target(side.along(arrival.along - offset)), chase);
    }
}

/// The first ball to arrive of those that the paddle can get to, or else of all.
fn most_urgent(play: &Play, side: Side, bat: Bat) -> Option<Arrival> {
    let arrivals = play.table.balls.iter().filter_map(|live| {
        let ball = side.disc(live.disc);
        if ball.velocity.y >= 0 {
            return None;
        }
        let ticks = (ball.centre.y - play.mode.arena.paddle_depth - ball.radius).max(0) / -ball.velocity.y;
        let span = i64::from(side.size - 2 * ball.radius).max(1);
        let straight = i64::from(ball.centre.x - ball.radius) + i64::from(ball.velocity.x) * i64::from(ticks);
        let folded = span - (straight.rem_euclid(2 * span) - span).abs();
        Some(Arrival { id: live.id, ball, along: ball.radius + folded as i32, ticks })
    });
    arrivals.min_by_key(|arrival| {
        let distance = (arrival.along - bat.position).abs() - bat.reach(arrival.ball.radius);
        (distance > arrival.ticks.saturating_mul(play.motion.paddle_speed), arrival.ticks)
    })
}

/// The slant towards the nearest of the worthiest cells that a ball from here can get at.
fn best_slant(
    board: Board,
    side: Side,
    from: Vector,
    widest: i32,
    worth: impl Fn(Board, u16) -> u8,
) -> Option<Slant> {
    let has_obstacles = board.mode.kinds.iter().any(|kind| kind.role != CellRole::Brick);
    let mut best = None;
    for (cell, _) in (0..=u16::MAX).zip(&board.grid.life).filter(|(_, life)| **life > 0) {
        let worth = worth(board, cell);
        let target = side.place(board.rect(board.square(cell)).centre());
        let way = target - from;
        let rank = (u8::MAX - worth, way.length_squared(), way.x);
        if worth == 0 || way.y <= 0 || best.is_some_and(|(best, _)| best < rank) {
            continue;
        }
        let slant = Slant::towards(way);
        let is_clear = || !has_obstacles || is_in_sight(board, side.place(from), side.place(target));
        if slant.0.abs() <= widest && is_clear() {
            best = Some((rank, slant));
        }
    }
    best.map(|(_, slant)| slant)
}

/// Whether only what can be broken lies between the two points.
fn is_in_sight(board: Board, from: Vector, to: Vector) -> bool {
    let way = to - from;
    let steps = 3 * way.x.abs().max(way.y.abs()) / board.mode.arena.cell + 1;
    (1..steps).all(|step| !board.is_solid(board.square_at(from + way.scaled(step, steps)), true))
}
