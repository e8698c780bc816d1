//! The two choices in an exchange: the ball or the pickup, and whether to smash.

use super::sight::{Intercept, Landing, Sight};
use crate::{Pickup, Smash};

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
    let mut others = sight.intercepts().filter(|other| other.id != ball.id && other.ticks >= ball.ticks);
    others.all(|other| other.ticks > recovered + sight.ticks_between(ball.along, other.along))
}

/// How long before a ball arrives the ideal press comes.
pub(crate) fn swing_lead(smash: Smash) -> i32 {
    smash.window as i32 / 3
}
