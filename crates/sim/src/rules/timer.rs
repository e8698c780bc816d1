//! Setting the timer, and what its expiry costs.

use super::state::Rules;
use crate::mode::OnExpire;
use crate::physics::{Physics, PhysicsState};
use crate::{EndCause, Event, Seat, Standing};

impl Rules {
    pub(super) fn reset_timer(&mut self, physics: &Physics) {
        if let Some(settings) = physics.mode.timer {
            self.set_timer(physics.state, settings.seconds.with(physics.state.seated().count()));
        }
    }

    fn set_timer(&mut self, state: &PhysicsState, seconds: u32) {
        self.timer.deadline = Some(state.elapsed + seconds * u32::from(state.physics_hz));
        self.meters_changed = true;
    }

    pub(super) fn run_timer(&mut self, physics: &mut Physics) -> Option<EndCause> {
        let settings = physics.mode.timer.filter(|_| self.timer.ticks_left(physics.state) == Some(0))?;
        let shields_count = settings.shield_seconds != Some(0);
        let has_shield =
            |seat| physics.state.active(seat).map(|player| shields_count && player.standing.shield);
        let shields = Seat::ALL.map(has_shield);
        let each_alone = settings.on_expire == OnExpire::LoseLife && !physics.mode.is_team();

        // Where the expiry falls on all together, one shield saves all. Otherwise each needs their own.
        let shielded =
            if each_alone { !shields.contains(&Some(false)) } else { shields.contains(&Some(true)) };
        physics.emit(Event::Expiry { shielded });
        if each_alone {
            for seat in Seat::ALL {
                if !(shields_count && spend_shield(physics, seat)) {
                    self.lose_own_life(physics, seat, None);
                }
            }
        } else if shielded {
            let mut seats = Seat::ALL;
            seats.rotate_left(physics.state.random.below(4) as usize);
            seats.into_iter().any(|seat| spend_shield(physics, seat));
        } else if settings.on_expire == OnExpire::End {
            return Some(EndCause::TimeUp);
        } else {
            self.lose_team_life();
        }
        match settings.shield_seconds {
            Some(seconds) if shielded => self.set_timer(physics.state, seconds),
            _ => self.reset_timer(physics),
        }
        None
    }
}

/// Whether the seat had one.
fn spend_shield(physics: &mut Physics, seat: Seat) -> bool {
    let standing =
        physics.state.active(seat).map(|player| player.standing).filter(|standing| standing.shield);
    standing.map(|standing| physics.set_standing(seat, Standing { shield: false, ..standing })).is_some()
}
