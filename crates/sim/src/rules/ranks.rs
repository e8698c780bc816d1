//! The order of the sides. Without the key `sides`, each player is one.

use super::state::Rules;
use crate::physics::PhysicsState;
use crate::{Mode, Seat};

impl Rules {
    /// By how long a side stayed in, and then by its score. `None` for an empty seat.
    pub(super) fn rank(&self, mode: &Mode, state: &PhysicsState, seat: Seat) -> Option<u8> {
        let merit = |side: &[Seat]| {
            let seated = side.iter().filter(|&&seat| state.player(seat).is_some());
            seated.map(|&seat| (self.lives.endurance(seat), self.score(seat))).max()
        };
        let own = merit(mode.sides().of(seat));
        state.player(seat).map(|_| 1 + mode.sides().iter().filter(|side| merit(side) > own).count() as u8)
    }

    /// One seat of each side that is in first place.
    pub(super) fn leaders(&self, mode: &Mode, state: &PhysicsState) -> impl Iterator<Item = Seat> + use<> {
        let leads = |&seat: &Seat| self.rank(mode, state, seat) == Some(1);
        let first_of_side = |seat| mode.sides().of(seat).iter().copied().find(leads);
        Seat::ALL.map(|seat| first_of_side(seat).filter(|&first| first == seat)).into_iter().flatten()
    }
}
