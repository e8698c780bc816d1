//! A model of a person, for measuring how a mode plays. It is outside the match, and decides how to steer.

use crate::bot::Sight;
use crate::geometry::SeatSpace;
use crate::mode::Millis;
use crate::random::Random;
use crate::{BallId, Command, PickupId, PickupKind, Seat, Steering, UNIT, Update, World, bot};
use std::collections::VecDeque;

/// All that tells one modelled person from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ability {
    /// How long after seeing a thing they act on it. A quarter of it is the standard deviation of their timing.
    pub reaction_ms: u32,
    /// The standard deviation of where they put the paddle for a ball, in the units of a mode file.
    pub error: u32,
    pub smashes: bool,
}

impl Ability {
    pub const GOOD: Ability = Ability { reaction_ms: 160, error: 20, smashes: true };
    pub const CASUAL: Ability = Ability { reaction_ms: 240, error: 35, smashes: true };
    pub const NOVICE: Ability = Ability { reaction_ms: 350, error: 60, smashes: false };
    pub const PERFECT: Ability = Ability { reaction_ms: 0, error: 0, smashes: true };
}

/// Follows balls off side walls but not off bricks, and means to take each at the paddle's centre. It goes for a
/// pickup when it has the time, and if it smashes at all, swings at half of the balls that it safely can.
/// One that smashes also tries to parry a bolt that it cannot dodge.
///
/// Seat it with a `Join` that has no bot, and apply what it [decides](PersonModel::decide) before each step.
#[derive(Clone, Debug)]
pub struct PersonModel {
    seat: Seat,
    ability: Ability,
    only_returns: bool,
    random: Random,
    attempt: Option<Attempt>,
    /// The next bolt, and how many ticks before its arrival it will press, if it has yet to decide.
    parry: Option<(PickupId, Option<i32>)>,
    /// One for each tick that it has seen and not yet acted on: where to go, and whether to press.
    intentions: VecDeque<(i32, bool)>,
}

/// The mistakes that it will make with one approach of one ball.
#[derive(Clone, Copy, Debug)]
struct Attempt {
    approach: (BallId, i32),
    misplacement: i32,
    /// How many ticks before the ball's arrival it will press, if it still means to.
    lead: Option<i32>,
}

impl PersonModel {
    pub fn new(seat: Seat, ability: Ability, seed: u64) -> PersonModel {
        // Apart from the match's own numbers, and from those of the other seats.
        let random = Random::new(!seed.wrapping_mul(4).wrapping_add(seat.index() as u64));
        PersonModel {
            seat,
            ability,
            only_returns: false,
            random,
            attempt: None,
            parry: None,
            intentions: VecDeque::new(),
        }
    }

    /// The same person, with no thought for pickups or the action.
    pub fn only_returning(self) -> PersonModel {
        PersonModel { only_returns: true, ..self }
    }

    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// Call it before each step. Gives how the paddle is steered now, and whether the action is pressed.
    pub fn decide(&mut self, world: &World) -> Option<(Steering, bool)> {
        let space = SeatSpace { seat: self.seat, size: world.mode.arena.size };
        let delay = Millis(self.ability.reaction_ms).ticks(world.physics_hz()) as usize;
        let intention = self.look(world, space, delay as i32)?;
        self.intentions.push_back(intention);
        if self.intentions.len() < delay {
            return None;
        }
        let (place, presses) = self.intentions.pop_front()?;
        Some((Steering::Target(space.along(place)), presses))
    }

    /// [Decides](Self::decide), and gives the world the commands for that.
    pub fn play(&mut self, world: &mut World, updates: &mut Vec<Update>) {
        let Some((steering, presses)) = self.decide(world) else { return };
        world.apply(Command::Steer { seat: self.seat, steering }, updates);
        if presses {
            world.apply(Command::Act { seat: self.seat }, updates);
        }
    }

    fn look(&mut self, world: &World, space: SeatSpace, delay: i32) -> Option<(i32, bool)> {
        let (paddle, paddle_speed) =
            (world.state.active(self.seat)?.collider(space), world.motion.paddle_speed);
        let sight = Sight { mode: &world.mode, state: &world.state, space, paddle, paddle_speed };
        let (place, smashes) = self.follow_ball(world, sight, delay);
        Some((place, self.parries(world, sight, place, delay) || smashes))
    }

    /// Whether to press now for a bolt that will meet the paddle at this place.
    fn parries(&mut self, world: &World, sight: Sight, place: i32, delay: i32) -> bool {
        let bolts = sight.landings().filter(|landing| landing.pickup.kind == PickupKind::Bolt);
        let smash = world.smash.filter(|_| self.ability.smashes && !self.only_returns);
        let (Some(bolt), Some(smash)) = (bolts.min_by_key(|bolt| bolt.ticks), smash) else { return false };
        self.parry.take_if(|(id, _)| *id != bolt.pickup.id);
        let (_, lead) = self.parry.get_or_insert_with(|| {
            (bolt.pickup.id, Some(smash.window as i32 / 2 + normal(&mut self.random, delay) / 4))
        });
        let is_time = lead.take_if(|lead| bolt.ticks - delay <= *lead).is_some();
        is_time && [place, sight.paddle.position].iter().any(|at| (at - bolt.along).abs() < bolt.reach)
    }

    /// Where to go, and whether to press.
    fn follow_ball(&mut self, world: &World, sight: Sight, delay: i32) -> (i32, bool) {
        let urgent = sight.most_urgent();
        let detour = bot::detour(sight, urgent, 2 * delay, |_| !self.only_returns);
        let Some(ball) = urgent.filter(|_| detour.is_none()) else {
            return (detour.unwrap_or(sight.space.size / 2), false);
        };

        let random = &mut self.random;
        self.attempt.take_if(|attempt| attempt.approach != ball.approach());
        let attempt = self.attempt.get_or_insert_with(|| {
            let may_smash = self.ability.smashes && !self.only_returns;
            let smash = world.smash.filter(|_| may_smash && random.sign() > 0);
            Attempt {
                approach: ball.approach(),
                misplacement: normal(random, self.ability.error as i32 * UNIT),
                lead: smash.map(|smash| bot::swing_lead(smash) + normal(random, delay) / 4),
            }
        });
        let is_time = attempt.lead.take_if(|lead| ball.ticks - delay <= *lead).is_some();
        let presses = is_time && world.smash.is_some_and(|smash| bot::is_safe_to_smash(sight, ball, smash));
        (ball.along + attempt.misplacement, presses)
    }
}

/// Nearly normal, with this standard deviation: the sum of twelve uniform numbers.
fn normal(random: &mut Random, deviation: i32) -> i32 {
    (0..12).map(|_| random.between(-deviation, deviation)).sum::<i32>() / 2
}
