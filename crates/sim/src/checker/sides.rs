//! What holds of the sides, and of sudden death.

use super::violation::{ViolationKind, require};
use crate::{EndCause, World};

pub(super) fn check(world: &World) -> Result<(), ViolationKind> {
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
