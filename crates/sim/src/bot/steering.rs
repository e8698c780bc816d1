//! One tick of a bot.

use super::sight::{Intercept, Sight};
use super::{aim, tactics};
use crate::board::Board;
use crate::geometry::{Angle, scale, vector};
use crate::mode::Millis;
use crate::physics::{BotState, Physics};
use crate::random::Random;
use crate::units::THOUSAND;
use crate::{Pickup, Seat, Smash, Steering, Strength, Tick};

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

fn skill(strength: Strength) -> Skill {
    match strength {
        Strength::Easy => {
            Skill { reaction: Millis(250), error: 1300, aim_offset: 400, smashes: 200, pickups: 2 }
        }
        Strength::Normal => {
            Skill { reaction: Millis(150), error: 450, aim_offset: 700, smashes: 500, pickups: 3 }
        }
        Strength::Hard => {
            Skill { reaction: Millis(70), error: 80, aim_offset: 850, smashes: 800, pickups: 4 }
        }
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
    let (skill, space) = (skill(bot.strength), sight.space);
    let reaction = skill.reaction.ticks(sight.state.physics_hz) as i32;
    bot.wait = reaction as u16 - 1;

    let urgent = sight.most_urgent();
    let notices = |pickup: Pickup| pickup.id.0 % 4 < skill.pickups;
    let detour = tactics::detour(sight, urgent, 2 * reaction, notices);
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
        if smash.is_some_and(|smash| !tactics::is_safe_to_smash(sight, intercept, smash)) {
            bot.swing_at.take_if(|at| *at - sight.state.tick() >= reaction.into());
        }
        return;
    }

    let smash = smash.filter(|_| random.chance(skill.smashes));
    bot.swing_at = smash.and_then(|smash| time_swing(sight, intercept, smash, reaction, random));
    let widest = scale(Angle::WIDEST, skill.aim_offset, THOUSAND as i32);
    let from = vector(intercept.along, sight.mode.arena.paddle_depth + intercept.ball.radius);
    let board = Board { mode: sight.mode, grid: &sight.state.grid };
    let at_goal =
        bot.swing_at.and_then(|_| aim::open_goal(sight, from)).filter(|angle| angle.0.abs() <= widest);
    let aim = at_goal.or_else(|| aim::best_angle(board, space, from, widest, worth));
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
    let wait = ball.ticks - tactics::swing_lead(smash) + triangular(random, reaction);
    (wait >= reaction && tactics::is_safe_to_smash(sight, ball, smash))
        .then(|| sight.state.tick() + wait as u32)
}

/// Up to `most` either way, and more often small than large.
fn triangular(random: &mut Random, most: i32) -> i32 {
    (random.between(-most, most) + random.between(-most, most)) / 2
}
