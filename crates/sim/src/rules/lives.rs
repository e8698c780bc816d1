//! Giving and losing lives, and knockouts.

use super::state::{Payment, Rules};
use crate::physics::Physics;
use crate::{ScoreCause, Seat, Standing};

impl Rules {
    pub(super) fn assign_lives(&mut self, physics: &mut Physics) {
        let Some(settings) = physics.mode.lives else { return };
        let count = settings.count.with(physics.state.seated().count());
        if physics.mode.is_team() {
            self.lives.team = Some(count);
            return;
        }
        for seat in Seat::ALL {
            if let Some(player) = physics.state.active(seat) {
                physics.set_standing(seat, Standing { lives: Some(count as u16), ..player.standing });
            }
        }
    }

    pub(super) fn lose_life_to_miss(&mut self, physics: &mut Physics, seat: Seat, rival: Option<Seat>) {
        match physics.mode.lives {
            Some(settings) if !settings.lose_on_miss => {}
            _ if physics.mode.is_team() => self.lose_team_life(),
            _ => self.lose_own_life(physics, seat, rival),
        }
    }

    pub(super) fn lose_team_life(&mut self) {
        if let Some(lives) = &mut self.lives.team {
            *lives = lives.saturating_sub(1);
            self.meters_changed = true;
        }
    }

    /// `rival` is paid for the knockout, if that was the seat's last life.
    pub(super) fn lose_own_life(&mut self, physics: &mut Physics, seat: Seat, rival: Option<Seat>) {
        let Some(standing) = physics.state.active(seat).map(|player| player.standing) else { return };
        let Some(left) = standing.lives.map(|lives| lives.saturating_sub(1)) else { return };
        physics.set_standing(seat, Standing { lives: Some(left), ..standing });
        if left == 0 {
            self.lives.out_since[seat.index()] = Some(physics.state.elapsed);
            physics.put_out(seat);
            physics.drive_paddle(seat);
            self.scores.pay(
                physics,
                rival,
                Payment::new(physics.mode.scoring.knockout.0, ScoreCause::Knockout),
            );
        }
    }
}
