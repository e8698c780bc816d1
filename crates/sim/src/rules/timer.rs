//! The clock that runs down. It counts ticks, so it stops whenever the match is paused.

use super::Rules;
use crate::mode::OnExpire;
use crate::play::Play;
use crate::table::Table;
use crate::{EndCause, Event, Seat, Standing};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Timer {
    /// The ticks played at which it expires.
    deadline: Option<u32>,
}

impl Timer {
    pub(super) fn ticks_left(&self, table: &Table) -> Option<u32> {
        self.deadline.map(|deadline| deadline.saturating_sub(table.elapsed))
    }
}

impl Rules {
    pub(super) fn wind_timer(&mut self, play: &Play) {
        if let Some(settings) = play.mode.timer {
            self.set_timer(play.table, settings.seconds.with(play.table.seated().count()));
        }
    }

    fn set_timer(&mut self, table: &Table, seconds: u32) {
        self.timer.deadline = Some(table.elapsed + seconds * u32::from(table.physics_hz));
        self.meters_changed = true;
    }

    pub(super) fn run_timer(&mut self, play: &mut Play) -> Option<EndCause> {
        let settings = play.mode.timer.filter(|_| self.timer.ticks_left(play.table) == Some(0))?;
        let has_shield = |seat| play.table.active(seat).map(|guard| guard.standing.shield);
        let shields = Seat::ALL.map(has_shield);
        let each_alone = settings.on_expire == OnExpire::LoseLife && !play.mode.is_team();

        // Where the expiry falls on all together, one shield saves all. Otherwise each needs their own.
        let shielded =
            if each_alone { !shields.contains(&Some(false)) } else { shields.contains(&Some(true)) };
        play.emit(Event::Expiry { shielded });
        if each_alone {
            for seat in Seat::ALL {
                if !spend_shield(play, seat) {
                    self.lose_own_life(play, seat, None);
                }
            }
        } else if shielded {
            let mut seats = Seat::ALL;
            seats.rotate_left(play.table.random.below(4) as usize);
            seats.into_iter().any(|seat| spend_shield(play, seat));
        } else if settings.on_expire == OnExpire::End {
            return Some(EndCause::TimeUp);
        } else {
            self.lose_team_life();
        }
        match settings.shield_seconds {
            Some(seconds) if shielded => self.set_timer(play.table, seconds),
            _ => self.wind_timer(play),
        }
        None
    }
}

/// Whether the seat had one.
fn spend_shield(play: &mut Play, seat: Seat) -> bool {
    let standing = play.table.active(seat).map(|guard| guard.standing).filter(|standing| standing.shield);
    standing.map(|standing| play.set_standing(seat, Standing { shield: false, ..standing })).is_some()
}
