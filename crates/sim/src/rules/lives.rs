//! Giving and losing lives, knockouts, and the timer, whose expiry may cost one.

use super::state::{Payment, Rules};
use crate::mode::OnExpire;
use crate::physics::{Physics, PhysicsState};
use crate::{EndCause, Event, ScoreCause, Seat, Standing};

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
    fn lose_own_life(&mut self, physics: &mut Physics, seat: Seat, rival: Option<Seat>) {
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

    pub(super) fn reset_timer(&mut self, physics: &Physics) {
        if let Some(settings) = physics.mode.timer {
            self.set_timer(physics.state, settings.seconds.with(physics.state.seated().count()));
        }
    }

    fn set_timer(&mut self, state: &PhysicsState, seconds: u32) {
        self.deadline = Some(state.elapsed + seconds * u32::from(state.physics_hz));
        self.meters_changed = true;
    }

    pub(super) fn run_timer(&mut self, physics: &mut Physics) -> Option<EndCause> {
        let settings = physics.mode.timer.filter(|_| self.ticks_left(physics.state) == Some(0))?;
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
