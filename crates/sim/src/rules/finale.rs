//! When the finale begins.

use super::state::Rules;
use crate::physics::Physics;

impl Rules {
    pub(super) fn run_finale(&mut self, physics: &mut Physics) {
        let Some(settings) = physics.mode.finale else { return };
        let hz = u32::from(physics.state.physics_hz);
        let is_due = settings.bricks.is_some_and(|bricks| self.levels.bricks_left() <= bricks)
            || settings.after_seconds.is_some_and(|seconds| physics.state.elapsed >= seconds * hz);
        if is_due && !self.finale.begun {
            self.finale.begun = true;
            self.finale.apply_to_board(physics);
            self.meters_changed = true;
        }
        if self.finale.balls_due > 0 {
            self.finale.serve_round(physics);
        }
    }
}
